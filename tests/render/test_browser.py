"""The page as Chromium runs it."""

import csv
import io
import os
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

HOSTILE = "</script><img src=x onerror=alert(1)> &amp; $a$"
ROWS = [
    ["name", "kind", "length", "width", "depth"],
    ["Émile", "a", 1, 20, 3],
    [HOSTILE, "<b>", 10, 2, 1],
    ["=1+1", "a", -2, 9, 8],
    ["Zoe", "<b>", 9, 30, 4],
]
SPEC = """
title: Four
data: {path: t.csv, index: name}
steps: [pca]
report:
  - text: "# One\\nSee @tbl-hidden, @fig-solved and $x^2$.^[A note.]\\n# Two"
  - text: A link to @fig-map must stand out from running text by more than colour.^[So must this.]
  - individuals: {id: fig-map, color: kind, labels: false, echo: true}
  - table: {result: data, id: tbl-data}
  - tabs:
      - panel: {title: Figure, content: [columns: [biplot, scree: {id: fig-solved}]]}
      - panel: {title: Numbers, content: [table: {result: pca.variance, id: tbl-hidden}]}
  - callout: {type: warning, content: "`code` and [a link](https://example.org)"}
  - exercise: {question: Why?, solution: Because.}
checks: [1 < 2]
"""


@pytest.fixture(scope="module")
def browser(program):
    from playwright.sync_api import sync_playwright

    binary, as_root = program("chromium", "chromium-browser"), os.geteuid() == 0
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=binary, chromium_sandbox=not as_root)


@pytest.fixture(scope="module")
def address(build_in, tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    with (folder / "t.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(ROWS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REPORTGEN_CACHE", str(folder / "cache"))
        return build_in(folder, SPEC).solutions.stem.with_suffix(".html").as_uri()


@pytest.fixture
def visit(browser, address):
    """Opens the page, and fails the test on any request, dialog or message."""
    pages, events = [], []

    def open_page(**options):
        pages.append(page := browser.new_page(**options))
        page.set_default_timeout(15_000)
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: events.append(what))
        page.on("request", lambda request: request.url == address or events.append(request))
        page.goto(address)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert events == []


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_hovering_names_the_point_under_the_pointer(visit):
    page = visit()
    page.locator("#fig-map").scroll_into_view_if_needed()
    tips = set()
    for marker in page.locator("#fig-map g[fill-opacity] > :is(use, path)").all():
        page.mouse.move(0, 0)
        page.wait_for_selector(".tip", state="detached")
        page.mouse.move(*centre(marker))
        tips.add((page.text_content(".tip"), marker.evaluate("e => getComputedStyle(e).fill")))
        assert centre(page.locator(".ring")) == pytest.approx(centre(marker), abs=1)
    colours = {"a": "rgb(0, 114, 178)", "<b>": "rgb(213, 94, 0)"}
    assert {tip for tip, _ in tips} == {f"{name}\nkind: {kind}" for name, kind, *_ in ROWS[1:]}
    assert len({(tip.rpartition(" ")[2], fill) for tip, fill in tips}) == 2
    assert {fill for _, fill in tips} == set(colours.values())


def test_a_point_is_found_by_name(visit):
    page = visit()
    page.fill("#fig-map input", "emil")
    assert page.text_content(".tip") == "Émile\nkind: a"
    assert page.text_content("#fig-map [role=status]") == "1 found"
    page.fill("#fig-map input", "nobody")
    page.wait_for_selector("text=None found")
    assert page.locator(".ring").count() == 0


def test_a_table_sorts_by_number_and_goes_back(visit):
    page, orders = visit(), []
    for _ in range(3):
        page.click("#tbl-data th >> text=length")
        orders.append(page.locator("#tbl-data tbody td:nth-child(3)").all_text_contents())
    assert orders == [["-2", "1", "9", "10"], ["10", "9", "1", "-2"], ["1", "10", "-2", "9"]]


def test_solutions_fold(visit):
    page = visit()
    page.click("text=Hide solutions")
    assert not page.is_visible("text=Because.")
    page.click("summary")
    assert page.is_visible("text=Because.")


def test_tabs_follow_clicks_keys_and_references(visit):
    page = visit()
    assert not page.is_visible("#tbl-hidden")
    page.click("a[href='#tbl-hidden']")
    assert page.is_visible("#tbl-hidden")
    page.press("[role=tab][aria-selected=true]", "ArrowRight")
    assert page.is_visible("#fig-solved")
    page.click("[role=tab] >> text=Numbers")
    assert not page.is_visible("#fig-solved")


def test_a_figure_and_its_numbers_download(visit):
    page, files = visit(), {}
    for selector in ("#tbl-data >> text=CSV", "#fig-map >> text=CSV", "#fig-map >> text=SVG"):
        with page.expect_download() as started:
            page.click(selector)
        files[started.value.suggested_filename] = Path(started.value.path()).read_text("utf-8-sig")
    header, *rows = csv.reader(files["tbl-data.csv"].splitlines())
    assert header == ROWS[0]
    assert [(row[0], float(row[2])) for row in rows] == [
        ("Émile", 1),
        (HOSTILE, 10),
        ("'=1+1", -2),
        ("Zoe", 9),
    ]
    assert files["fig-map.csv"].startswith("name,PC1,PC2")
    texts = list(ElementTree.fromstring(files["fig-map.svg"]).itertext())
    assert "<b>" in texts
    assert "@font-face" in texts[-1]


def test_the_page_is_complete_without_a_script(visit):
    page = visit(java_script_enabled=False)
    for selector in ("#tbl-hidden", "#fig-solved svg", "text=Because.", "text=A note."):
        assert page.is_visible(selector)
    assert page.locator("button, input").count() == 0


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_the_page_is_accessible_and_fits(visit, scheme, width):
    from axe_playwright_python.sync_playwright import Axe

    page = visit(color_scheme=scheme, viewport={"width": width, "height": 800})
    found = Axe().run(page).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"][:200]) for each in found] == []
    assert page.evaluate("document.documentElement.scrollWidth") == width


@pytest.mark.parametrize("colour", ["black", "blue", "darkblue", "red"])
def test_a_coloured_formula_stands_out_from_a_dark_page(browser, build, colour):
    built = build(rf"report: [text: '$\color{{{colour}}}\rule{{2em}}{{2em}}$']")
    with browser.new_page(color_scheme="dark") as page:
        page.goto(built.stem.with_suffix(".html").as_uri())
        shot = Image.open(io.BytesIO(page.locator("svg.math").screenshot()))
    middle = shot.width // 2, shot.height // 2
    assert shot.convert("L").getpixel(middle) > 110
    _, saturation, _ = shot.convert("HSV").getpixel(middle)
    assert (saturation > 40) == (colour != "black")


def test_a_template_cannot_add_a_script(browser, build, folder):
    (folder / "main.html.j2").write_text(
        "{% extends theme %}{% block footer %}<script>document.title = 'ran'</script>{% endblock %}"
    )
    page = browser.new_page()
    page.goto(build("templates: .").stem.with_suffix(".html").as_uri())
    assert page.title() == "Report"
