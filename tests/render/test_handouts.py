"""What a handout asks of prose, figures and pages."""

import re

import pytest

from reportgen.document import Prose
from reportgen.prose import bibliography, markdown


@pytest.mark.parametrize(
    ("source", "formulas"),
    [
        (r"Let \(x_1\) and \( y \) be", [("x_1", False), ("y", False)]),
        ("So\n\\[\n a \\\\[2pt] b\n\\]", [(r"a \\[2pt] b", True)]),
        (r"\[x^2\]", [("x^2", True)]),
        (r"As in \[1\] and `\(x\)`", []),
    ],
)
def test_latex_brackets_hold_formulas(source, formulas):
    prose = Prose(source)
    found = filter(None, (markdown.formula(each, prose) for each, _ in markdown.everything(prose)))
    assert [(each.tex.strip(), each.display) for each in found] == formulas


@pytest.mark.parametrize(
    ("source", "breaks"),
    [("Say:\na) one\nmore\nb) two", 2), ("(i) one\n(ii) two", 1), ("Of (a) one and\n(b) two", 0)],
)
def test_lettered_parts_keep_their_lines(source, breaks):
    assert [each.type for each, _ in markdown.everything(Prose(source))].count(
        "hardbreak"
    ) == breaks


@pytest.mark.parametrize(("given", "read"), [("2", "2nd"), ("13", "13th"), ("Second", "Second")])
def test_an_edition_is_an_ordinal(folder, given, read):
    (folder / "a.bib").write_text(f"@book{{a, title = {{A}}, edition = {{{given}}}}}")
    works = bibliography.cited(bibliography.read(folder / "a.bib"), ["a"])
    assert works["a"].details == f"{read} edition"


def test_students_get_the_notes_only_where_they_are_asked_for(build):
    spec = "data: penguins.csv\nsteps: [missing]\nreport:\n- exercise: Which rows have gaps?\n"
    built = build(spec)
    assert "4 and 272" in built.solutions.words
    assert "4 and 272" not in built.words
    assert "4 and 272" in build(spec + "- notices").words


def test_a_listing_stays_on_one_page(build):
    listing = "".join(f"    line{number}\n" for number in range(25))
    spec = "report:\n- text: |\n" + "    Filler.\n\n" * 20 + f"    ```\n{listing}    ```\n"
    assert [page.count("line") for page in build(spec, "pdf").pages] == [0, 25]


def test_the_titles_of_the_contents_line_up(build):
    built = build("report:\n" + "- text: '# Heading'\n" * 11, "pdf")
    words = built.poppler("pdftotext", "-bbox", built.pdf, "-").decode()
    lefts = [float(left) for left in re.findall(r'xMin="([\d.]+)"[^>]*>Heading', words)[:11]]
    assert len(lefts) == 11
    assert max(lefts) - min(lefts) < 0.2


def test_the_provenance_is_not_under_the_head_of_a_section(build):
    built = build("report: [text: '# Last', page_break]", "pdf")
    page = built.poppler("pdftotext", "-f", 2, built.pdf, "-").decode()
    assert (page.count("Provenance"), page.count("Last")) == (1, 0)


def test_the_provenance_is_not_alone_on_the_last_page(build):
    lines = "".join(f"    Line{n}.\n\n" for n in range(29))
    first, last = build(f"data: penguins.csv\nreport:\n- text: |\n{lines}", "pdf").pages
    assert "Line0." in first
    assert last.count("Line") == 1


def test_a_footnote_is_on_the_page_of_its_mark(build):
    notes = "".join(f"    Mark{n}.^[Note{n} {'and so on ' * 25}]\n\n" for n in range(40))
    pages = build(f"report:\n- text: |\n{notes}", "pdf").pages
    marks, notes = ([re.findall(rf"{word}(\d+)", p) for p in pages] for word in ("Mark", "Note"))
    assert marks == notes
    assert sum(map(len, notes)) == 40
