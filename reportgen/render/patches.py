"""Changes a library for the length of one job, and only for the thread that does the job."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

_ABSENT = object()
# Two jobs at once would each take the other's patches for the originals.
_turn = threading.RLock()


@dataclass(frozen=True)
class Patch:
    """`wrapper` is called in place of `owner.name`, with the original as its first argument."""

    owner: Any
    name: str
    wrapper: Callable[..., Any]


@contextmanager
def applied(*patches: Patch) -> Iterator[None]:
    with _turn, ExitStack() as stack:
        for patch in patches:
            stack.enter_context(_in_this_thread(patch))
        yield


@contextmanager
def _in_this_thread(patch: Patch) -> Iterator[None]:
    original, thread = getattr(patch.owner, patch.name), threading.get_ident()
    own = vars(patch.owner).get(patch.name, _ABSENT)

    def chosen(*arguments: object, **named: object) -> Any:
        if threading.get_ident() == thread:
            return patch.wrapper(original, *arguments, **named)
        return original(*arguments, **named)

    setattr(patch.owner, patch.name, chosen)
    try:
        yield
    finally:
        if own is _ABSENT:
            delattr(patch.owner, patch.name)
        else:
            setattr(patch.owner, patch.name, own)
