"""Text in figures and in SVG images, as the PDF prints it."""

import re

import numpy as np
import pytest

from reportgen._support.images import data_uri
from reportgen.render import pdf

HEBREW, ARABIC = "אורך 12 (שלם)!", "الطول 25 سم"


def ink(built):
    """The first page's dark pixels, cropped to where there are any."""
    dark = built.pixels(1, 96) < 128
    rows, columns = np.flatnonzero(dark.any(axis=1)), np.flatnonzero(dark.any(axis=0))
    return dark[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]


def overlap(one, other):
    height, width = np.minimum(one.shape, other.shape)
    shared = one[:height, :width] & other[:height, :width]
    return shared.sum() / max(one.sum(), other.sum())


@pytest.mark.parametrize("label", [HEBREW, ARABIC, "می\u200cخواهم", "PC1 גובה 3"])
@pytest.mark.parametrize("axis", ["x", "y"])
def test_a_label_prints_as_a_paragraph_of_its_direction_does(build, folder, label, axis):
    (folder / "t.csv").write_text("a,b\n1,2\n2,1\n4,4")
    built = build(f"data: t.csv\nreport:\n- chart: {{result: data, {axis}_label: '{label}'}}")
    (typed,) = re.findall(rf"<text[^>]*>([^<]*{re.escape(label[-3:])}[^<]*)</text>", built.html)
    turn = 'transform="rotate(-90 300 300)"' if axis == "y" else ""
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="600" height="600"><text x="300" y="300" '
        f'font-size="64" font-family="DejaVu Sans" text-anchor="middle" {turn}>{typed}</text></svg>'
    )
    direction = "ltr" if label.startswith("PC") else "rtl"
    pages = [
        f'<img alt=a src="{data_uri(svg.encode(), "image/svg+xml")}">',
        f"<p style=\"font: 64px 'DejaVu Sans'; direction: {direction}\">{label}",
    ]
    printed = []
    for page in pages:
        built.pdf.write_bytes(pdf.pdf(f"<html lang=en><meta charset=utf-8>{page}"))
        printed.append(ink(built))
    assert overlap(np.rot90(printed[0], -1 if turn else 0), printed[1]) > 0.7


def test_hebrew_reads_from_the_right_in_a_printed_figure(build, folder):
    (folder / "t.csv").write_text("n,אבג,דהו\nx,1,2\ny,2,1\nz,4,4", encoding="utf-8")
    built = build("data: t.csv\nsteps: [pca]\nreport: [correlation_circle]", "pdf")
    assert "אבג" in built.pages[0]
    assert built.report.notices == []


@pytest.mark.parametrize("kind", ["png", "svg"])
def test_an_exported_label_reads_from_the_right(kind):
    from functools import partial

    from reportgen.render import figures

    def drawn(text):
        draw = partial(lambda figure: figure.text(0.1, 0.4, text, family="DejaVu Sans"))
        content = figures.image(kind, draw, 72, 36, figures.Look())
        return content if kind == "png" else re.findall(rb'<use xlink:href="([^"]*)"', content)

    forced = "\N{LEFT-TO-RIGHT OVERRIDE}{}\N{POP DIRECTIONAL FORMATTING}"
    backwards, forwards = (drawn(forced.replace("{}", text)) for text in ("גבא", "אבג"))
    if kind == "svg":
        backwards = [glyph for glyph in backwards if glyph in drawn("אבג")]
    assert drawn("אבג") == backwards != forwards


XHTML = 'xmlns="http://www.w3.org/1999/xhtml"'
FEATURE = 'requiredFeatures="http://www.w3.org/TR/SVG11/feature#Extensibility"'
DRAW_IO = f"""<svg xmlns="http://www.w3.org/2000/svg" width="400" height="100">
<rect x="200" width="200" height="100" style="fill: light-dark(rgb(200, 200, 200), #000)"/>
<switch><foreignObject width="100%" height="100%" style="overflow: visible" {FEATURE}>
  <div {XHTML} style="display: flex; align-items: unsafe center; justify-content: unsafe center;
      width: 200px; height: 1px; padding-top: 50px; margin-left: 200px">
    <div style="font-size: 0; text-align: center">
      <div style="display: inline-block; font-size: 12px; color: light-dark(#000, #fff)">
        Raw <b>counts</b> &lt;b&gt;
      </div>
    </div>
  </div>
</foreignObject><text x="300" y="50">Raw cou...</text></switch>
<switch><g {FEATURE}/><text y="90">Text is not SVG</text></switch></svg>"""
MERMAID = f"""<svg xmlns="http://www.w3.org/2000/svg" id="m" width="400" height="100">
<style>@import url("fonts.css"); #m {{font-size: 12px}} #m .label span {{color: #ccc}}</style>
<rect x="200" width="200" height="100" fill="#c8c8c8"/>
<g class="label" transform="translate(200, 41)"><foreignObject width="200" height="18">
<div {XHTML} style="text-align: center"><span style="color: #000">Raw counts &lt;b&gt;</span></div>
</foreignObject></g></svg>"""


@pytest.mark.parametrize("diagram", [DRAW_IO, MERMAID], ids=["draw.io", "Mermaid"])
def test_an_html_label_is_printed_in_the_middle_of_its_box(build, folder, diagram):
    (folder / "d.svg").write_text(diagram)
    built = build("report: [image: d.svg]", "pdf")
    assert re.sub(r"^Report | 1$", "", built.pages[0]) == "Raw counts <b>"
    page = built.pixels(1, 96)
    grey = page == 200
    rows, columns = np.flatnonzero(grey.sum(axis=1) > 90), np.flatnonzero(grey.sum(axis=0) > 50)
    box = page[rows[0] : rows[-1], columns[0] : columns[-1]]
    down, across = np.nonzero(box < 100)
    assert np.ptp(down) < 14
    assert (down.mean(), across.mean()) == pytest.approx((50, 100), abs=6)


@pytest.mark.parametrize("spec", ["title: A\nreport: [image: d.svg]", "title: A\nlogo: d.svg"])
def test_a_label_that_cannot_be_printed_is_refused(build, refusal, folder, spec):
    math = '<math xmlns="http://www.w3.org/1998/Math/MathML"><mn>1</mn></math>'
    (folder / "d.svg").write_text(MERMAID.replace("Raw counts", math))
    assert re.search(r"spec.yaml:2: .*MathML.*Export the image as PNG", refusal(spec, "pdf"))
    assert "image/svg+xml" in build(spec).html
