"""Whatever stops a build, the last good report stays."""

import os
import signal
import time
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

import reportgen
from reportgen.building.workers import Workers, as_finished
from reportgen.errors import ReportError

KILL_AT_SECOND_WRITE = """
import os, pathlib
write, written = pathlib.Path.write_bytes, []
def dying(path, content):
    written.append(write(path, content[: len(content) // (1 + len(written))]))
    if len(written) == 2:
        os.kill(os.getpid(), 9)
pathlib.Path.write_bytes = dying
"""
STALLS = """
import os, pathlib, time
from functools import partial
from reportgen.blocks.base import Captioned

def draw(figure):
    pathlib.Path("draft").write_text(str(os.getpid()))
    pathlib.Path("draft").rename("worker")
    time.sleep(120)

class Stall(Captioned):
    kind = "stall"

    def show(self, source, context):
        return [self.figure(partial(draw), "Never.", "Never.", height=40)]
"""
ARGUMENTS = ["build", "spec.yaml", "-o", "out", "--format", "html"]


@pytest.fixture
def good(write_spec, build):
    """A report in `out`, whose spec has been edited since."""
    write_spec()
    files = build()
    write_spec(("Penguins", "Edited"))
    return files


def test_a_build_killed_while_writing(good, command, contents, build):
    command(*ARGUMENTS, first=KILL_AT_SECOND_WRITE, status=-signal.SIGKILL)
    assert {name: text for name, text in contents("out").items() if name[0] != "."} == good
    drafts = list(Path("out").glob(".*"))
    assert len(drafts) == 2
    for draft in drafts:
        os.utime(draft, (0, 0))
    assert build() == contents("out")


def until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("it never happened")


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


@pytest.mark.skipif(not Path("/proc").is_dir(), reason="workers are forked on Linux only")
def test_a_build_killed_while_drawing_leaves_no_worker(good, write_spec, launch, contents):
    Path("stall.py").write_text(STALLS)
    write_spec(blocks=["stall"])
    with launch(*ARGUMENTS, "--plugin", "stall.py", "-j", "2") as process:
        try:
            until(Path("worker").exists)
        finally:
            process.kill()
    worker = int(Path("worker").read_text())
    assert worker != process.pid
    until(partial(is_gone, worker))
    assert contents("out") == good


def test_a_disk_that_fills(good, command, contents):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))"
    assert "cannot write out/spec.html" in command(*ARGUMENTS, first=limit, status=2)
    assert contents("out") == good


def test_a_failed_build_names_its_inputs(good, write_spec, contents, build):
    Path("intro.md").write_text("{{ pca.variance.percent.PC9 }}")
    write_spec(blocks=["include: intro.md"])
    with pytest.raises(ReportError, match="PC9") as failure:
        build()
    assert set(map(str, failure.value.inputs)) == {"spec.yaml", "intro.md", "penguins.csv"}
    assert contents("out") == good


def test_without_pango_nothing_is_computed_or_written(write_spec, command, folder):
    no_library = (
        "import cffi, ctypes, reportgen.engine.run as run\n"
        "def absent(*given, **named): raise OSError('no such library')\n"
        "ctypes.CDLL = cffi.FFI.dlopen = absent\n"
        "run.Run.perform = None"
    )
    said = command("build", write_spec(), "-o", "out", first=no_library, status=2)
    assert said.startswith("a PDF needs the Pango library")
    assert not (folder / "out").exists()


@pytest.mark.parametrize("how", ["included", "linked", "junit", "depfile"])
def test_an_input_is_never_overwritten(write_spec, cli, how):
    Path("notes.md").write_text("Mine.")
    if how in ("included", "linked"):
        (Path("notes.md").rename if how == "included" else partial(os.link, "notes.md"))(
            "spec.html"
        )
    name = "spec.html" if how == "included" else "notes.md"
    write_spec(blocks=[f"include: {name}"])
    extra = [f"--{how}", name] if how in ("junit", "depfile") else []
    outcome = cli("build", "spec.yaml", "--format", "html", "-j", "1", *extra)
    assert outcome.exit_code == 2
    assert "is an input, and would be overwritten" in outcome.stderr
    assert Path(name).read_text() == "Mine."


@pytest.mark.parametrize("other", ["b/spec.yaml", "SPEC.yaml", "spec-solutions.yaml", "spec.csv"])
def test_two_inputs_never_write_one_file(write_spec, cli, other):
    outcome = cli("build", write_spec(), other, "-o", "out", "--format", "html")
    assert outcome.exit_code == 2
    assert f"spec.yaml and {other} could both write" in outcome.stderr
    assert not Path("out").exists()


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def test_a_killed_worker_costs_only_its_job():
    answers = dict(as_finished([die, die, partial(int, "x"), *[partial(abs, -1)] * 3], 2))
    assert [type(answers[at]) for at in range(6)] == [ReportError] * 2 + [ValueError] + [int] * 3
    with Workers(dict, 2) as workers, pytest.raises(reportgen.ReportError, match="was killed"):
        workers.start([die])()


def test_a_pdf_builds_where_pango_has_another_name(cli, folder, monkeypatch):
    def absent(name):
        raise OSError(name)

    monkeypatch.setattr("reportgen.building.single.ctypes", SimpleNamespace(CDLL=absent))
    (folder / "plain.yaml").write_text("report: [text: Words.]")
    assert cli("build", "plain.yaml", "--format", "pdf").exit_code == 0
    assert (folder / "plain.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_build_leaves_no_temporary_file(write_spec, command, folder, jobs):
    (temporary := folder / "temporary").mkdir()
    command("build", write_spec(), "--jobs", jobs, env={"TMPDIR": str(temporary)})
    assert (folder / "spec.pdf").exists()
    assert not list(temporary.iterdir())


def test_a_process_that_has_printed_never_forks(write_spec, command):
    """Pango's threads could hold a lock at that moment, and the child would hang."""
    first = (
        "import os, weasyprint\n"
        "weasyprint.HTML(string='<p>Text').write_pdf()\n"
        "os.fork = lambda: os._exit(9)"
    )
    command("build", write_spec(), "--jobs", 2, first=first)
