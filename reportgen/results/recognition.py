"""Finds the subjects that rows belong to and their order in time, unless the spec gives them.

A column must look the part, and the scores must bear it out. docs/interpretation.md has the rules.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen._support import column_names, dates
from reportgen._support.arrays import Floats, Integers, as_labels
from reportgen._support.messages import say
from reportgen.columns import Categories, Dates, Quantities
from reportgen.dataset import FILE_ORDER, Dataset
from reportgen.errors import ReportError
from reportgen.numerics import likeness
from reportgen.numerics.dependence import FEWEST_SUBJECTS, RowLayout
from reportgen.numerics.fit import Fit, canonical_order
from reportgen.results.dependence import Dependence
from reportgen.results.positions import Positions

_AXES = 6
_FEWEST_TIMES = 8
_FEWEST_IN_FILE_ORDER = 12
_MOST_IN_FILE_ORDER = 5000
# Fewer stretches of a series are more likely to be its phases.
_FEWEST_STACKED = 4
_MOST_SORTING_COLUMNS = 50
_MANY_LEVELS = 10
_MOST_REPEATS = 50
_YEAR_OR_DAY = re.compile(r"(1[6-9]|20)\d\d([01]\d([0-3]\d)?)?")
_NUMBERED = re.compile(r"(\D+)\d+")


def recognise(data: Dataset, fit: Fit, variables: list[str]) -> Dependence | None:
    """None if the rows are independent. `variables` are the names of those that were fitted."""
    if data.sampling.independent:
        return None
    search = _Search(data, fit)
    subject = data.sampling.subject or search.subject()
    time, layout = search.series(subject)
    if subject is None and (site := search.site() or (time == FILE_ORDER and search.stacked())):
        site_time, by_site = search.series(site)
        if site_time or search.are_subjects(site, followed_in_time=True):
            subject, time, layout = site, site_time, by_site
    if subject is not None and layout.sizes.max() == 1:
        subject, (time, layout) = None, search.series(None)
    if len(layout.sizes) == 1:
        subject = None
    return Dependence(fit, variables, layout, subject, time) if subject or time else None


@dataclass(frozen=True, eq=False)
class _Search:
    data: Dataset
    fit: Fit

    @cached_property
    def rows(self) -> Integers:
        return np.flatnonzero(self.fit.masses)

    @cached_property
    def shuffled(self) -> Integers:
        """The rows in an order that owes nothing to the file's, or to their values."""
        return np.random.default_rng(0).permutation(canonical_order(self.fit, self.fit.count))

    def scores(self, layout: RowLayout) -> Floats:
        """The later axes of a short table are what the first leave over, and show no likeness."""
        count = min(_AXES, self.fit.rank, max(len(self.rows) // 4, 2))
        return self.fit.scores[:, :count][layout.order]

    def _require(self, name: str) -> None:
        if name not in self.data.column_names:
            raise ReportError(
                f"the data name '{name}' as their `subject` or `time`, but a step has dropped that "
                "column. Keep it until the PCA."
            )

    def codes(self, name: str) -> Integers:
        """A number for each value of a column. Every gap gets one of its own."""
        self._require(name)
        column = self.data.column(name)
        if isinstance(column, Quantities):
            return np.unique(column.values, return_inverse=True, equal_nan=False)[1]
        return np.where(column.gaps, len(column.levels) + np.cumsum(column.gaps), column.codes)

    def layout(self, subject: str | None, rows: Integers) -> RowLayout:
        """Subjects come as they first do among `rows`, and each keeps its rows in that order."""
        if subject is None:
            return RowLayout(rows, np.array([len(rows)]))
        _, first, codes = np.unique(
            self.codes(subject)[rows], return_index=True, return_inverse=True
        )
        ranks = first.argsort().argsort()[codes]
        return RowLayout(rows[np.argsort(ranks, kind="stable")], np.bincount(ranks))

    @cached_property
    def times(self) -> dict[str, Floats]:
        """The columns that may say when each row was measured, as numbers."""
        data, declared = self.data, self.data.sampling.time
        if declared == FILE_ORDER and declared not in data.column_names:
            return {}
        if declared:
            self._require(declared)
            return {declared: self._as_numbers(declared)}
        found = {name: self._as_numbers(name) for name in data.annotations if self._is_time(name)}
        first = data.individuals[:1].tolist()
        dated = _YEAR_OR_DAY.fullmatch(first[0]) or dates.readings(first)
        if dated or column_names.is_moment(data.index_name):
            found[data.index_name or say("the-index")] = Positions.of(data.individuals).values
        return {name: each for name, each in found.items() if len(np.unique(each)) >= _FEWEST_TIMES}

    def _is_time(self, name: str) -> bool:
        return isinstance(self.data.annotations[name], Dates) or column_names.is_moment(name)

    def _as_numbers(self, name: str) -> Floats:
        column = self.data.column(name)
        if isinstance(column, Quantities):
            return column.values
        return np.append(Positions.of(as_labels(column.levels)).values, np.nan)[column.codes]

    @cached_property
    def groupings(self) -> dict[str, Integers]:
        """The codes of the annotations that divide the rows into groups, dates aside."""
        found = {
            name: self.codes(name)
            for name, column in self.data.annotations.items()
            if (isinstance(column, Categories) or column_names.is_identifier(name))
            and not self._is_time(name)
            and name != self.data.sampling.time
        }
        sizes = {name: np.bincount(codes[self.rows]) for name, codes in found.items()}
        return {
            name: codes
            for name, codes in found.items()
            if sizes[name].max() < len(self.rows)
            and (sizes[name] == 1).sum() < 0.8 * len(self.rows)
        }

    def _count(self, name: str) -> int:
        return int(np.count_nonzero(np.bincount(self.groupings[name][self.rows])))

    def subject(self) -> str | None:
        """The column of subjects: one named so, or else the coarsest (patients, not samples)."""
        ranked = sorted(
            self.groupings, key=lambda n: (not column_names.is_subject(n), self._count(n))
        )
        return next((name for name in ranked if self.are_subjects(name)), None)

    def site(self) -> str | None:
        """The grouping that splits a table whose times repeat into several series."""
        for time in self.times.values():
            moments = np.unique(time[self.rows], return_inverse=True)[1]
            if moments.max() > 0.9 * len(moments):
                return None
            for name in sorted(self.groupings, key=self._count):
                pairs = self.groupings[name][self.rows].astype(np.int64) * len(moments) + moments
                if len(np.unique(pairs)) > 0.98 * len(pairs):
                    return name
        return None

    def stacked(self) -> str | None:
        """The grouping by which several series with no times follow each other in the file."""
        for name in sorted(self.groupings, key=self._count, reverse=True):
            count, runs = self._count(name), 1 + np.count_nonzero(np.diff(self.groupings[name]))
            several = count >= _FEWEST_STACKED and not column_names.is_group(name)
            if runs == count and (
                several or column_names.is_place(name) or column_names.is_subject(name)
            ):
                return name
        return None

    def are_subjects(self, name: str, followed_in_time: bool = False) -> bool:
        if not self._look_like_subjects(name, followed_in_time):
            return False
        layout = self.layout(name, self.rows)
        return likeness.subjects_differ(layout, self.scores(layout))

    def _look_like_subjects(self, name: str, followed_in_time: bool) -> bool:
        count, column = self._count(name), self.data.annotations[name]
        if column_names.is_subject(name):
            return count > 2
        if count < FEWEST_SUBJECTS or (
            column_names.is_group(name) and not column_names.is_place(name)
        ):
            return False
        if followed_in_time:
            return True
        sizes = np.bincount(self.groupings[name][self.rows])
        usual = np.median(sizes[sizes > 0])
        clues = [
            column_names.is_identifier(name),
            isinstance(column, Categories) and _are_numbered(column.levels),
            count >= _MANY_LEVELS and bool(sizes.max() <= 3 * usual <= 3 * _MOST_REPEATS),
        ]
        if column_names.is_group(name):
            # Sites that were treated whole are the units of the experiment.
            return count >= _MANY_LEVELS and any(clues) and self._lie_within_groups(name)
        digits = isinstance(column, Categories) and all(map(str.isdigit, column.levels))
        # A study measures its subjects about equally often, and nature's groups differ in size.
        is_balanced = not digits and bool(sizes.max() <= 1.25 * sizes[sizes > 0].min())
        hinted = any(clues) or is_balanced or (digits and not column_names.is_quantity(name))
        return sum(clues) > 1 or (hinted and self._lie_within_groups(name))

    def _lie_within_groups(self, name: str) -> bool:
        """Whether a coarser annotation, such as a treatment, is constant in each of its groups."""
        layout = self.layout(name, self.rows)
        coarser = (other for other in self.groupings if self._count(other) < len(layout.sizes))
        return any(not layout.steps(self.groupings[n][layout.order, None]).any() for n in coarser)

    def series(self, subject: str | None) -> tuple[str | None, RowLayout]:
        """The order in which rows most resemble their neighbours, if they do in any."""
        found = list(self._orders(subject))
        if self.data.sampling.time:
            return found[0][1:]
        memory, time, layout = max(found, key=lambda each: each[0], default=(0, None, None))
        if memory and layout:
            return time, layout
        return None, self.layout(subject, self.shuffled if subject else self.rows)

    def _orders(self, subject: str | None) -> Iterator[tuple[float, str, RowLayout]]:
        for name, time in self.times.items():
            rows = self.rows[np.argsort(time[self.rows])]
            if not (np.diff(time[rows]) > 0).all():
                rows = self.shuffled[np.argsort(time[self.shuffled], kind="stable")]
            layout = replace(self.layout(subject, rows), serial=True)
            memory = likeness.memory_in_time(layout, self._stretches(layout), self.scores(layout))
            yield memory, name, layout
        layout = replace(self.layout(subject, self.rows), serial=True)
        if self.data.sampling.time:
            yield 0, FILE_ORDER, layout
        elif len(self.rows) >= _FEWEST_IN_FILE_ORDER and not self._have_names():
            head = layout.among(np.arange(len(self.rows)) < _MOST_IN_FILE_ORDER)
            stretches, scores = self._stretches(head), self.scores(head)
            if likeness.wanders(stretches, scores) and not self._sorted_by_a_variable(head):
                # A column that gives nearly the same order is the better name for it.
                yield 0.9 * likeness.memory_in_time(head, stretches, scores), FILE_ORDER, layout

    def _sorted_by_a_variable(self, layout: RowLayout) -> bool:
        """One that rises by even steps counts the rows, and one named as a time is no measure."""
        columns = np.arange(min(len(self.data.variables), _MOST_SORTING_COLUMNS))
        steps = np.diff(self.data.matrix.cells(layout.order, columns), axis=0)
        one_way = (steps >= 0).all(axis=0) | (steps <= 0).all(axis=0)
        uneven = np.ptp(steps, axis=0) > 2 * abs(steps.mean(axis=0))
        keys = self.data.variables[columns[one_way & uneven]]
        return not all(map(column_names.is_moment, keys))

    def _have_names(self) -> bool:
        """Whether rows are labelled as individuals are, by name or barcode, and not by number."""
        first = self.data.individuals[:_FEWEST_IN_FILE_ORDER]
        return len({re.sub(r"[\d.]+", "", label) for label in first}) > 1

    def _stretches(self, layout: RowLayout) -> RowLayout:
        """Cut wherever a grouping that comes in runs changes, since it may explain the likeness."""
        cuts = np.zeros(len(layout.order), bool)
        for codes in self.groupings.values():
            changes = np.diff(codes[layout.order], prepend=0) != 0
            by_chance = 1 - np.square(np.bincount(codes) / len(codes)).sum()
            if changes.mean() < 0.6 * by_chance:
                cuts |= changes
        return layout.cut(cuts)


def _are_numbered(labels: tuple[str, ...]) -> bool:
    """Whether labels run like S01, S02 and so on, with at most a stem for each arm of a study."""
    stems = {found and found[1] for found in map(_NUMBERED.fullmatch, labels)}
    return None not in stems and len(stems) <= len(labels) / 3
