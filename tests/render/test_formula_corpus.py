"""Two hundred formulas as the PDF shows them, against MathJax's own drawing in a browser."""

import re
import subprocess
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from reportgen.errors import ReportError
from reportgen.prose import tex
from reportgen.prose.tex import Formula
from reportgen.render import formulas, pdf

LINES = Path(__file__).with_name("formulas.tsv").read_text("utf-8").splitlines()
ROWS = [line.split("\t") for line in LINES if not line.startswith("#")]
DRAWN = {Formula(row[1], row[0] == "display"): row[2] for row in ROWS if row[2] != "refused"}
REFUSED = {Formula(row[1], row[0] == "display"): row[3] for row in ROWS if row[2] == "refused"}
# In pixels, on pages that are drawn at one pixel to the point.
EM = 60


@pytest.fixture(scope="module")
def printed(program, tmp_path_factory):
    """The file of a grey image for each formula, which has a page of its own size."""
    images = {}
    for formula in DRAWN:
        # One that is refused fails its own test, and no other.
        with suppress(ReportError):
            images[formula] = formulas.markup(formula, printed=True)
    styles, pages = [f"body {{font-size: {EM}pt}} img {{display: block}}"], []
    for number, image in enumerate(images.values()):
        width, height = (float(size) + 1 for size in re.findall(r"(?:th|ht):([\d.]+)em", image))
        styles.append(f"@page p{number} {{size: {width * EM}pt {height * EM}pt; margin: 0}}")
        pages.append(f'<div style="page: p{number}">{image}</div>')
    html = f"<html lang=en><title>0</title><style>{''.join(styles)}</style>{''.join(pages)}"
    folder = tmp_path_factory.mktemp("formulas")
    command = [program("pdftoppm"), "-gray", "-r", "72", "-", folder / "page"]
    subprocess.run(command, input=pdf.pdf(html), check=True)
    return dict(zip(images, sorted(folder.iterdir()), strict=True))


def ink_of(page):
    """From 0 to 1, and cropped."""
    dark = 255.0 - np.asarray(Image.open(page))
    dark /= dark.max()
    rows, columns = (np.flatnonzero((dark > 0.08).any(axis=axis)) for axis in (1, 0))
    return dark[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]


def centre(weights):
    return np.average(np.arange(len(weights)) + 0.5, weights=weights) / EM


@pytest.mark.parametrize("formula", DRAWN, ids=lambda formula: formula.tex[:40])
def test_a_formula_prints_as_mathjax_draws_it(formula, printed):
    shapes, width, height, area, across, down = map(float, DRAWN[formula].split())
    on_screen = formulas.markup(formula, printed=False)
    ink = ink_of(printed[formula])
    assert np.divide(ink.shape, EM) == pytest.approx([height, width], abs=0.06)
    assert ink.sum() / EM**2 == pytest.approx(area, rel=0.15)
    assert centre(ink.sum(axis=0)) == pytest.approx(across, abs=0.04 + 0.01 * width)
    assert centre(ink.sum(axis=1)) == pytest.approx(down, abs=0.04 + 0.01 * height)
    assert on_screen.count("<path") == shapes


@pytest.mark.parametrize("formula", REFUSED, ids=lambda formula: formula.tex[:40])
def test_what_cannot_be_drawn_is_refused(formula):
    with pytest.raises(ReportError, match=re.escape(REFUSED[formula])):
        formulas.markup(formula, printed=True)


def test_no_formula_depends_on_those_drawn_before_it():
    afresh = tex.typeset.__wrapped__
    assert list(map(afresh, DRAWN)) == list(map(afresh, reversed(DRAWN)))[::-1]
