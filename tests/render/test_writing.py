"""Numbers, references, citations, echoes and editions."""

import base64
import json
import re
import zlib

import pytest

PCA = "data: penguins.csv\nsteps: [missing, pca]\n"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="80" height="40"/>'
WORKS = r"""
@string{jss = "Journal of Statistical Software"}
@article{Le2008, author = {L{\^e}, S{\'e}bastien and Josse, Julie and Husson, Fran{\c c}ois},
  title = {{FactoMineR}: 100% <b> \emph{free}}, journal = jss, year = 2008, volume = 25,
  number = 1, pages = {1--18}, doi = {10.18637/jss.v025.i01}}
@book{b, author = {Jean-Paul van Berg and {The Team}}, title = {Second}, year = 2002}
@book{a, author = {Jean-Paul van Berg and {The Team}}, title = {First}, year = 2002,
  url = {javascript:alert(1)}}
@book{hidden, author = {Xavier Hiddenson}, title = {Answers}, year = 1999}
"""


def test_everything_is_numbered_and_can_be_referred_to(build, folder):
    (folder / "a.svg").write_text(SVG)
    words = build(
        PCA
        + """
report:
  - text: |
      ## First
      See @sec-b, @fig-b, @tbl-a, @ex-a and @plain.
      #### Inner
      #### Second inner {#sec-b}
      ## Last
  - scree: {id: plain}
  - image: a.svg
  - image: {path: a.svg, id: fig-b, caption: Mine.}
  - table: {result: pca.variance, id: tbl-a}
  - exercise: {id: ex-a, question: "# Not a section"}
"""
    ).words
    assert "See Section 1.2, Figure 2, Table 1, Exercise 1 and Figure 1." in words
    assert "Contents 1 First 1.1 Inner 1.2 Second inner 2 Last 1 First" in words
    assert "Figure 2. Mine." in words
    assert "Exercise 1 Not a section" in words


@pytest.mark.parametrize(
    ("report", "message"),
    [
        ("- scree: {id: fig-scree}\n- text: See @fig-scre.", "5: there is no id 'fig-scre'. Did"),
        ("- scree: {caption: As in @tbl-x.}", "4: there is no id 'tbl-x'"),
        ("- text: a^[See @eq-x.]", "4: there is no id 'eq-x'"),
        ("- scree: {id: a}\n- text: '# A {#a}'", "5: the id 'a' is used twice"),
        ("- exercise: {question: '@fig-a', solution: [scree: {id: fig-a}]}", "inside a solution"),
        ("- text: See [@a].", "4: @a cites a work. Add `bibliography"),
        ("- text: See [@le2080].\nbibliography: a.bib", "Did you mean 'Le2008'?"),
        ("- text: See @nobody.\nbibliography: a.bib", r"Write \@ for the sign"),
        ("bibliography: none.bib", "4: cannot read none.bib"),
        ("bibliography: bad.bib", "bad.bib:2: this is not valid BibTeX"),
        ("- echo: pac", "4: there is no step 'pac'"),
    ],
)
def test_validate_reports(cli, folder, report, message):
    (folder / "a.bib").write_text(WORKS)
    (folder / "bad.bib").write_text("@book{a,\n title {x}}")
    (folder / "s.yaml").write_text(f"{PCA}report:\n{report}")
    result = cli("validate", "s.yaml")
    assert result.exit_code == 2
    assert message in result.stderr
    assert len(result.stderr.splitlines()) == 1


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ("columns: [text: a, text: b, text: c, text: d]", "1 to 3 columns"),
        ("tabs: [text: a]", "a tab needs a title"),
        ("exercise: {question: a, solution: [exercise: b]}", "cannot hold another"),
        ("image: penguins.csv", "as an image"),
    ],
)
def test_a_bad_block_is_refused(refusal, block, message):
    assert re.search(f"spec.yaml:2: .*{message}", refusal(f"report:\n- {block}"))


