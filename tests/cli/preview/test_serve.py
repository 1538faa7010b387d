"""`reportgen serve` as its own process, read over HTTP and in Chromium."""

import http.client
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import reportgen
from reportgen.cli.preview import watch

FILLER = "\n\n".join(f"Paragraph {number}." for number in range(80))
SPEC = """\
data: penguins.csv
steps: [{missing: drop}]
report:
  - text: First words on {{ data.values.shape[0] }} birds.
  - exercise: {question: Why?, solution: Because of the bills.}
  - include: notes.md
"""
IMPORTING = """
from lib.words import WORD
from reportgen.document import Prose
from reportgen.kinds import Block

class Word(Block):
    kind = "word"
    needs = "dataset"

    def show(self, source, context):
        return [Prose(f"{WORD} of {len(context.result('data').individuals)}")]
"""


class Preview:
    def __init__(self, *arguments):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "reportgen", "serve", "spec.yaml", "--port", "0", *arguments],
            env=os.environ | {"PYTHONPATH": str(Path(reportgen.__file__).parents[1])},
            stdout=subprocess.PIPE,
            text=True,
        )
        found = re.search(r"http://127\.0\.0\.1:(\d+)/", self.process.stdout.readline())
        self.address, self.port = found[0], int(found[1])

    def get(self, path, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request("GET", path, headers=headers | {"Connection": "close"})
        return connection.getresponse()

    def problems(self):
        with self.get("/events") as events:
            line = next(line for line in events if line.startswith(b"data: "))
        return "\n".join(json.loads(line[6:])["problems"])

    def shows(self, text, page="/student.html"):
        until(lambda: text in self.get(page).read().decode() and not self.problems())


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def save_by_rename(name, text):
    Path(f"{name}~").write_text(text)
    Path(f"{name}~").replace(name)


@pytest.fixture
def start(folder):
    (folder / "spec.yaml").write_text(SPEC)
    (folder / "notes.md").write_text(FILLER)
    started = []
    yield lambda *arguments: started.append(Preview(*arguments)) or started[-1]
    for preview in started:
        preview.process.kill()
        preview.process.communicate()


def test_it_follows_every_kind_of_file(start, folder):
    preview = start()
    preview.shows("First words on 344 birds.")
    for word in ("Second", "Third"):
        save_by_rename("spec.yaml", SPEC.replace("First", word))
        preview.shows(f"{word} words")

    notes = folder / "notes.md"
    before = notes.stat()
    notes.write_text(FILLER.replace("Paragraph", "Pqrstuvwx"))
    os.utime(notes, ns=(before.st_atime_ns, before.st_mtime_ns))
    preview.shows("Pqrstuvwx 79.")

    lines = (folder / "penguins.csv").read_text().splitlines(keepends=True)
    save_by_rename("penguins.csv", "".join(lines[:301]))
    preview.shows("on 300 birds.")

    (folder / "look").mkdir()
    theme = '{%% extends "report.html.j2" %%}{%% block footer %%}%s{%% endblock %%}'
    save_by_rename("spec.yaml", SPEC + "templates: look\n")
    for footer in ("Our footer", "New footer"):
        (folder / "look" / "main.html.j2").write_text(theme % footer)
        preview.shows(footer)
    shutil.rmtree(folder / "look")

    preview.process.send_signal(signal.SIGINT)
    assert preview.process.wait(30) == 0
    assert {file.name for file in folder.iterdir()} == {"notes.md", "penguins.csv", "spec.yaml"}


def test_it_recovers_from_a_bad_start_and_from_files_that_are_not_there_yet(start, folder):
    (folder / "spec.yaml").write_text(SPEC.replace("notes.md", "parts/one.yaml"))
    preview = start()
    assert "cannot read parts/one.yaml" in preview.problems()
    (folder / "parts").mkdir()
    (folder / "parts" / "one.yaml").write_text("- include: two.md")
    until(lambda: "cannot read parts/two.md" in preview.problems())
    (folder / "parts" / "two.md").write_text("At last.")
    preview.shows("At last.")


def test_it_outlives_a_plugin_that_crashes(start, folder):
    code = """
from reportgen.document import Prose
from reportgen.kinds import Block

class Ratio(Block):
    kind = "ratio"

    def show(self, source, context):
        return [Prose(f"The ratio is {1 / 0}.")]
"""
    (folder / "extra.py").write_text(code)
    (folder / "spec.yaml").write_text(SPEC + "  - ratio\n")
    preview = start("--plugin", "extra.py")
    assert "ZeroDivisionError" in preview.problems()
    for divisor, ratio in (("2", "0.5"), ("4", "0.25")):
        (folder / "extra.py").write_text(code.replace("0", divisor))
        preview.shows(f"The ratio is {ratio}.")


def test_it_serves_only_the_chosen_report_and_only_under_its_own_name(start):
    preview = start("--edition", "student")
    preview.shows("First words", "/report.html")
    assert "Because of the bills" not in preview.get("/report.html").read().decode()
    assert preview.get("/", Host=f"localhost:{preview.port}").status == 200
    for path in ("/", "/report.html", "/events"):
        assert preview.get(path, Host=f"localhost.example.org:{preview.port}").status == 403
    for path in ("/solutions.html", "/spec.yaml", "/penguins.csv", "/../spec.yaml"):
        assert preview.get(path).status == 404


@pytest.mark.parametrize("slip", [r"$\bills$", "[bills]", "{{ data.bills }}"])
def test_students_see_only_where_an_error_is(start, slip):
    preview = start("--edition", "student")
    preview.shows("First words", "/report.html")
    solution = slip if slip[0] == "[" else json.dumps(slip)
    save_by_rename("spec.yaml", SPEC.replace("Because of the bills.", solution))
    until(preview.problems)
    assert preview.problems() == "spec.yaml:5: the terminal says what is wrong."
    assert b"First words" in preview.get("/report.html").read()


def test_students_lose_a_page_with_no_exercises_once_the_spec_breaks(start):
    save_by_rename("spec.yaml", "report: [text: Because of the bills.]")
    preview = start("--edition", "student")
    preview.shows("Because of the bills", "/report.html")
    save_by_rename("spec.yaml", SPEC + "  - absent")
    until(preview.problems)
    assert preview.get("/report.html").status == 404


def test_it_follows_a_module_that_a_plugin_imports(start, folder):
    (folder / "extra.py").write_text(IMPORTING)
    (folder / "lib").mkdir()
    (folder / "lib" / "words.py").write_text("WORD = ")
    (folder / "spec.yaml").write_text(SPEC + "  - word\n")
    preview = start("--plugin", "extra.py")
    assert "SyntaxError" in preview.problems()
    for word in ("Alpha", "Gamma", "Delta"):
        (folder / "lib" / "words.py").write_text(f"WORD = '{word}'")
        preview.shows(f"{word} of 344")


def test_bad_usage_gets_a_message(cli):
    assert "there is no file no.yaml" in cli("serve", "no.yaml").stderr
    assert "no edition 'pupil'" in cli("serve", "penguins.csv", "--edition", "pupil").stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "penguins.csv", "--port", taken.getsockname()[1])
    assert result.exit_code == 2
    assert "Choose another --port" in result.stderr


