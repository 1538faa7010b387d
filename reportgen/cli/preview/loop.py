"""Builds, publishes, waits for a change, and starts again."""

import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from reportgen import registry
from reportgen.api import Report
from reportgen.building import stamps
from reportgen.building.jobs import BuildError
from reportgen.cli.preview import watch
from reportgen.cli.preview.server import Server
from reportgen.errors import Problem, ReportError


def preview(
    server: Server,
    build: Callable[[Path], Report],
    sources: Sequence[Path],
    tell: Callable[[Report | None, list[str]], None],
    for_students: bool,
) -> NoReturn:
    """`build` writes HTML into a folder. `tell` hears of each report, or else of its problems.

    With `for_students`, the browser gets nothing that could hold a solution.
    """
    serving = threading.Thread(target=server.serve_forever, daemon=True)
    inputs: Sequence[Path] = ()
    before = watch.snapshot(sources)
    may_stay = True
    while True:
        started, report = time.time_ns(), None
        editions: dict[str, bytes] | None = None if may_stay else {}
        problems: Sequence[Problem] = ()
        try:
            with tempfile.TemporaryDirectory(prefix="reportgen-") as folder:
                report = build(Path(folder))
                editions, inputs = _editions(report), report.inputs
                # A page with no exercises may hold the answers that are now being moved into one.
                may_stay = not for_students or _is_for_students(report)
        except ReportError as error:
            report, problems = None, error.problems
            known = error.inputs if isinstance(error, BuildError) else error.blamed_files()
            inputs = list(dict.fromkeys([*inputs, *known]))
        except Exception:
            # Most likely in a plugin, whose author is about to correct it.
            report, problems = None, [Problem(traceback.format_exc())]
        shown = map(_without_words, problems) if for_students else problems
        server.publish(editions, list(dict.fromkeys(map(str, shown))))
        # Not before: the first build draws every figure, and forks only if there is no thread.
        if serving.ident is None:
            serving.start()
        tell(report, list(map(str, problems)))
        watched = [*watch.mentioned(sources), *inputs, *registry.plugin_files()]
        watched += registry.unnamed_plugin_files()
        before = watch.wait_for_change(watch.since(watched, before, started))


def _without_words(problem: Problem) -> Problem:
    """Any message may quote the spec."""
    return Problem("the terminal says what is wrong.", problem.where)


def _is_for_students(report: Report) -> bool:
    stamp = stamps.of_page(report.files[0])
    return stamp is not None and stamp.edition == "student"


def _editions(report: Report) -> dict[str, bytes]:
    pages = [file for file in report.files if file.suffix == ".html"]
    pages.sort(key=lambda file: len(file.name))
    names = ["student", "solutions"] if len(pages) > 1 else ["report"]
    return {name: page.read_bytes() for name, page in zip(names, pages, strict=True)}
