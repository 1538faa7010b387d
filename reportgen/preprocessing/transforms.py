"""The treatments of `normalize` and `transform`. Each has its checks, so new rows get those too."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import methodcaller
from typing import ClassVar, Self

import numpy as np

from reportgen._support.arrays import Floats
from reportgen._support.formatting import counted, general
from reportgen._support.messages import listed, say
from reportgen.dataset import Dataset, Note, Treatment
from reportgen.errors import ReportError
from reportgen.matrix.block import RowBlock
from reportgen.matrix.moments import ratio
from reportgen.preprocessing import blockwise
from reportgen.table import Table

_ALREADY_LOGGED = "Remove this step if the data are already logged or centred."
_ENOUGH_COMPLETE = 100


class RowScaling(Treatment):
    """Divides each row by a factor of its own. A row with no count has none, and is left out."""

    @abstractmethod
    def factors(self, data: Dataset) -> Floats: ...

    def change(self, data: Dataset, note: Note) -> Dataset:
        factors = self.factors(data)
        if (empty := ~(factors > 0)).any():
            names = listed(data.individuals[empty])
            note(say("normalize-note", count=empty.sum(), total=len(empty), names=names))
        kept, factors = data.rows(~empty), factors[~empty]
        table = kept.as_own(Table.of_columns(kept.individuals, {"factor": factors}))
        return kept.derive(matrix=kept.matrix.scale_rows(1 / factors), extras={"factors": table})


@dataclass(frozen=True, eq=False)
class Normalization(RowScaling):
    kind = "normalize"

    total: float

    def factors(self, data: Dataset) -> Floats:
        sums = data.matrix.stack(methodcaller("row_sums"))
        if np.isnan(sums).any():
            data.require_complete()
        if sums.min() < 0 or not sums.any():
            row = int(sums.argmin())
            raise ReportError(
                f"row '{data.individuals[row]}' sums to {general(sums[row])}, so these are not "
                "counts or amounts. Remove `normalize` if the data are already scaled."
            )
        return sums / self.total


@dataclass(frozen=True, eq=False)
class MedianRatio(RowScaling):
    """DESeq2's size factors. `reference` is each variable's mean logarithm, or NaN if unused."""

    kind = "median_ratio"

    reference: Floats

    @classmethod
    def fit(cls, data: Dataset) -> tuple[Self, bool]:
        """Also gives whether it uses only the variables that have no zero or gap."""
        _require_amounts(data)
        counts, logs = data.matrix.sum(blockwise.positive_logs)
        if not counts.any():
            raise ReportError("no value is above zero, so there are no ratios. Check the data.")
        complete = counts == len(data.individuals)
        enough = complete.sum() >= min(_ENOUGH_COMPLETE, np.count_nonzero(counts) / 10)
        return cls(data.variables, ratio(logs, counts * (complete | ~enough))), bool(enough)

    def factors(self, data: Dataset) -> Floats:
        _require_amounts(data)
        used = np.flatnonzero(~np.isnan(self.reference))
        ratios = partial(blockwise.log_ratios, reference=self.reference[used])
        if np.isnan(found := data.matrix.columns(used).stack(ratios)).all():
            raise ReportError("no row has a value above zero to take a ratio of. Check the data.")
        return np.asarray(np.exp(found))


def _require_amounts(data: Dataset) -> None:
    _refuse_up_to(data, np.nextafter(0, -1), f"logarithm for a ratio. {_ALREADY_LOGGED}")


class Transformation(Treatment):
    """A `method` of the `transform` step, which is its `kind`."""

    @classmethod
    def fit(cls, data: Dataset, **options: float) -> Self:
        return cls(data.variables, **options)


class Log1p(Transformation):
    kind, separable = "log1p", True

    def change(self, data: Dataset, note: Note) -> Dataset:
        _refuse_up_to(data, -1, f"logarithm here. {_ALREADY_LOGGED}")
        return data.derive(matrix=data.matrix.apply(methodcaller("elementwise", np.log1p)))


@dataclass(frozen=True, eq=False)
class Log2(Transformation):
    kind, separable = "log2", True

    offset: float

    def change(self, data: Dataset, note: Note) -> Dataset:
        _require_logarithms(data, self.offset)
        return data.derive(matrix=data.matrix.apply(partial(blockwise.log2, offset=self.offset)))


class SquareRoot(Transformation):
    kind, separable = "sqrt", True

    def change(self, data: Dataset, note: Note) -> Dataset:
        _refuse_up_to(data, np.nextafter(0, -1), f"square root. {_ALREADY_LOGGED}")
        return data.derive(matrix=data.matrix.apply(methodcaller("elementwise", np.sqrt)))


@dataclass(frozen=True, eq=False)
class CentredLogRatio(Transformation):
    kind = "clr"

    offset: float

    def change(self, data: Dataset, note: Note) -> Dataset:
        _require_logarithms(data, self.offset)
        return _rowwise(data, partial(blockwise.clr, offset=self.offset))


class StandardNormalVariate(Transformation):
    kind = "snv"

    def change(self, data: Dataset, note: Note) -> Dataset:
        if (flat := blockwise.in_short_blocks(data.matrix).stack(blockwise.flat_rows)).any():
            raise ReportError(
                f"row '{data.individuals[flat.argmax()]}' has the same value throughout, so it "
                "cannot be standardised. Leave it out with `select`."
            )
        return _rowwise(data, blockwise.snv)


@dataclass(frozen=True, eq=False)
class SavitzkyGolay(Transformation):
    kind = "savgol"

    window: int
    order: int
    derivative: int

    def change(self, data: Dataset, note: Note) -> Dataset:
        if self.window > len(data.variables):
            variables = counted(len(data.variables), "variable")
            message = f"a window of {self.window} is wider than the {variables}. Lower `window`."
            raise ReportError(message, option="window")
        weights = blockwise.savgol_weights(self.window, self.order, self.derivative)
        return _rowwise(data, partial(blockwise.savgol, weights=weights))


class Differences(Transformation):
    kind, separable = "diff", True

    def change(self, data: Dataset, note: Note) -> Dataset:
        if len(data.individuals) < 2:
            raise ReportError("a difference needs at least two rows. Check the data.")
        note(say("diff-note", name=data.individuals[0]))
        later = data.rows(np.arange(len(data.individuals)) > 0)
        return later.derive(matrix=blockwise.differences(data.matrix))


@dataclass(frozen=True, eq=False)
class Centring(Transformation):
    """Centres each variable, and divides it by its standard deviation to the `power`."""

    kind, separable = "center", True
    power: ClassVar[float] = 0

    center: Floats
    scale: Floats

    @classmethod
    def fit(cls, data: Dataset, **options: float) -> Self:
        data.require_variances(moments := data.moments)
        # A constant column becomes exactly zero, not its rounding errors blown up.
        scale = np.where(moments.constant, np.inf, np.sqrt(moments.variance) ** cls.power)
        return cls(data.variables, np.where(moments.weight > 0, moments.mean, 0), scale)

    def change(self, data: Dataset, note: Note) -> Dataset:
        return data.derive(matrix=data.matrix.standardize(self.center, self.scale))


class ParetoScaling(Centring):
    kind, power = "pareto", 0.5


class UnitScaling(Centring):
    kind, power = "standardize", 1


@dataclass(frozen=True, eq=False)
class Clipping(Treatment):
    kind, separable = "clip", True

    min: float
    max: float

    def change(self, data: Dataset, note: Note) -> Dataset:
        clip = partial(blockwise.clipped, low=self.min, high=self.max)
        return data.derive(matrix=data.matrix.apply(clip))


METHODS: dict[str, type[Transformation]] = {
    each.kind: each for each in (*Transformation.__subclasses__(), *Centring.__subclasses__())
}


def _refuse_up_to(data: Dataset, bound: float, lacks: str) -> None:
    if data.matrix.minimum() <= bound:
        column = int((data.moments.minimum <= bound).argmax())
        row, value = data.first_cell(column, lambda values: values <= bound)
        raise ReportError(
            f"row '{row}', column '{data.variables[column]}' is {general(value)}, which has no "
            + lacks
        )


def _require_logarithms(data: Dataset, offset: float) -> None:
    if (lowest := data.matrix.minimum()) <= -offset:
        remedy = _ALREADY_LOGGED if lowest < 0 else "Give this step an `offset` such as 1."
        _refuse_up_to(data, -offset, f"logarithm here. {remedy}")


def _rowwise(data: Dataset, function: Callable[[RowBlock], RowBlock]) -> Dataset:
    """Apply a change that mixes a row's values, and so cannot skip a gap or keep a zero."""
    data.require_complete()
    return data.derive(matrix=blockwise.in_short_blocks(data.matrix).apply(function))