def test_a_file_that_changes_during_its_first_build_is_stale(folder):
    old, new = folder / "penguins.csv", folder / "new.md"
    started = old.stat().st_ctime_ns + 50_000_000
    until(lambda: time.time_ns() > started)
    new.touch()
    known, now = watch.since([old, new], {}, started), watch.snapshot([old, new])
    assert (known[old] == now[old], known[new] == now[new]) == (True, False)


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium")
    with sync_playwright() as driver:
        sandbox = os.geteuid() != 0
        yield driver.chromium.launch(executable_path=chromium, chromium_sandbox=sandbox).new_page()


def test_the_browser_follows_and_keeps_its_place(start, page):
    expect.set_options(timeout=30_000)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    preview = start()
    page.goto(preview.address)
    report, problems = page.frame_locator("#report").locator("body"), page.locator("#problems")
    expect(report).to_contain_text("First words")
    expect(report).not_to_contain_text("Because of the bills")

    page.get_by_label("Edition").select_option("solutions")
    expect(report).to_contain_text("Because of the bills")
    report.evaluate("() => scrollTo({top: 900, behavior: 'instant'})")

    # Prose is changed in place, and gives the same text as a page that is loaded afresh.
    report.evaluate("() => { window.same = true }")
    save_by_rename("notes.md", FILLER.replace("Paragraph 70.", "One.\n\n- two\n\n**Three**"))
    expect(report).to_contain_text("Three")
    save_by_rename("spec.yaml", SPEC.replace("First", "Second"))
    expect(report).to_contain_text("Second words")
    assert report.evaluate("() => [scrollY, window.same]") == [900, True]
    fresh = page.context.browser.new_page()
    fresh.goto(preview.address + "solutions.html")
    assert report.text_content() == fresh.text_content("body")

    save_by_rename("spec.yaml", SPEC + "  - <b>scre\n")
    expect(problems).to_contain_text("spec.yaml:7: there is no block '<b>scre'.")
    expect(problems).to_be_visible()
    expect(report).to_contain_text("Second words")

    save_by_rename("spec.yaml", SPEC.replace("First", "Third") + "  - table: data.summary\n")
    expect(report).to_contain_text("Third words")
    expect(problems).to_be_hidden()
    expect(report).to_contain_text("Because of the bills")
    assert report.evaluate("() => [scrollY, window.same]") == [900, None]

    preview.process.terminate()
    expect(page.get_by_text("The preview has stopped")).to_be_visible()
    assert errors == []


def test_the_browser_drops_the_solutions_of_an_earlier_server(start, page):
    expect.set_options(timeout=30_000)
    earlier = start()
    page.goto(earlier.address + "#solutions")
    expect(page.frame_locator("#report").locator("body")).to_contain_text("Because of the bills")
    earlier.process.kill()
    earlier.process.wait()
    save_by_rename("spec.yaml", SPEC + "  - absent")
    start("--edition", "student", "--port", str(earlier.port))
    expect(page.locator("#problems")).to_be_visible()
    expect(page.locator("iframe")).to_have_count(0, timeout=3000)
    save_by_rename("spec.yaml", SPEC)
    expect(page.frame_locator("#report").locator("body")).to_contain_text("First words")
