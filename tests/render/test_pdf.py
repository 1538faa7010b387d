import hashlib
import os
import random
import re
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from pypdf import PdfReader

from reportgen.document import TableNode
from reportgen.render import fonts, tables

PCA = "data: penguins.csv\nsteps: [missing, pca]\n"
RIGHT_MARGIN = 534


def table_spec(folder, names, labels, around="%s"):
    """A table in which every number is different."""
    numbers = -np.arange(1, 1 + len(labels) * len(names)).reshape(len(labels), -1) / 1000
    cells = [[f"{number:.3f}" for number in row] for row in numbers]
    rows = [["name", *names], *([label, *row] for label, row in zip(labels, cells, strict=True))]
    (folder / "t.csv").write_text("\n".join(map(",".join, rows)), encoding="utf-8")
    block = (
        around % "table: {result: data.values, caption: Data, digits: 3, rows: ':', columns: ':'}"
    )
    spec = f"data: {{path: t.csv, index: name}}\nreport:\n- {block}"
    return spec, [cell for row in cells for cell in row]


def assert_within_margins(built):
    for page in range(1, len(built.pages) + 1):
        assert built.pixels(page)[:, RIGHT_MARGIN:].min() == 255


@pytest.mark.parametrize("around", ["%s", "callout: [%s]", "columns: [text: a, text: b, %s]"])
def test_a_wide_table_is_split_and_loses_nothing(build, folder, around):
    spec, cells = table_spec(folder, [f"v{n}" for n in range(40)], ["alpha", "beta"], around)
    built = build(spec, "pdf")
    words = Counter(" ".join(built.pages).split())
    assert all(words[cell] == 1 for cell in cells)
    assert words["alpha"] == words["beta"] == words["name"] > 2
    assert_within_margins(built)


def test_eleven_loadings_fit_side_by_side(build, folder):
    spec, _ = table_spec(folder, [f"PC{n + 1}" for n in range(11)], ["Business and Industry", "b"])
    assert build(spec, "pdf").pages[0].count("Business and Industry") == 1


def test_long_headers_and_labels_wrap(build, folder):
    names = ["Ж" * 90, "the mean of " + "Ω " * 40 + "end", "W" * 60]
    built = build(table_spec(folder, names, ["Q" * 300, "short"])[0], "pdf")
    letters = Counter("".join(built.pages))
    assert (letters["Ж"], letters["Ω"], letters["W"]) == (90, 40, 60)
    assert letters["Q"] in (300, 600)
    assert_within_margins(built)


def test_a_long_table_repeats_its_header(build, folder):
    spec, cells = table_spec(folder, ["left", "right"], [f"r{n}" for n in range(110)])
    pages = build(spec, "pdf").pages
    assert len(pages) == 3
    assert all("name left right" in page for page in pages)
    assert set(cells) <= set(" ".join(pages).split())


def test_typed_tables_code_and_formulas_stay_on_the_page(build):
    row = "|" + "|".join(["Q" * 12] * 14) + "|"
    parts = [f"{row}\\n{'|-' * 14}|\\n{row}", f"`{'Z' * 200}`", f"$${'x+' * 80}x$$"]
    built = build("report:\n" + "".join(f'- text: "{part}"\n' for part in parts), "pdf")
    letters = Counter(built.pages[0])
    assert (letters["Q"], letters["Z"]) == (2 * 12 * 14, 200)
    assert_within_margins(built)


@pytest.mark.parametrize("seed", range(40))
def test_any_table_is_given_widths_that_fit(seed):
    chance = random.Random(seed)
    count, room = chance.randint(1, 30), chance.choice([468, 226, 145])

    def text():
        return "".join(chance.choices("Wil 0主", k=chance.choice([0, 3, 8, 30, 200])))

    header = tuple(text() for _ in range(count))
    columns = tuple((text(), text()) for _ in header)
    table = TableNode(header, columns, tuple(chance.random() < 0.5 for _ in header), "")
    parts = tables.parts(table, room, fonts.ruler(fonts.REGULAR))
    assert [at for part in parts for at in part.columns[1:]] == list(range(1, count))
    assert all(part.columns[0] == 0 and sum(part.widths) <= room + 0.2 for part in parts)


@pytest.mark.parametrize(("paragraphs", "page"), [(11, 0), (17, 1)])
def test_a_figure_shrinks_to_fit_or_takes_its_question_along(build, paragraphs, page):
    filler = "- text: Filler.\n" * paragraphs
    exercise = "- text: '# Heading'\n- exercise: {question: Asked., solution: [individuals]}"
    built = build(f"{PCA}report:\n{filler}{exercise}", "pdf").solutions
    assert re.search("Heading Exercise 1 Asked. Solution .*PC1.*Figure 1", built.pages[page])


def test_text_fills_the_room_that_a_figure_cannot(build):
    filler = "- text: Filler.\n" * 17
    solution = "[individuals, biplot, text: Words., table: pca.variance, text: Last.]"
    spec = f"{PCA}report:\n{filler}- exercise: {{question: Asked., solution: {solution}}}"
    first, *rest = build(spec, "pdf").solutions.pages
    assert first.endswith("Asked. Solution Words. 1")
    order = re.findall(r"Figure \d|Table 1|Words|Last", " ".join(rest))
    assert order == ["Figure 1", "Figure 2", "Table 1", "Last"]


@pytest.mark.parametrize("block", ["callout: %s", "exercise: %s", "columns: [text: %s, text: b]"])
def test_a_long_box_runs_on_and_leaves_no_page_empty(build, block):
    pages = build("report:\n- text: Start.\n- " + block % ("word " * 1000), "pdf").pages
    assert pages[0].count("word") > 300
    assert " ".join(pages).count("word") == 1000


