"""The treatments that make gaps or fill them."""

from collections.abc import Callable
from dataclasses import dataclass

from reportgen._support.arrays import Floats
from reportgen._support.messages import listed, say
from reportgen.dataset import Dataset, Note, Treatment
from reportgen.errors import ReportError
from reportgen.numerics import imputation
from reportgen.numerics.imputation import GapPredictor
from reportgen.preprocessing.blockwise import zeros_as_gaps


@dataclass(frozen=True, eq=False)
class MeanFilling(Treatment):
    kind, separable, fills = "mean", True, True

    means: Floats

    def change(self, data: Dataset, note: Note) -> Dataset:
        return data.derive(matrix=data.matrix.apply(GapPredictor.of_means(self.means).fill))


class HalfMinimumFilling(MeanFilling):
    """Its `means` are half of each variable's least value above zero."""

    kind = "half_min"


class ZerosAsGaps(Treatment):
    kind, separable, makes_gaps, keeps_units = "zeros", True, True, True

    def change(self, data: Dataset, note: Note) -> Dataset:
        return data.derive(matrix=zeros_as_gaps(data.matrix))


@dataclass(frozen=True, eq=False)
class PcaFilling(Treatment):
    kind, fills = "pca", True

    predictor: GapPredictor

    def change(self, data: Dataset, note: Note) -> Dataset:
        return data.derive(matrix=data.matrix.apply(self.predictor.fill))


@dataclass(frozen=True, eq=False)
class DeferredFilling(Treatment):
    """Complete data need no filling, so the costly `fit` waits until a model is asked for."""

    kind, fills = "pca", True

    fit: Callable[[], GapPredictor]

    def change(self, data: Dataset, note: Note) -> Dataset:
        return data


def fit(data: Dataset, count: int) -> tuple[GapPredictor, bool]:
    data.require_variances(data.moments)
    return imputation.fit(data.matrix, data.moments, count)


def without_blank_rows(data: Dataset, note: Note) -> Dataset:
    """A row with no value, once filled, would pass for a perfectly average one."""
    if not data.moments.missing.all():
        return data
    if (blank := data.matrix.stack(imputation.blank_rows)).all():
        raise ReportError("no row has any value, so the gaps cannot be filled. Check the data.")
    if not blank.any():
        return data
    names = listed(data.individuals[blank])
    note(say("blank-rows-note", count=blank.sum(), total=len(blank), names=names))
    return data.rows(~blank)
