"""Runs plain functions in other processes."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from operator import call
from typing import Self, TypeVar

T = TypeVar("T")


def _cores() -> int:
    """Forking is safe only on Linux, and only while no other thread could hold a lock."""
    if sys.platform != "linux" or multiprocessing.current_process().daemon:
        return 1
    return len(os.sched_getaffinity(0)) if threading.active_count() == 1 else 1


def _pool(size: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(size, multiprocessing.get_context("fork"), _serve_parent)


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _spread(jobs: Sequence[Callable[[], T]], cores: int) -> list[T]:
    if (size := min(cores, len(jobs), 8)) < 2:
        return [job() for job in jobs]
    with _pool(size) as pool:
        return list(pool.map(call, jobs))


class Workers:
    """One process loads libraries while the steps compute, then forks as many as the jobs need.

    So the libraries are loaded once, and not by the main process at all.
    """

    def __init__(self) -> None:
        self._cores = _cores()
        self._leader = _pool(1) if self._cores > 1 else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._leader:
            self._leader.shutdown(cancel_futures=True)

    def prepare(self, load: Callable[[], None]) -> None:
        if self._leader:
            self._leader.submit(load)

    def start(self, jobs: Sequence[Callable[[], T]]) -> Callable[[], list[T]]:
        """Start the jobs, and give a function that waits for their results."""
        if self._leader is None or not jobs:
            return partial(_spread, jobs, 1)
        return self._leader.submit(_spread, jobs, self._cores).result
