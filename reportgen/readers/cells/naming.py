"""The names of columns in options: `rename`, and patterns such as `LFQ intensity *`."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from reportgen._support.messages import say
from reportgen.errors import ReportError, unknown
from reportgen.readers.cells.frame import Frame
from reportgen.readers.log import ReadLog
from reportgen.readers.options import ReadOptions, fits

# A pattern in an earlier one takes a column first, so that it can make an exception to a later.
_LISTS = ("dates", "categorical", "annotations", "variables")
# Only whole words are stripped: `Q*` leaves `Q1` as it is.
_WORDS_BEFORE, _WORDS_AFTER = re.compile(r"[^*]*[\W_](?=\*)"), re.compile(r"(?<=\*)[\W_][^*]*$")


@dataclass
class Renaming:
    """The option `rename`. Columns arrive in stages, so it remembers which names it has met."""

    new_names: Mapping[str, str]
    met: set[str] = field(default_factory=set)

    @property
    def waiting(self) -> dict[str, str]:
        return {old: new for old, new in self.new_names.items() if old not in self.met}

    def apply(self, names: Sequence[str], source: str, again: bool = False) -> list[str]:
        """`again` is for another file, which may have the names that the first one had."""
        wanted = self.new_names if again else self.waiting
        renamed = [wanted.get(name, name) for name in names]
        counts = Counter(renamed if wanted else ())
        for old in filter(wanted.__contains__, names):
            if counts[wanted[old]] > 1:
                message = f"{source} would have two columns named '{wanted[old]}'."
                raise ReportError(f"{message} Give '{old}' another name.", option="rename")
            self.met.add(old)
        return renamed

    def require_met(self, known: Iterable[str], source: str) -> None:
        for name in self.waiting:
            raise ReportError(f"in {source}, {unknown('column', name, known)}", option="rename")


def expanded(options: ReadOptions, names: Sequence[str]) -> tuple[ReadOptions, dict[str, str]]:
    """`options` with the columns in place of each pattern, and the pattern that took each.

    A pattern that takes nothing stays, for columns that come later or for the message.
    """
    lists = {option: getattr(options, option) for option in _LISTS if getattr(options, option)}
    entries = {entry for listed in lists.values() for entry in listed}
    if not (patterns := {entry for entry in entries if "*" in entry}.difference(names)):
        return options, {}
    exact = {"", options.index, options.subject, options.time, *(entries - patterns)}
    taken: dict[str, str] = {}

    def columns(entry: str) -> list[str]:
        if entry not in patterns:
            return [entry]
        free = (name for name in names if name not in exact and taken.get(name, entry) == entry)
        found = [name for name in free if fits(name, entry)]
        taken.update(dict.fromkeys(found, entry))
        return found or ([] if any(fits(name, entry) for name in names) else [entry])

    changes = {
        option: tuple(name for entry in listed for name in columns(entry))
        for option, listed in lists.items()
    }
    return options.changed(**changes), taken


def with_patterns(
    frame: Frame, options: ReadOptions, renaming: Renaming, log: ReadLog
) -> tuple[Frame, ReadOptions]:
    """Expand the patterns, and strip from each name the words that its pattern spells out."""
    options, patterns = expanded(options, frame.names)
    if not patterns:
        return frame, options
    short = {name: _stripped(name, pattern) for name, pattern in patterns.items()}
    counts = Counter(short.get(name, name) for name in frame.names)
    clashing = {patterns[name] for name, new in short.items() if not new or counts[new] > 1}
    short = {name: new for name, new in short.items() if patterns[name] not in clashing}
    names = renaming.apply([short.get(name, name) for name in frame.names], log.name)
    new_names = dict(zip(frame.names, names, strict=True))
    for pattern, count in Counter(patterns.values()).items():
        first = next(name for name in patterns if patterns[name] == pattern)
        new = new_names[first] != first and new_names[first]
        log.add("patterns", say("read-pattern", pattern=pattern, count=count, old=first, new=new))
    changes = {
        option: tuple(new_names[name] if name in patterns else name for name in listed)
        for option in _LISTS
        if (listed := getattr(options, option))
    }
    return replace(frame, names=names), options.changed(**changes)


def _stripped(name: str, pattern: str) -> str:
    before, after = _WORDS_BEFORE.match(pattern), _WORDS_AFTER.search(pattern)
    if pattern.count("*") > 1:
        return name
    name = name.removeprefix(before[0] if before else "")
    return name.removesuffix(after[0] if after else "").strip()
