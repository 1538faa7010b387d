"""What a comparison finds, and the words for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reportgen._support import formatting
from reportgen.errors import listing


@dataclass(frozen=True)
class Finding:
    """One that is not `real` is only told, and does not make the builds differ."""

    text: str
    real: bool = True
    table: str = ""


def change(old: object, new: object) -> str:
    """`1.234 → 1.236`, with as many digits as it takes to show the difference."""
    if not (isinstance(old, float) and isinstance(new, float)):
        return f"{formatting.cell(old)} → {formatting.cell(new)}"
    for digits in range(4, 11):
        texts = [formatting.significant(value, digits) for value in (old, new)]
        if texts[0] != texts[1]:
            break
    return " → ".join(texts)


def membership(what: str, old: Sequence[str], new: Sequence[str]) -> Iterator[Finding]:
    for verb, these, those in (("loses", old, set(new)), ("gains", new, set(old))):
        if names := [name for name in these if name not in those]:
            yield Finding(f"{verb} {formatting.counted(len(names), what)}: {listing(names, 5)}")