def test_citations_and_their_list(build, folder):
    (folder / "a.bib").write_text(WORKS)
    built = build("bibliography: a.bib\nreport:\n- text: As @le2008 say [see @b, p. 3; @a].")
    assert built.words.endswith(
        "As Lê et al. (2008) say (see van Berg and The Team 2002b, p. 3; van Berg and The Team "
        "2002a). References Lê, S., Josse, J. and Husson, F. (2008). FactoMineR: 100% <b> free. "
        "Journal of Statistical Software, 25(1), 1–18. https://doi.org/10.18637/jss.v025.i01 "
        "van Berg, J.-P. and The Team (2002a). First. van Berg, J.-P. and The Team (2002b). Second."
    )
    assert "javascript:" not in built.html


def test_echo_shows_yaml_that_means_the_same(build):
    words = build(
        PCA
        + """
echo: true
report:
  - echo
  - text: Not echoed.
  - table: {result: pca.variance, caption: '{{ pca.variance.shape[0] }} rows: $x$', digits: 1}
  - table: {result: pca.loadings, echo: false}
  - callout: {content: Boxed., echo: beside}
"""
    ).words
    assert "data: penguins.csv steps: - missing - pca Not echoed. - table:" in words
    assert "caption: '{{ pca.variance.shape[0] }} rows: $x$' digits: 1 Table 1. 4 rows" in words
    assert "pca.loadings" not in words
    assert "- callout: Boxed. Note Boxed." in words


EXERCISES = (
    PCA
    + """
bibliography: a.bib
answer_lines: 3
report:
  - text: "# One"
  - panel:
      echo: true
      content:
        - exercise:
            question: First question.  # SECRET
            solution:
              - text: |
                  # SECRET heading
                  SECRET^[SECRET note] [@hidden]
              - individuals: {caption: SECRET map, id: fig-secret}
              - table: pca.loadings
  - text: "# Two"
  - table: {result: pca.variance, id: tbl-open}
  - exercise: {question: Read @tbl-open., solution: As @fig-secret.}
checks:
  - {name: SECRET check, that: 1 < 2}
"""
)


def attachments(page):
    packed = json.loads(re.search(r'id="page:data">(.*?)</script>', page)[1])
    return [zlib.decompress(base64.b64decode(each)).decode() for each in packed]


def test_no_solution_reaches_a_student(build, folder):
    (folder / "a.bib").write_text(WORKS)
    student = build(EXERCISES, "html,pdf")
    teacher = student.solutions
    for secret in ("SECRET", "Hiddenson", "bill_length_mm"):
        assert secret in teacher.html
        assert secret in " ".join(teacher.pages)
        assert secret not in student.html + " ".join(student.pages + attachments(student.html))
    assert b"SECRET" not in student.poppler("pdftotext", student.pdf, "-")
    assert len(attachments(student.html)) == 1 < len(attachments(teacher.html))
    for words in (student.words, teacher.words):
        assert "2 Two Table 1. The variance that each component carries." in words
        assert "Exercise 2 Read Table 1." in words
    assert "Table S1. The loadings of the variables." in teacher.words


def test_solutions_can_be_an_appendix_in_print(build):
    exercise = "- exercise: {{question: Q{0}, solution: A{0}}}\n"
    spec = "solutions: appendix\nreport:\n" + exercise.format(1) + exercise.format(2)
    teacher = build(spec, "html,pdf").solutions
    first, second = teacher.pages
    assert "Exercise 1 Q1 Solution on page 2 Exercise 2 Q2" in first
    assert "Solutions Exercise 1 A1 Exercise 2 A2" in second
    assert "Q1 Solution A1" in teacher.words


def test_only_students_get_lines_to_write_on(build):
    spec = "answer_lines: 2\nreport:\n- exercise: A\n- exercise: {question: B, lines: 3}"
    student = build(spec + "\n- exercise: {question: C, lines: 0}\n- page_break", "pdf")

    def rules(edition):
        column = edition.pixels(1, 144)[:, 900].astype(int)
        return ((column[1:] < 235) & (column[:-1] >= 235)).sum()

    assert rules(student) - rules(student.solutions) == 5
