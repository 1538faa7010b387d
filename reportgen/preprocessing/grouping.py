"""Groups of rows, and what can be said of each. The steps that reshape a table share these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import methodcaller
from typing import Any, Self

import numpy as np
import pandas

from reportgen._support.arrays import Floats, Integers, Labels, as_labels, gap_marks
from reportgen._support.column_names import are_units
from reportgen._support.messages import listed, say, sentences
from reportgen._support.text import KEY_SEPARATOR
from reportgen.columns import Annotation, Categories, Dates, Quantities
from reportgen.dataset import Annotations, Dataset, Note, Sampling
from reportgen.errors import ReportError, listing
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.matrix.design import Design
from reportgen.matrix.moments import ratio

_MOST_CELLS_AT_ONCE = 30_000_000
_IN_PANDAS = {
    **{name: methodcaller(name) for name in ("median", "min", "max")},
    **{"sd": methodcaller("std"), "se": methodcaller("sem")},
    **{"q1": methodcaller("quantile", 0.25), "q3": methodcaller("quantile", 0.75)},
}


def as_groups(data: Dataset, name: str) -> Categories:
    """A column as groups. Numbers and dates are put in order, and other levels keep theirs."""
    if name == data.index_name and name not in data.annotations:
        return Categories.of(data.individuals.tolist())
    if isinstance(column := data.column(name), Quantities):
        codes, numbers = pandas.factorize(column.values, sort=True)
        return Categories(codes, tuple(f"{number:z.15g}" for number in numbers.tolist()))
    each = replace(column, codes=np.arange(len(column.levels)))
    if isinstance(each, Dates) and len(each.readings) == 1:
        order = np.argsort(each.readings[0].values, kind="stable")
    else:
        try:
            order = np.argsort([float(level) for level in column.levels], kind="stable")
        except ValueError:
            return column
    codes = np.append(np.argsort(order), -1)[column.codes]
    return replace(column, codes=codes, levels=tuple(as_labels(column.levels)[order].tolist()))


def with_keys(data: Dataset, names: Sequence[str], note: Note) -> Dataset:
    """The rows that have a value in each of these columns."""
    if formulas := [name for name in names if "|" in name and not data.has_column(name)]:
        raise ReportError(f"'{formulas[0]}' is no column. Make one of it first, with `derive`.")
    gaps = {name: data.column(name).gaps for name in names if name != data.index_name}
    if not (lacking := [name for name, rows in gaps.items() if rows.any()]):
        return data
    if (lost := np.any([gaps[name] for name in lacking], axis=0)).all():
        raise ReportError(f"every row has a gap in {listed(lacking)}. Choose other columns.")
    rows = {"count": lost.sum(), "total": len(lost), "names": listed(data.individuals[lost], 5)}
    note(say("groups-gaps", columns=listed(lacking), **rows))
    return data.rows(~lost)


def left_out(source: Dataset, kept: Dataset, gaps: int = 0) -> str:
    """For a caption and the methods, since the notes of a branch do not reach the page."""
    lost = len(source.individuals) - len(kept.individuals)
    return sentences(
        lost and say("groups-rows-lost", count=lost), gaps and say("groups-values-lost", count=gaps)
    )


@dataclass(frozen=True, eq=False)
class Grouping:
    """`codes` has each row's group, and `keys` has each group's level in the grouping columns."""

    codes: Integers
    count: int
    keys: dict[str, Categories]

    @classmethod
    def of(cls, data: Dataset, names: Sequence[str]) -> Self:
        """The combinations that occur, in order. The columns must have no gap."""
        keys = {name: as_groups(data, name) for name in names}
        codes: Integers = np.zeros(len(data.individuals), np.int64)
        count = 1
        for key in keys.values():
            codes, count = compacted(codes * len(key.levels) + key.codes, count * len(key.levels))
        rows = _a_row_of_each(codes, count)
        return cls(codes, count, {name: key.rows(rows) for name, key in keys.items()})

    @property
    def name(self) -> str:
        return KEY_SEPARATOR.join(self.keys)

    @property
    def labels(self) -> Labels:
        each = [key.values for key in self.keys.values()] or [as_labels([say("groups-all")])]
        return reduce(lambda first, second: first + KEY_SEPARATOR + second, each)

    @cached_property
    def sizes(self) -> Integers:
        return np.bincount(self.codes, minlength=self.count)

    def shared(self, column: Annotation) -> Annotation | None:
        """Each group's value, if no group has two. A gap is no second value."""
        values = column.codes if isinstance(column, Categories) else column.values
        rows = _a_row_of_each(self.codes, self.count)
        if (gaps := column.gaps).any():
            rows[self.codes[~gaps]] = np.flatnonzero(~gaps)
        return column.rows(rows) if ((values[rows][self.codes] == values) | gaps).all() else None

    @property
    def annotations(self) -> dict[str, Annotation]:
        """The keys, unless there is just one, which the labels give."""
        return dict(self.keys) if len(self.keys) > 1 else {}

    def carried(self, columns: Mapping[str, Annotation]) -> dict[str, Annotation]:
        """Those of the columns that have one value in each group."""
        found = {name: self.shared(column) for name, column in columns.items()}
        return {name: column for name, column in found.items() if column}

    def require_one_unit(self, data: Dataset) -> None:
        """Values in mg/L and in µg/L must never share a group."""
        for name, units in data.annotations.items():
            if (
                isinstance(units, Categories)
                and are_units(name, units.levels)
                and not self.shared(units)
            ):
                pairs = np.unique((self.codes * len(units.levels) + units.codes)[~units.gaps])
                groups, codes = np.divmod(pairs, len(units.levels))
                mixed = np.bincount(groups).argmax()
                found = listing(f"'{units.levels[code]}'" for code in codes[groups == mixed])
                raise ReportError(
                    f"'{self.labels[mixed]}' has more than one '{name}': {found}. Convert its "
                    f"values to one with `derive`, and then drop '{name}' with `select`."
                )

    def dataset(
        self, source: Dataset, values: Floats, variables: Labels, annotations: Annotations
    ) -> Dataset:
        """A row for each group of `source`."""
        sides = self.labels, variables, {**self.annotations, **annotations}
        return like_source(Dataset(BlockMatrix.of(values), *sides, self.name), source)

    def statistic(self, matrix: BlockMatrix, name: str) -> Floats:
        """A row for each group, over the values that are present."""
        if name in _IN_PANDAS:
            groups: Any = pandas.Categorical.from_codes(self.codes, pandas.RangeIndex(self.count))
            step = max(1, _MOST_CELLS_AT_ONCE // len(self.codes))
            runs = np.split(np.arange(matrix.width), range(step, matrix.width, step))
            frames = (pandas.DataFrame(matrix.columns(run).dense(), copy=False) for run in runs)
            return np.hstack([_IN_PANDAS[name](f.groupby(groups, observed=False)) for f in frames])
        # Sums go block by block, so that sparse counts of many cells are never made dense.
        design = Design.of_groups(self.codes, self.count)
        totals, counts = design.products(matrix), self.sizes.astype(float)[:, None]
        if np.isnan(totals).any():
            totals = design.products(matrix.apply(methodcaller("elementwise", np.nan_to_num)))
            counts = counts - design.products(matrix.apply(methodcaller("elementwise", gap_marks)))
        if name == "count":
            return np.broadcast_to(counts, totals.shape)
        return ratio(totals, counts) if name == "mean" else np.where(counts > 0, totals, np.nan)


def like_source(data: Dataset, source: Dataset) -> Dataset:
    """Reshaped data, with what the spec said of the `source` as far as that still applies."""
    subject, time = (
        name if name and data.has_column(name) else None
        for name in (source.sampling.subject, source.sampling.time)
    )
    sampling = Sampling(subject, time, source.sampling.independent)
    return data.derive(sampling=sampling, source_name=source.source_name, facts=source.facts)


def compacted(codes: Integers, count: int) -> tuple[Integers, int]:
    """Codes under `count`, numbered again in the same order with none unused."""
    if count > 4 * len(codes):
        codes, used = pandas.factorize(codes, sort=True)
        return codes, len(used)
    is_used = np.bincount(codes, minlength=count) > 0
    return (np.cumsum(is_used) - 1)[codes], int(is_used.sum())


def _a_row_of_each(codes: Integers, count: int) -> Integers:
    rows = np.empty(count, np.intp)
    rows[codes] = np.arange(len(codes))
    return rows
