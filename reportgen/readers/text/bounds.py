"""The options `skip`, `begin` and `end`, which say between which lines the table lies."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, repeat

from reportgen._support.formatting import counted
from reportgen._support.messages import say
from reportgen.errors import ReportError
from reportgen.readers.log import ReadLog
from reportgen.readers.options import ReadOptions


@dataclass(frozen=True)
class Bounds:
    """The table starts after `above` lines, and ends on line `last` if not with the file."""

    above: int = 0
    last: int | None = None

    def within(self, lines: Iterable[str]) -> Iterator[str]:
        """The lines above are emptied, not removed, so that the others keep their numbers."""
        return chain(repeat("\n", self.above), islice(lines, self.above, self.last))


def find_bounds(lines: Iterable[str], options: ReadOptions, unit: str, log: ReadLog) -> Bounds:
    """`skip` counts from `begin`, if there are both."""
    numbered: Iterator[tuple[int, str]] = enumerate(lines, 1)
    above = _marked(numbered, options.begin, "begin", unit, log) if options.begin else 0
    if options.skip:
        skipped = len(list(islice(numbered, options.skip)))
        if not (following := list(islice(numbered, 1))):
            message = f"{log.name} has only {counted(above + skipped, unit)}. Skip fewer."
            raise ReportError(message, option="skip")
        above, numbered = above + skipped, chain(following, numbered)
    if above:
        log.add("skipped", say("read-lines-above", unit=unit, count=above))
    if not options.end:
        return Bounds(above)
    end = _marked(numbered, options.end, "end", unit, log)
    count = 1 + sum(bool(line.strip()) for _, line in numbered)
    log.add("skipped", say("read-lines-below", unit=unit, count=count, first=end))
    return Bounds(above, end - 1)


def _marked(
    lines: Iterator[tuple[int, str]], marker: str, option: str, unit: str, log: ReadLog
) -> int:
    for number, line in lines:
        if line.lstrip(' \t"').startswith(marker):
            return number
    where = " below the start of its table" if option == "end" else ""
    raise ReportError(
        f"{log.name} has no {unit} that starts with '{marker}'{where}. Check the spelling, and "
        "that the file is whole.",
        option=option,
    )
