"""A student edition gives no more than it shows."""

import base64
import html
import json
import re
import zlib

import pytest
from pypdf import PdfReader

import reportgen

STATES = "state,murder,assault,urban\n" + "".join(
    f"State{n},{n * 7 % 13},{n * n % 31 + n},{n * 5 % 17 + 50}\n" for n in range(12)
)
SPEC = """\
data: states.csv
steps: [pca]
report:
  - scree: {labels: false}
  - exercise:
      question:
        - individuals: {labels: false}
        - individuals: {labels: 1}
        - table: {result: pca.loadings, digits: 1}
      solution: So.
"""


def attachments(page):
    packed = json.loads(re.search(r'id="page:data">(.*?)</script>', page)[1])
    return [zlib.decompress(base64.b64decode(each)).decode() for each in packed]


def spoken(page):
    return [html.unescape(text) for text in re.findall(r'<svg role="img" aria-label="(.*?)"', page)]


def pdf_alt_texts(path):
    reader = PdfReader(path)
    objects = (reader.get_object(number) for number in range(1, reader.trailer["/Size"]))
    return [each["/Alt"] for each in objects if isinstance(each, dict) and "/Alt" in each]


@pytest.fixture
def built(build, folder):
    (folder / "states.csv").write_text(STATES)
    return build(SPEC, "html,pdf")


def test_unlabelled_figures_keep_their_numbers_and_names(built):
    third = f"{built.report.results.pca.variance.percent.PC3:.1f}"
    for edition, gives in ((built, False), (built.solutions, True)):
        scree, unnamed, _ = spoken(edition.html)
        assert (third in scree, "State" in unnamed) == (gives, gives)
        printed = " ".join(pdf_alt_texts(edition.pdf))
        assert "share of the total variance" in printed or gives
        assert (third in printed, "State" in printed) == (gives, gives)
        assert ("State" in "".join(attachments(edition.html))) == gives


def test_a_screen_reader_still_gets_what_is_written_on_a_figure(built):
    (named,) = set(re.findall(r">(State\d+)<", built.html))
    assert re.findall(r"State\d+", spoken(built.html)[2]) == [named]


def test_downloads_and_exports_hold_only_the_digits_shown(built, folder):
    loadings = built.report.results.pca.loadings
    rows = [",".join([name, *(f"{v:z.1f}" for v in row)]) for name, row in loadings.iterrows()]
    shown = "\n".join([",PC1,PC2,PC3", *rows, ""])
    assert attachments(built.html) == [shown]
    reportgen.build("spec.yaml", formats="html", export="csv", edition="student")
    exported = {path.name: path.read_text() for path in (folder / "spec_files").iterdir()}
    assert exported == {"table-1.csv": shown}
