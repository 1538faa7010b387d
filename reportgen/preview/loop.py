"""Builds, publishes, waits for a change, and starts again."""

import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from reportgen.api import Report
from reportgen.building.jobs import BuildError
from reportgen.errors import ReportError
from reportgen.preview import watch
from reportgen.preview.server import Server


def preview(
    server: Server,
    build: Callable[[Path], Report],
    sources: Sequence[Path],
    tell: Callable[[Report | None, list[str]], None],
) -> NoReturn:
    """`build` writes HTML into a folder. `tell` hears of each report, or else of its problems."""
    serving = threading.Thread(target=server.serve_forever, daemon=True)
    inputs: Sequence[Path] = ()
    before = watch.snapshot(sources)
    while True:
        started, report, editions, problems = time.time_ns(), None, None, []
        try:
            with tempfile.TemporaryDirectory(prefix="reportgen-") as folder:
                report = build(Path(folder))
                editions, inputs = _editions(report), report.inputs
        except ReportError as error:
            report, problems = None, [str(problem) for problem in error.problems]
            if isinstance(error, BuildError):
                inputs = list(dict.fromkeys([*inputs, *error.inputs]))
        except Exception:
            # Most likely in a plugin, whose author is about to correct it.
            report, problems = None, [traceback.format_exc()]
        server.publish(editions, problems)
        # Not before: the first build draws every figure, and forks only if there is no thread.
        if serving.ident is None:
            serving.start()
        tell(report, problems)
        known = watch.since([*watch.mentioned(sources), *inputs], before, started)
        before = watch.wait_for_change(known)


def _editions(report: Report) -> dict[str, bytes]:
    pages = [file for file in report.files if file.suffix == ".html"]
    pages.sort(key=lambda file: len(file.name))
    names = ["student", "solutions"] if len(pages) > 1 else ["report"]
    return {name: page.read_bytes() for name, page in zip(names, pages, strict=True)}
