"""The changes of value that steps make, each with its checks, so that new rows get both."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from operator import methodcaller

import numpy as np

from reportgen.arrays import Floats
from reportgen.dataset import Dataset, Note, Treatment
from reportgen.errors import ReportError, listing
from reportgen.formatting import counted, general
from reportgen.numerics import imputation, transforms
from reportgen.numerics.block import Block

_ALREADY_LOGGED = "Remove this step if the data are already logged or centred."


def normalization(data: Dataset, total: float) -> Treatment:
    return Treatment(f"normalize to {total:.15g}", data.variables, partial(_normalize, total=total))


def _normalize(data: Dataset, note: Note, total: float) -> Dataset:
    sums = data.matrix.stack(methodcaller("row_sums"))
    if np.isnan(sums).any():
        data.require_complete()
    empty = sums == 0
    if sums.min() < 0 or empty.all():
        row = int(sums.argmin())
        raise ReportError(
            f"row '{data.individuals[row]}' sums to {general(sums[row])}, so these are not "
            "counts or amounts. Remove `normalize` if the data are already scaled."
        )
    if empty.any():
        note(
            f"Left out for a total of zero, {int(empty.sum()):,} of "
            f"{counted(len(sums), 'row')}: {listing(data.individuals[empty])}."
        )
    kept = data.rows(~empty)
    return kept.derive(matrix=kept.matrix.scale_rows(total / sums[~empty]))


def _refuse_up_to(data: Dataset, bound: float, lacks: str) -> None:
    if data.floor.lowest <= bound:
        column = int((data.moments.minimum <= bound).argmax())
        row, value = data.first_cell(column, lambda values: values <= bound)
        raise ReportError(
            f"row '{row}', column '{data.variables[column]}' is {general(value)}, which has no "
            + lacks
        )


def _require_logarithms(data: Dataset, offset: float) -> None:
    remedy = _ALREADY_LOGGED if data.floor.lowest < 0 else "Give this step an `offset` such as 1."
    _refuse_up_to(data, -offset, f"logarithm here. {remedy}")


def _rowwise(data: Dataset, function: Callable[[Block], Block]) -> Dataset:
    """For changes that mix a row's values, and so cannot skip a gap or keep a zero."""
    data.require_complete()
    return data.derive(matrix=transforms.in_short_blocks(data.matrix).apply(function))


def log1p(data: Dataset, note: Note) -> Dataset:
    _refuse_up_to(data, -1, f"logarithm here. {_ALREADY_LOGGED}")
    return data.apply(transforms.log1p)


def log2(data: Dataset, note: Note, offset: float) -> Dataset:
    _require_logarithms(data, offset)
    return data.apply(partial(transforms.log2, offset=offset))


def sqrt(data: Dataset, note: Note) -> Dataset:
    _refuse_up_to(data, np.nextafter(0, -1), f"square root. {_ALREADY_LOGGED}")
    return data.apply(transforms.sqrt)


def clr(data: Dataset, note: Note, offset: float) -> Dataset:
    _require_logarithms(data, offset)
    return _rowwise(data, partial(transforms.clr, offset=offset))


def snv(data: Dataset, note: Note) -> Dataset:
    if (flat := transforms.in_short_blocks(data.matrix).stack(transforms.flat_rows)).any():
        raise ReportError(
            f"row '{data.individuals[flat.argmax()]}' has the same value throughout, so it cannot "
            "be standardised. Leave it out with `select`."
        )
    return _rowwise(data, transforms.snv)


def savgol(data: Dataset, note: Note, window: int, order: int, derivative: int) -> Dataset:
    if window > len(data.variables):
        raise ReportError(
            f"a window of {window} is wider than the {counted(len(data.variables), 'variable')}. "
            "Lower `window`.",
            option="window",
        )
    weights = transforms.savgol_weights(window, order, derivative)
    return _rowwise(data, partial(transforms.savgol, weights=weights))


def diff(data: Dataset, note: Note) -> Dataset:
    if len(data.individuals) < 2:
        raise ReportError("a difference needs at least two rows. Check the data.")
    note(f"Left out for having no row before it to subtract: {data.individuals[0]}.")
    return data.derive(
        matrix=transforms.differences(data.matrix),
        individuals=data.individuals[1:],
        annotations={name: each.rows(slice(1, None)) for name, each in data.annotations.items()},
    )


def scaling(data: Dataset, name: str, power: float) -> Treatment:
    """Centres each variable, and divides it by its standard deviation to the `power`."""
    data.require_variances(moments := data.moments)
    # A constant column becomes exactly zero, not its rounding errors blown up.
    scale = np.where(moments.constant, np.inf, np.sqrt(moments.variance) ** power)
    fitted = {"center": np.where(moments.weight > 0, moments.mean, 0), "scale": scale}
    return Treatment(name, data.variables, _scale, fitted, separable=True)


def _scale(data: Dataset, note: Note, center: Floats, scale: Floats) -> Dataset:
    return data.derive(matrix=data.matrix.standardize(center, scale))


def without_blank_rows(data: Dataset, note: Note) -> Dataset:
    """A row with no value, once filled, would pass for a perfectly average one."""
    if not data.moments.missing.all():
        return data
    if (blank := data.matrix.stack(imputation.blank_rows)).all():
        raise ReportError("no row has any value, so the gaps cannot be filled. Check the data.")
    if not blank.any():
        return data
    note(
        f"Left out for having no value at all, {int(blank.sum()):,} of "
        f"{counted(len(blank), 'row')}: {listing(data.individuals[blank])}."
    )
    return data.rows(~blank)


def _filling(name: str, data: Dataset, change: Callable[..., Dataset]) -> Treatment:
    share = int(data.moments.missing.sum()) / len(data.individuals) / len(data.variables)
    return Treatment(name, data.variables, change, fills=True, share=share)


def mean_filling(data: Dataset) -> Treatment:
    fitted = {"means": data.moments.mean}
    return replace(_filling("mean", data, _fill_means), fitted=fitted, separable=True)


def _fill_means(data: Dataset, note: Note, means: Floats) -> Dataset:
    return data.apply(imputation.Model.of_means(means).fill)


@dataclass(frozen=True, eq=False)
class PcaFilling:
    """The model is fitted when a gap first needs it, which on complete data may be never."""

    training: Dataset
    components: int

    @cached_property
    def _fitted(self) -> tuple[imputation.Model, bool]:
        self.training.require_variances(self.training.moments)
        return imputation.fit(self.training.matrix, self.training.moments, self.components)

    @property
    def converged(self) -> bool:
        return self._fitted[1]

    @property
    def treatment(self) -> Treatment:
        return replace(_filling("pca", self.training, self._fill), measured=self.training)

    def _fill(self, data: Dataset, note: Note) -> Dataset:
        return data.apply(self._fitted[0].fill) if data.floor.gaps else data
