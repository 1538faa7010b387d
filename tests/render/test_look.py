"""Themes, the user's own look, and what a stranger's spec cannot do with them."""

import json
import re
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from reportgen._support.arrays import as_labels
from reportgen.plots import page, points, scales
from reportgen.plots.points import Points
from reportgen.render import attachments, figures, fonts
from reportgen.table import Table

PCA = "data: penguins.csv\nsteps: [missing, pca]\n"


@pytest.fixture
def template(folder):
    def write(text):
        (folder / "mine").mkdir(exist_ok=True)
        (folder / "mine/main.html.j2").write_text("{% extends theme %}\n" + text)
        return "title: A <b>\ntemplates: mine\n"

    return write


def test_a_handout_asks_students_for_their_name(build):
    spec = 'theme: handout\nreport:\n- text: "# A\\n# B"\n- exercise: Why?'
    student = build(spec, "html,pdf")
    assert student.pages == ["Name Date Report 1 A 2 B Exercise 1 Why? Report 1/1"]
    assert "Name" not in student.solutions.pages[0] + student.words


def test_colours_logo_and_font(build, folder):
    Image.new("RGB", (200, 100), "black").save(folder / "logo.png")
    shutil.copy(fonts.CODE.path, folder / "mine.ttf")
    look = "accent: teal\npalette: ['#112233', red]\nlogo: logo.png\nfont: mine.ttf\n"
    built = build(f"{PCA}{look}title: iiiiiiiiii\nreport: [scree]", "html,pdf")
    assert "--brand: #008080" in built.html
    assert 'fill="#112233"' in built.html
    assert "#0072b2" not in built.html
    assert built.pixels(1)[65:95, 460:525].max() == 0
    box = re.search(
        rb'xMax="([\d.]+)"[^>]*>i+<', built.poppler("pdftotext", "-bbox", built.pdf, "-")
    )
    assert float(box[1]) - 63.5 == pytest.approx(10 * 0.59 * 2.3 * 10.3, abs=3)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("font: penguins.csv", "penguins.csv as a font"),
        ("bold_font: none.ttf", "cannot read"),
        ("logo: penguins.csv", "penguins.csv as an image"),
        ("logo: none.png", "cannot read"),
        ("templates: none", "main.html.j2. Write one"),
        ("accent: 'red; } body { display: none'", "must be a colour"),
    ],
)
def test_a_bad_look_is_refused(refusal, setting, message):
    said = refusal(f"title: Penguins\n{setting}")
    assert message in said
    assert ".yaml:2: " in said


@pytest.mark.parametrize("theme", ["report", "handout"])
def test_one_block_is_overridden(build, template, theme):
    for version in ("First", "Second"):
        spec = template(f"{{% block footer %}}{version} of {{{{ title }}}}{{% endblock %}}")
        built = build(f"{spec}theme: {theme}\nreport: [text: Body.]", "html,pdf")
        assert f"A <b> Body. {version} of A <b>" in built.words
        assert f"A <b> Body. {version} of A <b>" in built.pages[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{{ title.__class__.__mro__ }}", "unsafe"),
        ("{{ lipsum.__globals__.os }}", "unsafe"),
        ("{{ authors.append(1) }}", "unsafe"),
        ("{{ document.nodes }}", "'document' is undefined"),
        ("{% include '../penguins.csv' %}", "no file '../penguins.csv'"),
        ("{{ 1 / 0 }}", "division by zero"),
        ("{% if %}", "Expected an expression"),
    ],
)
def test_a_template_fails_on_its_line(refusal, template, text, message):
    spec = template(f"{{% block footer %}}{text}{{% endblock %}}")
    assert re.search(f"main.html.j2:2: the template fails: .*{message}", refusal(spec))


def test_the_pdf_reads_no_file_that_a_template_or_an_image_names(refusal, template, folder):
    Image.new("RGB", (9, 9)).save(folder / "private.png")
    address = (folder / "private.png").as_uri()
    (folder / "a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">'
        f'<image href="{address}"/></svg>'
    )
    attached = template(
        f'{{% block footer %}}<a rel=attachment href="{address}">a</a>{{% endblock %}}'
    )
    for spec in (attached, "report: [image: a.svg]"):
        assert "the PDF would be incomplete" in refusal(spec, "pdf")
        assert not (folder / "spec.pdf").exists()


def test_a_crowd_is_named_within_bounds_and_keeps_its_outliers():
    x, y = np.random.default_rng(0).normal(size=(2, 100_000))
    x[-1] = 9
    cloud = Points(x, y, as_labels([f"cell{n}" for n in range(len(x))]))

    def draw(figure):
        points.draw(page.panel(figure, scales.linear(x), scales.linear(y)), cloud)

    svg = figures.svg(draw, 468, 300)
    names, places = (json.loads(each.text) for each in ElementTree.fromstring(svg)[-2:])
    assert len(svg) < 700_000
    assert places["partial"]
    assert names[np.argmax(places["x"])] == "cell99999"


def test_attachments_are_bounded(monkeypatch):
    monkeypatch.setattr(attachments, "MOST_BYTES", 2000)
    held, chance = attachments.Attachments(), np.random.default_rng(0)
    texts = [chance.bytes(500).hex() for _ in range(3)]
    assert [held.add(text) for text in [*texts, texts[0]]] == [0, 1, None, 0]
    huge = Table.of_cells(np.arange(30_000), ["a", "b"], lambda *_: pytest.fail("it was computed"))
    assert held.add_table(huge) is None


def test_a_long_download_is_shorter_but_loses_nothing_that_matters():
    noise = np.random.default_rng(0).normal(size=600)
    columns = {"plain": noise, "far": 1e9 + noise, "tiny": noise**20, "typed": noise.round(12)}
    text = Table.of_columns(np.arange(600), columns).sheet.text
    _, plain, far, tiny, typed = np.loadtxt(text.splitlines()[1:], delimiter=",").T
    assert 0 < abs(plain - noise).max() < 1e-7
    assert far == pytest.approx(columns["far"], abs=1e-6, rel=0)
    assert tiny == pytest.approx(columns["tiny"], rel=1e-7, abs=0)
    assert typed.tolist() == columns["typed"].tolist()


def test_a_download_holds_no_formula():
    table = Table.of_columns(["=1+1", " @a", "-3", "b"], {"+x": [-0.1, np.nan, 1e-20, 2]}, "-n")
    lines = table.sheet.text.splitlines()
    assert lines == ["'-n,'+x", "'=1+1,-0.1", "' @a,", "-3,1e-20", "b,2.0"]
