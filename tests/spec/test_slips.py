"""What YAML or Markdown would accept, and read otherwise than the author meant."""

import pytest

MISPLACED = "this `solution` is not an option of its exercise. Line it up with `question`."
QUESTION = "report:\n  - exercise:\n      question: |\n        Why?\n"


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("accent: #7a1f5c", "1: YAML takes #7a1f5c for the start of a comment."),
        ("title: A\r\naccent: #FC0  # gold\r\n", "2: YAML takes #FC0 for"),
        ("palette:\n  - teal\n  - #7a1f5c\n", "3: YAML takes #7a1f5c for"),
        ("title: Homework #3", "1: YAML takes #3 for the start of a comment."),
        *((f"{QUESTION}{' ' * n}solution: So.", f"5: {MISPLACED}") for n in (4, 8, 10)),
        (f"{QUESTION}  - solution: So.", f"5: {MISPLACED}"),
        ("report:\n- exercise: |\n    Why?\n\n    solution:\n      - scree", f"5: {MISPLACED}"),
        *(
            (f"{QUESTION}        {key}\n          - scree", f"5: {MISPLACED}")
            for key in ("Solution:", "SOLUTION :", "solutions: |", "Answer: Two.", "- Solution:")
        ),
        (f"{QUESTION.replace('|', '>')}        Solution: So.", f"5: {MISPLACED}"),
        (f"{QUESTION.replace('|', '>')}        solution: So.", f"5: {MISPLACED}"),
        ('report:\n- exercise: "Why?\n    solution: So."', f"3: {MISPLACED}"),
        (f"{QUESTION}        Solution:\n  - scree", f"5: {MISPLACED}"),
        (f"{QUESTION}        Solution: 1, 2, ... 9.\n      solution: Two.", f"5: {MISPLACED}"),
        (f"{QUESTION}        solution: One.\n      solution: Two.", f"5: {MISPLACED}"),
        *(
            (f"{QUESTION}      solution:{empty}\n  - scree", "5: this `solution` is empty")
            for empty in ("", " |", " ''", " []")
        ),
        (
            "report:\n- panel:\n  - exercise: {question: Why, solution: }\n- text: So.",
            "3: this `solution` is empty",
        ),
        (r"abstract: As\citep{a} shows", r"1: \citep is TeX outside a formula. Write @key"),
        (r"abstract: By \eqref{eq-a}", r"1: \eqref is TeX outside a formula. Write @ and the id"),
        (r"abstract: Let $ \lambda $ be", r"1: \lambda is TeX outside a formula. Put the formula"),
    ],
)
def test_a_slip_is_refused_on_its_line(cli, folder, spec, message):
    (folder / "spec.yaml").write_bytes(spec.encode())
    result = cli("validate", "spec.yaml")
    assert result.exit_code == 2
    assert f"spec.yaml:{message}" in result.stderr


@pytest.mark.parametrize(
    "spec",
    [
        "title: Homework # 3",
        "title: Homework #to do",
        "title: 'Homework #3'",
        "answer_lines: 4 #6",
        "contents: true #2",
        "params: #add some\n",
        "accent: #bad idea\n",
        r"abstract: Open C:\data\new or `\cite{a}`",
        f"{QUESTION}        Solution: ______",
        f"{QUESTION}      solution:\n  - exercise: {{question: How, solution: }}",
        f"{QUESTION}        Answer:",
        f"{QUESTION}        Answer\\: yes or no.",
        f"{QUESTION}        Answer: yes or no.\n      solution: So.",
        f"{QUESTION}        Answer: $x_1$ = ______",
        f"{QUESTION}        Solution: .......",
        f"{QUESTION.replace('|', '>')}        Give the solution: is it unique?",
    ],
)
def test_what_only_resembles_a_slip_is_valid(cli, folder, spec):
    (folder / "spec.yaml").write_text(spec)
    assert cli("validate", "spec.yaml").exit_code == 0
