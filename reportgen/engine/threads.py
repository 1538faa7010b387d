"""Holds BLAS to one thread, since the last digits of a product depend on how it is split."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

_VARIABLES = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_PROCESSORS = os.cpu_count() or 1

# Thread limits, and matplotlib's settings, belong to the whole process: one build at a time.
_turn = threading.RLock()


@lru_cache(maxsize=1)
def _libraries(modules_loaded: int) -> list[Any]:
    """The search visits every shared library, so it is repeated only after an import."""
    from threadpoolctl import ThreadpoolController

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


def _set_threads(wanted: dict[str, int], otherwise: int) -> dict[str, int]:
    """Set each library that is loaded, and give what they had."""
    if "numpy" not in sys.modules:
        return {}
    libraries = _libraries(len(sys.modules))
    before = {library.filepath: library.num_threads for library in libraries}
    for library in libraries:
        library.set_num_threads(wanted.get(library.filepath, otherwise))
    return before


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Libraries that load meanwhile read the variables. Afterwards all are as the user had them."""
    with _turn:
        variables = {name: os.environ.get(name) for name in _VARIABLES}
        os.environ.update(dict.fromkeys(_VARIABLES, "1"))
        before = _set_threads({}, 1)
        try:
            yield
        finally:
            for name, value in variables.items():
                if value is None:
                    del os.environ[name]
                else:
                    os.environ[name] = value
            asked = [*variables.values(), os.environ.get("OMP_NUM_THREADS")]
            counts = [int(count) for count in asked if count and count.isdecimal()]
            if (usual := [*counts, _PROCESSORS][0]) > 1 or before:
                _set_threads(before, usual)
