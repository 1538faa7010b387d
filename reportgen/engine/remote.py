"""Runs the functions of blocks on a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from reportgen._support.version import __version__
from reportgen.errors import ReportError

_PATIENCE_SECONDS = 10


def _installed_version() -> str:
    return __version__


@contextmanager
def scheduler(address: str | None) -> Iterator[None]:
    """Inside this, passes over the data run on the workers of the Dask scheduler at `address`.

    They read their own rows, so they must see the data under the same path. None changes nothing.
    """
    if address is None:
        yield
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise ReportError(
            "a scheduler needs Dask. Install reportgen with its `dask` extra."
        ) from None
    from reportgen._support import parallel

    try:
        client = Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise ReportError(f"no Dask scheduler answers at {address}. Check the address.") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE_SECONDS)
            versions = set(client.run(_installed_version).values())
        except TimeoutError:
            raise ReportError(f"the scheduler at {address} has no workers. Start some.") from None
        except ImportError:
            versions = set()
        if versions != {__version__}:
            raise ReportError(f"every worker needs reportgen {__version__}. Install it there.")
        # Two blocks for each thread: one is worked on while the other's result travels.
        width = 2 * sum(client.nthreads().values())
        try:
            with parallel.using(client.get_executor(pure=False), width):
                yield
        except KilledWorker:
            raise ReportError("workers keep dying on one block. Give them more memory.") from None
