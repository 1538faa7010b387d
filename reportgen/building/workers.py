"""Runs plain functions in other processes."""

from __future__ import annotations

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Self, TypeVar

from reportgen._support import parallel
from reportgen.errors import ReportError

T = TypeVar("T")

_DIED = "a worker process was killed, most likely for lack of memory. Try again with `--jobs 1`."


def usable_cores(wanted: int | None = None) -> int:
    """Forking is safe only on Linux, and only while no other thread could hold a lock."""
    # Pango runs threads that Python does not count, and a fork beside them can hang.
    if "weasyprint" in sys.modules:
        return 1
    processes = sys.modules.get("multiprocessing")
    if sys.platform != "linux" or (processes and processes.current_process().daemon):
        return 1
    if threading.active_count() > 1:
        return 1
    return wanted or parallel.cores()


class _Child:
    """A forked process that calls `load` once, and then answers each request with `serve`."""

    def __init__(self, serve: Callable[[Any], Any], load: Callable[[], None] | None = None) -> None:
        from multiprocessing import get_context

        context = get_context("fork")
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=_answer, args=(theirs, serve, load))
        self._process.start()
        theirs.close()

    def ask(self, request: object) -> None:
        # If it has died, `answer` says so.
        with suppress(OSError):
            self.pipe.send(request)

    def answer(self) -> Any:
        """What `serve` gave, or the exception that it raised."""
        try:
            return self.pipe.recv()
        except (EOFError, OSError):
            return ReportError(_DIED)

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self._process.close()


def _answer(pipe: Any, serve: Callable[[Any], Any], load: Callable[[], None] | None) -> None:
    """Leaves Ctrl-C to the parent, and never outlives it."""
    import multiprocessing
    import traceback

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
    # What cannot load fails again in the job that needs it, which is where that is reported.
    with suppress(Exception):
        if load:
            load()
    with suppress(EOFError, OSError):
        while True:
            request = pipe.recv()
            try:
                answer = serve(request)
            except Exception as error:
                error.add_note(traceback.format_exc())
                answer = error
            pipe.send(answer)


def as_finished(
    jobs: Sequence[Callable[[], T]], cores: int
) -> Generator[tuple[int, T | Exception]]:
    """Each job's position and result. One that fails, or is killed, does not stop the others."""
    if (size := min(cores, len(jobs))) < 2:
        yield from enumerate(job() for job in jobs)
        return
    from multiprocessing.connection import wait

    waiting = list(reversed(range(len(jobs))))
    busy: dict[Any, tuple[_Child, int]] = {}

    def employ(child: _Child | None) -> None:
        child = child or _Child(lambda position: jobs[position]())
        busy[child.pipe] = child, waiting[-1]
        child.ask(waiting.pop())

    try:
        for _ in range(size):
            employ(None)
        while busy:
            for pipe in wait(list(busy)):
                child, position = busy[pipe]
                answer = child.answer()
                del busy[pipe]
                if retired := isinstance(answer, Exception) or not waiting:
                    child.stop()
                if waiting:
                    employ(None if retired else child)
                yield position, answer
    finally:
        for child, _ in busy.values():
            child.stop()


def _spread(jobs: Sequence[Callable[[], T]], cores: int) -> list[T]:
    answers = dict(as_finished(jobs, cores))
    return [_result(answers[position]) for position in range(len(jobs))]


def _result(answer: T | Exception) -> T:
    if isinstance(answer, Exception):
        raise answer
    return answer


class Workers:
    """One process calls `load` while the steps compute, then forks as many as the jobs need.

    So the libraries are loaded once, and not by the main process at all.
    """

    def __init__(self, load: Callable[[], None], cores: int) -> None:
        self._load, self._cores = load, cores
        self._leader: _Child | None = None
        self._finish: Callable[[], object] = lambda: None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._cores = 1
        if self._leader:
            self._leader.stop()
            self._finish()
            self._leader = None

    def prepare(self) -> None:
        if self._leader is None and self._cores > 1:
            self._leader = _Child(lambda jobs: _spread(pickle.loads(jobs), self._cores), self._load)

    def start(self, jobs: Sequence[Callable[[], T]]) -> Callable[[], list[T]]:
        """Start the jobs, and give a function that waits for their results."""
        if self._cores < 2 or not jobs:
            return partial(_spread, jobs, 1)
        try:
            request = pickle.dumps(jobs)
        except (pickle.PicklingError, AttributeError, TypeError):  # Such as a plugin's lambda.
            return partial(_spread, jobs, 1)
        self.prepare()
        self._finish()
        leader, answers = self._leader, []
        assert leader is not None

        def converse() -> None:
            leader.ask(request)
            answers.append(leader.answer())

        # In a thread, because the leader reads nothing until it has loaded.
        thread = threading.Thread(target=converse, daemon=True)
        thread.start()
        self._finish = thread.join

        def results() -> list[T]:
            thread.join()
            return _result(answers[0])  # type: ignore[no-any-return]

        return results