def test_the_furniture_of_a_report(build):
    built = build(
        PCA
        + """
title: Birds
author: Someone
lang: en-GB
paper: Letter
report:
  - text: "# First^[A note.]\\nSee @fig-a and <https://example.org>."
  - page_break
  - text: "# Second"
  - tabs: [panel: {title: Left, content: [scree: {id: fig-a}]}, panel: {title: Right, content: b}]
""",
        "pdf",
    )
    first, second = built.pages
    assert re.search(r"Contents 1 First[ .]+1 2 Second[ .]+2 ", first)
    assert first.endswith("A note. 1")
    assert re.match("Birds 2 Second 2 Second Left .*68.8%.*Figure 1.* Right b", second)
    file = PdfReader(built.pdf)
    assert [round(side) for side in file.pages[0].mediabox[2:]] == [612, 792]
    assert (file.metadata.title, file.metadata.author) == ("Birds", "Someone")
    assert [entry.title for entry in file.outline[1]] == ["1 First", "2 Second"]
    links = [link.get_object() for link in file.pages[0]["/Annots"]]
    assert "fig-a" in [link.get("/Dest") for link in links]
    assert "https://example.org" in [link.get("/A", {}).get("/URI") for link in links]
    assert any("68.8" in alt for alt in alternatives(file.root_object["/StructTreeRoot"]))
    used = built.poppler("pdffonts", built.pdf).splitlines()[2:]
    assert {line.split(b"+")[1][:11] for line in used} == {b"Report-Sans", b"Report-Code"}


def alternatives(element):
    element = element.get_object()
    if isinstance(element, dict):
        yield element.get("/Alt", "")
        yield from alternatives(element["/K"]) if "/K" in element else ()
    elif isinstance(element, list):
        for child in element:
            yield from alternatives(child)


def test_a_formula_shares_the_baseline_and_size_of_its_text(build):
    ink = (
        build("title: ''\nreport:\n- text: H $\\mathrm{H}$\n- page_break", "pdf").pixels(1, 300)
        < 128
    )
    ink = ink[np.flatnonzero(ink.mean(axis=1) > 0.5).max() + 5 : 1500]
    columns = np.flatnonzero(ink.any(axis=0))
    gap = columns[np.diff(columns).argmax()] + 1
    text, formula = (np.flatnonzero(part.any(axis=1)) for part in (ink[:, :gap], ink[:, gap:]))
    assert len(text) > 25
    assert formula[[0, -1]] == pytest.approx(text[[0, -1]], abs=1)


def test_the_provenance_comes_last_and_keeps_its_checksums_whole(build, folder):
    (folder / "a.bib").write_text("@book{a, author = {A. Writer}, title = {Words}, year = 2000}")
    built = build("data: penguins.csv\nbibliography: a.bib\nreport: [text: '@a']", "pdf")
    text = "".join(built.poppler("pdftotext", built.pdf, "-").decode().split())
    checksum = hashlib.sha256((folder / "penguins.csv").read_bytes()).hexdigest()
    assert re.search(f"References.*Words.*Provenance.*{checksum}", text)
    assert_within_margins(built)


def test_pdf_a_on_request(build):
    metadata = PdfReader(build("pdf_a: true", "pdf").pdf).root_object["/Metadata"].get_data()
    assert re.search(rb"pdfaid:part\W+3", metadata)


def test_a_missing_letter_is_reported(build, cli, refusal):
    built = build("title: Ωμέγα Żółć", "pdf")
    assert "Ωμέγα Żółć" in built.pages[0]
    assert built.report.notices == []
    spec = "title: a \U0010fff0"
    assert build(spec, "pdf").report.notices[0].warning
    assert "(U+10FFF0), which the PDF shows as a box" in cli("build", "spec.yaml").stderr
    assert "PDF/A allows no missing letter" in refusal(spec + "\npdf_a: true", "pdf")


def test_chinese_labels_print_in_a_font_of_the_system(build, folder, program):
    if not subprocess.run([program("fc-list"), ":lang=zh"], capture_output=True).stdout:
        pytest.skip("no Chinese font is installed")
    (folder / "t.csv").write_text("n,长度,宽度\n甲,1,2\n乙,2,1\n丙,4,4", encoding="utf-8")
    built = build("data: t.csv\nsteps: [pca]\nreport: [correlation_circle]", "pdf")
    assert "长度" in built.pages[0].replace(" ", "")
    assert built.report.notices == []


def test_the_bytes_depend_on_neither_clock_nor_hash_seed(folder):
    (folder / "s.yaml").write_text(
        PCA + "pdf_a: true\nreport:\n- text: '# A $x$ *b* `c`'\n- pairs\n- table: pca.loadings"
    )
    for run in ("1", "2"):
        varied = {"PYTHONHASHSEED": run, "REPORTGEN_CACHE": str(folder / f"cache{run}")}
        command = [sys.executable, "-m", "reportgen", "build", "s.yaml", "-o", run]
        subprocess.run(command, env=os.environ | varied, check=True, capture_output=True)
    for name in ("s.pdf", "s.html"):
        assert (folder / "1" / name).read_bytes() == (folder / "2" / name).read_bytes()


def test_the_bytes_ignore_the_clock_without_harfbuzz_too(monkeypatch):
    from reportgen.render.pdf import pdf

    monkeypatch.setattr("weasyprint.pdf.fonts.harfbuzz_subset", None)
    monkeypatch.delenv("SOURCE_DATE_EPOCH", raising=False)
    first = pdf("<html lang=en><title>T</title><p>Text")
    monkeypatch.setattr("time.time", lambda: 2e9)
    assert pdf("<html lang=en><title>T</title><p>Text") == first
