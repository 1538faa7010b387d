"""A matrix as blocks of rows: steps are functions of a block, and sums run in a fixed order."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from itertools import pairwise
from threading import Lock
from typing import Any, TypeVar

import numpy as np

from reportgen._support import parallel, progress
from reportgen._support.arrays import Column, Floats, Integers, Mask, is_everything
from reportgen.matrix.block import RowBlock, require_room
from reportgen.matrix.moments import Moments
from reportgen.matrix.sparse import SparseBlock, as_block

T = TypeVar("T")

VALUES_PER_BLOCK = 1_000_000
HELD_FOR_MANY_PASSES = 1_000_000_000
_USUALLY_HELD_BYTES = 90_000_000
_LONGEST_RUN = 16


@dataclass(frozen=True)
class Part:
    """How to get one block, and how many rows it has."""

    load: Callable[[], RowBlock]
    height: int


def row_spans(values_before_row: Integers) -> list[tuple[int, int]]:
    """Cut rows into blocks by their running count of values, as in a CSR `indptr`.

    The cuts depend on the data alone, so sums round alike on any number of cores.
    """
    marks = np.arange(VALUES_PER_BLOCK, values_before_row[-1], VALUES_PER_BLOCK)
    cuts = {0, *np.searchsorted(values_before_row, marks).tolist(), len(values_before_row) - 1}
    return list(pairwise(sorted(cuts)))


@dataclass(eq=False)
class BlockMatrix:
    """Its values never change. Arrays passed as `per_row` are cut to the rows of each block.

    `known_moments` spare a pass over the data, once they are measured or found in the cache.
    """

    parts: tuple[Part, ...]
    width: int
    known_moments: Moments | None = None

    @classmethod
    def of(cls, values: Any) -> "BlockMatrix":
        """A numpy array or a scipy sparse matrix that is already in memory."""
        height, width = values.shape
        if isinstance(values, np.ndarray):
            spans = row_spans(np.arange(height + 1) * width)
            parts = [Part(partial(as_block, values[a:b]), b - a) for a, b in spans]
        else:
            stored = values.tocsr()
            parts = [_sparse_part(stored, a, b) for a, b in row_spans(stored.indptr)]
        return cls(tuple(parts), width)

    @cached_property
    def shape(self) -> tuple[int, int]:
        return sum(part.height for part in self.parts), self.width

    def map(self, function: Callable[..., T], *per_row: Column) -> Iterator[T]:
        """`function` of each block, in order."""
        calls = self._calls(function, per_row)
        return progress.track(parallel.in_order(calls), len(calls), "block")

    def sum(self, function: Callable[..., T], *per_row: Column) -> T:
        """`function` must give a new value each time: the first is added to in place."""
        return reduce(operator.iadd, self.map(function, *per_row))

    def sum_by_runs(self, function: Callable[[Iterable[RowBlock]], T]) -> T:
        """Like `sum`, for a result so large that each should gather a run of blocks."""
        count = min(len(self.parts), 8 * -(-len(self.parts) // (8 * _LONGEST_RUN)))
        cuts = [len(self.parts) * run // count for run in range(count + 1)]
        calls = [partial(_call_on_run, function, self.parts[a:b]) for a, b in pairwise(cuts)]
        return reduce(operator.iadd, progress.track(parallel.in_order(calls), count, "part"))

    def stack(self, function: Callable[..., Column], *per_row: Column) -> Column:
        """Join results that have a row for each row of the block, in a new array."""
        stacked = None
        for span, rows in zip(self._spans(), self.map(function, *per_row), strict=True):
            if stacked is None:
                stacked = np.empty_like(rows, shape=(self.shape[0], *rows.shape[1:]))
            stacked[span] = rows
        return np.empty((0, self.width)) if stacked is None else stacked

    def apply(
        self, function: Callable[..., RowBlock], *per_row: Column, width: int | None = None
    ) -> "BlockMatrix":
        """The matrix whose blocks are `function` of these. Nothing is computed yet."""
        calls = zip(self._calls(function, per_row), self.parts, strict=True)
        parts = tuple(Part(call, part.height) for call, part in calls)
        return BlockMatrix(parts, self.width if width is None else width)

    def checked(self, check: Callable[..., None], per_row: Column) -> "BlockMatrix":
        """The same matrix, each of whose blocks goes through `check` until it has passed once."""
        parts = [
            Part(_Checked(part.load, check, per_row[span]), part.height)
            for span, part in zip(self._spans(), self.parts, strict=True)
        ]
        return BlockMatrix(tuple(parts), self.width)

    def rows(self, kept: Mask) -> "BlockMatrix":
        parts = []
        for span, part in zip(self._spans(), self.parts, strict=True):
            if (height := int(kept[span].sum())) == part.height:
                parts.append(part)
            elif height:
                taken = operator.methodcaller("rows", np.flatnonzero(kept[span]))
                parts.append(Part(partial(_call, taken, part.load), height))
        return BlockMatrix(tuple(parts), self.width)

    def columns(self, kept: Integers) -> "BlockMatrix":
        if is_everything(kept, self.width):
            return self
        chosen = self.apply(operator.methodcaller("columns", kept), width=len(kept))
        chosen.known_moments = self.known_moments and self.known_moments.columns(kept)
        return chosen

    def standardize(self, center: Floats, scale: Floats) -> "BlockMatrix":
        return self.apply(operator.methodcaller("standardize", center, scale))

    def scale_rows(self, factors: Floats) -> "BlockMatrix":
        return self.apply(_scale_rows, factors)

    def held(self, most_bytes: int = _USUALLY_HELD_BYTES) -> "BlockMatrix":
        """The same matrix, keeping as many blocks as fit a budget, for work that makes passes."""
        budget = _Budget(most_bytes)
        parts = tuple(Part(_Held(part.load, budget), part.height) for part in self.parts)
        return BlockMatrix(parts, self.width, self.known_moments)

    def moments(self, weights: Floats | None = None) -> Moments:
        if not self.parts:
            unknown, none = np.full(self.width, np.nan), np.zeros(self.width, int)
            return Moments(0.0 * none, unknown, unknown, unknown, unknown, unknown, none)
        if weights is not None:
            return self.sum(_moments, weights)
        self.known_moments = self.known_moments or self.sum(_moments)
        return self.known_moments

    def minimum(self) -> float:
        """Measuring `moments` instead would add 6% to a build that logs 100,000 cells."""
        if self.known_moments:
            return float(np.fmin.reduce(self.known_moments.minimum, initial=np.inf))
        return min(self.map(operator.methodcaller("minimum")), default=np.inf)

    def transposed(self) -> "BlockMatrix":
        """This holds the whole matrix in memory, and keeps a sparse one sparse."""
        blocks = list(self.map(lambda block: block))
        if sparse := [block.stored for block in blocks if isinstance(block, SparseBlock)]:
            from scipy.sparse import vstack

            return BlockMatrix.of(vstack(sparse).T)
        return BlockMatrix.of(np.concatenate([block.dense() for block in blocks]).T)

    def times(self, right: Floats) -> Floats:
        return self.stack(operator.methodcaller("times", right))

    def transposed_times(self, right: Floats) -> Floats:
        return self.sum(_transposed_times, right)

    def dense(self) -> Floats:
        require_room(*self.shape)
        return self.stack(operator.methodcaller("dense"))

    def cells(self, rows: Integers, columns: Integers) -> Floats:
        """Chosen rows and columns, in the order asked for, reading only the blocks needed."""
        if is_everything(rows, self.shape[0]):
            return self.columns(columns).dense()
        kept = np.zeros(self.shape[0], bool)
        kept[rows] = True
        order: Integers = np.cumsum(kept)[rows] - 1
        return self.rows(kept).columns(columns).dense()[order]

    def _spans(self) -> Iterator[slice]:
        start = 0
        for part in self.parts:
            yield slice(start, start := start + part.height)

    def _calls(self, function: Callable[..., T], per_row: Sequence[Column]) -> list[partial[T]]:
        return [
            partial(_call, function, part.load, *(values[span] for values in per_row))
            for span, part in zip(self._spans(), self.parts, strict=True)
        ]


def _call(function: Callable[..., T], load: Callable[[], RowBlock], *arguments: Column) -> T:
    return function(load(), *arguments)


def _sparse_part(stored: Any, start: int, stop: int) -> Part:
    """Some rows, as views of the arrays. Slicing the matrix itself would copy them."""
    pointers = stored.indptr[start : stop + 1]
    span = slice(pointers[0], pointers[-1])
    arrays = (stored.data[span], stored.indices[span], pointers - pointers[0])
    return Part(partial(_sparse_block, arrays, (stop - start, stored.shape[1])), stop - start)


def _sparse_block(arrays: tuple[Column, ...], shape: tuple[int, int]) -> RowBlock:
    from scipy.sparse import csr_array

    return as_block(csr_array(arrays, shape))


def _call_on_run(function: Callable[[Iterable[RowBlock]], T], parts: Sequence[Part]) -> T:
    return function(part.load() for part in parts)


def _scale_rows(block: RowBlock, factors: Floats) -> RowBlock:
    return block.scale_rows(factors)


def _moments(block: RowBlock, weights: Floats | None = None) -> Moments:
    return block.moments(weights)


def _transposed_times(block: RowBlock, right: Floats) -> Floats:
    return block.transposed_times(right)


@dataclass
class _Checked:
    load: Callable[[], RowBlock]
    check: Callable[..., None]
    per_row: Column
    passed: bool = False

    def __call__(self) -> RowBlock:
        block = self.load()
        if not self.passed:
            self.check(block, self.per_row)
            self.passed = True
        return block


class _Budget:
    def __init__(self, most_bytes: int) -> None:
        self._left = most_bytes
        self._lock = Lock()

    def spend(self, size: int) -> bool:
        with self._lock:
            self._left -= size
            return self._left >= 0


@dataclass
class _Held:
    load: Callable[[], RowBlock]
    budget: _Budget
    block: RowBlock | None = None

    def __call__(self) -> RowBlock:
        if self.block is not None:
            return self.block
        block = self.load()
        if self.budget.spend(block.bytes):
            self.block = block
        return block

    def __reduce__(self) -> tuple[Any, ...]:
        """Another machine gets the way to the block, and loads it for itself."""
        return partial, (self.load,)
