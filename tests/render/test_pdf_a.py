"""PDF/A, as veraPDF judges it."""

import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from reportgen._support.images import data_uri

SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="200" height="60">
<linearGradient id="g"><stop stop-color="red"/><stop offset="1" stop-opacity="0.2"/>
</linearGradient>
<rect width="200" height="60" fill="url(#g)" opacity="0.5"/>
<image width="40" height="40" href="{}"/>
<text x="50" y="20">Text</text><foreignObject x="50" y="30" width="100" height="20">
<p xmlns="http://www.w3.org/1999/xhtml" style="margin: 0">Label</p></foreignObject></svg>"""
IMAGES = {
    "rgb.png": "RGB",
    "clear.png": "RGBA",
    "palette.png": "P",
    "deep.png": "I;16",
    "rgb.jpg": "RGB",
    "grey.jpg": "L",
    "cmyk.jpg": "CMYK",
    "rgb.webp": "RGB",
    "palette.gif": "P",
}
SPEC = r"""
pdf_a: true
logo: %s
data: cloud.csv
steps: [pca]
report:
  - text: |
      # Office figures
      A [link](https://example.org), a note,^[Here.] `code`, $\sqrt{x^2}$ and مرحبا لا.
      $$ \sum_j \lambda_j $$
  - individuals
  - correlation_circle
  - chart: {result: data.values, type: heatmap}
  - exercise: {question: Which axis?, solution: [scree, image: cmyk.jpg]}
  - image: drawing.svg
"""


@pytest.fixture
def images(folder):
    for name, mode in IMAGES.items():
        if mode == "I;16":
            Image.fromarray(np.full((80, 80), 100 * 257, np.uint16)).save(folder / name)
        else:
            Image.new("RGB", (80, 80), (100, 100, 100)).convert(mode).save(folder / name)
    inner = data_uri((folder / "cmyk.jpg").read_bytes(), "image/jpeg")
    (folder / "drawing.svg").write_text(SVG.format(inner))


def test_verapdf_accepts_every_kind_of_content(build, folder, images, program):
    verapdf = program("verapdf")
    points = np.random.default_rng(0).normal(size=(900, 4))
    header = "a,b,אורך 12,الطول لا"
    np.savetxt(
        folder / "cloud.csv", points, "%.3f", ",", header=header, comments="", encoding="utf-8"
    )
    files = []
    for logo, blocks in (("clear.png", IMAGES), ("drawing.svg", [])):
        built = build(SPEC % logo + "".join(f"  - image: {name}\n" for name in blocks), "pdf")
        for edition in (built, built.solutions):
            files.append(folder / f"{len(files)}.pdf")
            files[-1].write_bytes(edition.pdf.read_bytes())
    result = subprocess.run([verapdf, "--flavour", "3u", *files], capture_output=True)
    report = ElementTree.fromstring(result.stdout)
    assert {rule.findtext("description") for rule in report.iter("rule")} == set()
    assert [each.get("isCompliant") for each in report.iter("validationReport")] == ["true"] * 4


@pytest.mark.parametrize("name", ["cmyk.jpg", "deep.png"])
def test_a_converted_image_keeps_its_shade(build, images, name):
    page = build(f"pdf_a: true\nreport: [image: {name}]", "pdf").pixels(1, 96)
    assert (abs(page.astype(int) - 100) <= 2).sum() > 78 * 78
