"""The option `flags`: letters after a number, as in `12.3 p` for a provisional value."""

import math
import re
from collections import Counter
from dataclasses import replace

from reportgen._support import dates
from reportgen._support.messages import listed, say
from reportgen.columns import Categories
from reportgen.readers.cells.frame import Frame
from reportgen.readers.cells.labels import stored_categories
from reportgen.readers.cells.numbers import STATUS, Notation, split_flag
from reportgen.readers.log import ReadLog
from reportgen.readers.options import ReadOptions

_PROBED_LEVELS = 5
_ANY_FLAG = re.compile(r"[0-9:] ?[(@]?[A-Za-z]{1,4}\)?\0")
_YEAR = re.compile(r"(19|20)[0-9]{2}([- ]?S[12])?")


def without_flags(frame: Frame, options: ReadOptions, log: ReadLog) -> Frame:
    """Take the letters off, in the columns where they cannot be units or parts of a code."""
    if options.flags is False:
        return frame
    candidates = {
        at: cells
        for at, column in frame.texts.items()
        if not options.is_label(frame.names[at]) and (cells := _split(column, frame.notation))
    }
    if not candidates:
        return frame
    has_colons = any(":" in column.levels for column in frame.texts.values())
    texts, flags, names = dict(frame.texts), Counter[str](), []
    for at, cells in candidates.items():
        if options.flags or _are_flags(cells, frame, at, has_colons):
            column = frame.texts[at]
            texts[at] = stored_categories(column.codes, [number for number, _ in cells])
            names.append(frame.names[at])
            for (_, flag), size in zip(cells, column.sizes.tolist(), strict=True):
                flags[flag] += size
    del flags[""]
    if names:
        kinds = listed(say("flag-count", flag=flag, count=n) for flag, n in flags.most_common())
        note = say("read-flags", source=log.name, flags=kinds, columns=listed(names, 5))
        log.announce("flags", note)
    return replace(frame, texts=texts)


def _split(column: Categories, notation: Notation) -> list[tuple[str, str]]:
    """Each level's number and flag, if some have a flag and the first ones are numbers."""
    if any(notation.value(split_flag(cell)[0]) is None for cell in column.levels[:_PROBED_LEVELS]):
        return []
    if not _ANY_FLAG.search("\0".join([*column.levels, ""])):
        return []
    cells = list(map(split_flag, column.levels))
    return cells if any(flag for _, flag in cells) else []


def _are_flags(cells: list[tuple[str, str]], frame: Frame, at: int, has_colons: bool) -> bool:
    """`5 s` and `3 b` could be seconds and a code, so the table must show more than the letters."""
    column, name = frame.texts[at], frame.names[at]
    written = zip(cells, column.levels, strict=True)
    if not all(STATUS.search(cell) or number == ":" for (number, flag), cell in written if flag):
        return False
    values = [frame.notation.value(number) for number, _ in cells]
    plain: list[float] = []
    flagged: list[float] = []
    for (number, flag), value in zip(cells, values, strict=True):
        if flag and number == ":":
            return True
        if value is not None and not math.isnan(value):
            (flagged if flag else plain).append(value)
    if _YEAR.fullmatch(name) or dates.readings([name]) or (plain and has_colons):
        return True
    if len(plain) <= len(flagged) or all(map(float.is_integer, flagged)):
        return False
    span = max(plain) - min(plain)
    return min(plain) - span <= min(flagged) and max(flagged) <= max(plain) + span
