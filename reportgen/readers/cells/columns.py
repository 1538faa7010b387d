"""Tells which columns of a frame hold numbers, text or nothing."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from reportgen._support.arrays import Floats, Integers
from reportgen._support.column_names import is_group, is_identifier, is_remark
from reportgen.columns import Annotation, Categories, Quantities
from reportgen.matrix.block import DenseBlock, RowBlock
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.readers.cells.frame import Frame
from reportgen.readers.cells.labels import as_categories, texts_of
from reportgen.readers.cells.numbers import BELOW_UNKNOWN_LIMIT, GAPS, MISSING, any_value, is_code

_PROBED_ROWS = 500
# A reading beyond an instrument's range, such as `<0.5`; a formula's error; or a number with its
# uncertainty or significance, as in `1±0.1`, `1.2 (0.3)` and `1.2*`.
_FAILED_NUMBER = re.compile(
    r"[<>≤≥]=? ?[0-9]*[.,][0-9]+|#[A-Z/0]+[!?]"
    r"|[-+−]?[0-9][0-9.,]* ?(?:±|\+/?-) ?[0-9.].*"
    r"|[-+−]?[0-9]+[.,][0-9]+ ?(?:\([0-9.,]+\)|\*+)"
)
_WITH_UNIT = re.compile(r"[-+−]?[0-9]+(?:[.,][0-9]+ ?| )(?:[^\W\d]|°)[^\s]{0,9}")
# Without a number beside them, `<5` and `>65` may be the names of groups.
_FAILED_AMONG_NUMBERS = re.compile(
    rf"{_FAILED_NUMBER.pattern}|[<>≤≥]=? ?[0-9]+(?:[.,]?[0-9]*[eE][-+]?[0-9]+)?"
    rf"|(?i:LO[DQ]|MDL|{BELOW_UNKNOWN_LIMIT.pattern})"
)


@dataclass(frozen=True)
class Parsed:
    """A column of text read as numbers. `strays` are the rows that are neither one nor a gap.

    Readings below a limit, such as `<0.5`, are gaps here. `has_limits` says that there are some.
    """

    values: Floats
    strays: Integers
    has_limits: bool


@dataclass
class FrameColumns:
    """Unless it `reads_limits`, an annotation with cells such as `<18` is text."""

    frame: Frame
    reads_limits: bool = False
    _parsed: dict[int, Parsed] = field(default_factory=dict)
    _fetched: dict[int, Floats] = field(default_factory=dict)

    @cached_property
    def stored(self) -> dict[int, int]:
        """For each column stored as numbers, its position among those."""
        frame = self.frame
        numeric = (
            at for at in range(len(frame.names)) if at not in frame.texts and at not in frame.typed
        )
        return {at: position for position, at in enumerate(numeric)}

    @cached_property
    def _first_block(self) -> Floats:
        return self.frame.numbers.parts[0].load().dense()

    def head(self, at: int) -> Floats:
        """The first values of a numeric column, which cost no pass over a large file."""
        values = self._first_block[:, self.stored[at]] if at in self.stored else self.values(at)
        return values[:_PROBED_ROWS]

    def is_empty(self, at: int) -> bool:
        if at in self.frame.texts:
            return MISSING.issuperset(self.frame.texts[at].levels)
        if at in self.frame.typed:
            return bool(self.frame.typed[at].gaps.all())
        return bool(np.isnan(self.head(at)).all() and np.isnan(self.values(at)).all())

    def is_numeric(self, at: int) -> bool:
        """Whether at least half of its cells are numbers, in any notation, and are not codes."""
        if at not in self.frame.texts:
            return at in self.stored
        texts = self.frame.texts[at]
        codes = texts.codes[~texts.gaps]
        if len(texts.levels) <= _PROBED_ROWS:
            codes = codes[~np.array([level in MISSING for level in texts.levels], bool)[codes]]
        probed = Counter(codes[:: len(codes) // _PROBED_ROWS + 1].tolist())
        cells = {texts.levels[code]: count for code, count in probed.items()}
        cells = {cell: count for cell, count in cells.items() if cell not in MISSING}
        named, total = is_identifier(self.frame.names[at]), sum(cells.values())
        if any(map(is_code, cells)) and (named or all(map(str.isdigit, cells))):
            return False
        values = sum(count for cell, count in cells.items() if any_value(cell) is not None)
        if is_remark(self.frame.names[at]):
            return values == total
        failed = _FAILED_NUMBER if not values else _FAILED_AMONG_NUMBERS
        return 2 * (values + sum(n for cell, n in cells.items() if failed.fullmatch(cell))) >= total

    def with_unit(self, at: int) -> str | None:
        """A cell such as `1.5 mg`, if the column is of those, and too varied to name groups."""
        levels = self.frame.texts[at].levels if at in self.frame.texts else ()
        cells = [cell for cell in levels[:_PROBED_ROWS] if cell not in MISSING]
        varied = len(cells) > 2 and 2 * len(levels) > self.frame.height
        return cells[0] if varied and all(map(_WITH_UNIT.fullmatch, cells)) else None

    def parsed(self, at: int) -> Parsed:
        if at not in self._parsed:
            texts = self.frame.texts[at]
            levels = [*map(self.frame.notation.value, texts.levels), np.nan]
            values = np.array(levels, float)
            stray = np.array([level is None for level in levels]) | np.isinf(values)
            limit = self.frame.notation.limit
            low = [code for code in np.flatnonzero(stray) if limit(texts.levels[code]) is not None]
            stray[low] = False
            strays = np.flatnonzero(stray[texts.codes])
            self._parsed[at] = Parsed(values[texts.codes], strays, bool(low))
        return self._parsed[at]

    def is_clean(self, at: int) -> bool:
        """Whether every cell is a number or a gap."""
        if at not in self.frame.texts:
            return at in self.stored
        if not self.is_numeric(at) or len(self.parsed(at).strays):
            return False
        return self.reads_limits or not self.parsed(at).has_limits

    def fetch(self, wanted: list[int]) -> None:
        """Take several stored columns out in one pass."""
        if new := [at for at in wanted if at in self.stored and at not in self._fetched]:
            values = self.frame.numbers.columns(np.array([self.stored[at] for at in new])).dense()
            self._fetched.update(zip(new, np.ascontiguousarray(values.T), strict=True))

    def values(self, at: int) -> Floats:
        self.fetch([at])
        return self._fetched[at] if at in self.stored else self.parsed(at).values

    def texts(self, at: int) -> Categories:
        if at in self.frame.texts:
            return self.frame.texts[at]
        column = self.frame.typed.get(at) or Quantities(self.values(at))
        return column if isinstance(column, Categories) else texts_of(column.values)

    def annotation(self, at: int, categorical: bool) -> Annotation:
        if isinstance(typed := self.frame.typed.get(at), Categories):
            return typed
        labels = self.frame.labelled.get(at)
        if labels and (categorical or labels.name_most(self.values(at))):
            return labels.levels(self.values(at))
        if not categorical and (typed or self.is_clean(at)):
            return typed or Quantities(self.values(at))
        return as_categories(self.texts(at))

    def descriptions(self, chosen: list[int]) -> dict[str, Annotation]:
        """What the frame says of these columns, each line of it as numbers or as groups."""
        found: dict[str, Annotation] = {}
        for name, cells in self.frame.descriptions.items():
            texts = Categories.of(None if cells[at] in GAPS else cells[at] for at in chosen)
            values = [*map(self.frame.notation.value, texts.levels), np.nan]
            if None in values or is_group(name) or any(map(is_code, texts.levels)):
                found[name] = as_categories(texts)
            elif texts.levels:
                found[name] = Quantities(np.array(values, float)[texts.codes])
        return found

    def matrix(self, chosen: list[int]) -> BlockMatrix:
        stored = [self.stored[at] for at in chosen if at in self.stored]
        matrix = self.frame.numbers.columns(np.array(stored, int))
        if len(stored) == len(chosen):
            return matrix
        is_stored = np.array([at in self.stored for at in chosen])
        others = np.array([self.values(at) for at in chosen if at not in self.stored]).T
        return matrix.apply(_Interleave(is_stored), others, width=len(chosen))


@dataclass(frozen=True)
class _Interleave:
    is_stored: np.ndarray

    def __call__(self, block: RowBlock, others: Floats) -> RowBlock:
        values = np.empty((len(others), len(self.is_stored)), order="F")
        values[:, self.is_stored], values[:, ~self.is_stored] = block.dense(), others
        return DenseBlock(values)
