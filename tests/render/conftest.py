import html
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

import reportgen
from reportgen.render import figures, pdf


def _program(*names):
    if not (found := next(filter(None, map(shutil.which, names)), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
    return found


@pytest.fixture(scope="session")
def program():
    return _program


def _plain(text):
    """On one line, and without the provenance, which differs from machine to machine."""
    provenance = r" ?Provenance .*(weasyprint [\d.]+|[0-9a-f]{64}|reportgen build \S+)"
    return re.sub(provenance, "", " ".join(text.split()))


@dataclass
class Built:
    """The files of one edition."""

    stem: Path
    report: object

    @property
    def solutions(self):
        return Built(self.stem.with_name(self.stem.name + "-solutions"), self.report)

    @property
    def html(self):
        return self.stem.with_suffix(".html").read_text("utf-8")

    @property
    def words(self):
        body = re.sub(r"<(style|script|svg)\b.*?</\1>", "", self.html, flags=re.DOTALL)
        return _plain(html.unescape(re.sub(r"<[^>]+>", "", body)))

    @property
    def pdf(self):
        return self.stem.with_suffix(".pdf")

    @property
    def pages(self):
        """What is on the paper: unlike pypdf, pdftotext leaves out what lies beyond its edge."""
        text = self.poppler("pdftotext", "-layout", self.pdf, "-").decode()
        return [_plain(page) for page in text.split("\f")[:-1]]

    def pixels(self, page, dpi=72):
        """A page as grey levels, from 0 for black."""
        import io

        import numpy as np
        from PIL import Image

        image = self.poppler("pdftoppm", "-gray", "-r", dpi, "-f", page, "-l", page, self.pdf)
        return np.asarray(Image.open(io.BytesIO(image)))

    def poppler(self, name, *arguments):
        command = [_program(name), *map(str, arguments)]
        return subprocess.run(command, capture_output=True, check=True).stdout


@pytest.fixture(scope="session")
def build_in():
    # Loaded here once, so that no build's workers have to.
    figures.warm_up()
    pdf.warm_up()

    def build(folder, spec, formats="html"):
        (folder / "spec.yaml").write_text(spec, encoding="utf-8")
        report = reportgen.build(folder / "spec.yaml", output=folder, formats=formats)
        return Built(folder / "spec", report)

    return build


@pytest.fixture
def build(build_in, folder):
    return lambda spec, formats="html": build_in(folder, spec, formats)


@pytest.fixture
def refusal(build):
    def message(spec, formats="html"):
        with pytest.raises(reportgen.ReportError) as error:
            build(spec, formats)
        return str(error.value)

    return message
