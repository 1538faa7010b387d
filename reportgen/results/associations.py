"""Annotations set against the components of a PCA, and against each other."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from reportgen._support import dates
from reportgen._support.arrays import Floats
from reportgen._support.messages import say
from reportgen.columns import Annotation, Categories, Dates, Quantities
from reportgen.dataset import Dataset
from reportgen.matrix.design import Design
from reportgen.matrix.moments import ratio
from reportgen.numerics import associations as measure
from reportgen.numerics import dependent_tests
from reportgen.numerics.associations import Link, Separation, Trend
from reportgen.numerics.describe import ranked
from reportgen.results.analysis import Analysis, OfAnalysis
from reportgen.results.clusters import not_from_scores
from reportgen.results.dependence import Dependence
from reportgen.table import Table, Tables

LEVEL = 0.05
CONFOUNDED_FROM = 0.6
MOST_COMPARED = 25


def annotated(analysis: Analysis, latest: Dataset | None) -> Dataset:
    """The latest dataset if it still has the PCA's rows, for the annotations added since."""
    return (
        latest if latest is not None and latest.has_rows_of(analysis.dataset) else analysis.dataset
    )


def usual_annotations(analysis: Analysis, latest: Dataset | None) -> dict[str, Annotation]:
    """All that made no axis or cluster, and an index of dates or of numbers that do not count."""
    data = annotated(analysis, latest)
    columns = not_from_scores(analysis, data)
    if data.index_name and data.index_name not in columns:
        try:
            index = data.individuals.astype(float)
        except ValueError:
            if dates.readings([data.individuals[0]]):
                labels = Dates(np.arange(len(data.individuals)), tuple(data.individuals))
                columns[data.index_name] = labels
            return columns
        if not (index.min() in (0, 1) and index.max() - index.min() < len(index)):
            columns[data.index_name] = Quantities(index)
    return columns


def obstacle(annotation: Annotation, weights: Floats | None) -> str:
    """Why an annotation cannot be tested, if it cannot: a reason of the message `obstacle`."""
    counted = ~annotation.gaps if weights is None else ~annotation.gaps & (weights > 0)
    if counted.sum() < 3:
        return "few"
    if isinstance(annotation, Quantities):
        values = annotation.values[counted]
        return "single" if values.min() == values.max() else ""
    sizes = annotation.rows(counted).sizes
    if np.count_nonzero(sizes) < 2:
        return "single"
    return "distinct" if 2 * (sizes == 1).sum() > sizes.sum() else ""


@dataclass(frozen=True)
class Pair:
    """`strength` is Cramér's V, η or the size of r: each runs from 0 to 1.

    Rows that are not independent give no `p_value`, and the strength alone decides.
    """

    first: str
    second: str
    measure: str
    strength: float
    p_value: float

    @property
    def confounded(self) -> bool:
        return self.strength >= CONFOUNDED_FROM and not self.p_value >= LEVEL


def _between(first: Annotation, second: Annotation) -> tuple[str, Link]:
    if isinstance(second, Categories):
        if isinstance(first, Categories):
            return say("cramers-v"), measure.contingency(first.codes, second.codes)
        first, second = second, first
    assert isinstance(second, Quantities)
    present = np.isfinite(second.values)
    first, column = first.rows(present), second.values[present, None]
    return ("η" if isinstance(first, Categories) else "|r|"), _link(first, column, None)


def _link(annotation: Annotation, scores: Floats, weights: Floats | None) -> Link:
    if isinstance(annotation, Quantities):
        return measure.trend(annotation.values, scores, weights)
    return measure.separation(annotation.codes, len(annotation.levels), scores, weights)


def _are_moments(days: Annotation, rows: Dependence) -> bool:
    """Dates that repeat are no batches if several series share them, or the rows drift on."""
    slow = isinstance(days, Categories) and 4 * rows.effective_rows < np.count_nonzero(days.sizes)
    return bool(rows.subject or slow)


def _retested(link: Link, name: str, annotation: Annotation, rows: Dependence) -> tuple[Link, str]:
    """The same effect, tested as rows that are not independent must be, and that test's name."""
    grouped = isinstance(annotation, Categories)
    if (name == rows.subject and not rows.time) or (
        name == rows.time and grouped and not rows.subject
    ):
        # That subjects or days differ at all is tested against the rows within them.
        return link, "rows"
    present = ~annotation.gaps[rows.layout.order]
    layout, variables = rows.layout.among(present), rows.variables[present]
    scores = rows.fit.scores[layout.order]
    if isinstance(annotation, Categories):
        design = dependent_tests.contrasts(annotation.codes[layout.order])
    else:
        design = annotation.values[layout.order, None]
    test = dependent_tests.against_waves if name == rows.subject else dependent_tests.against_units
    found = test(layout, design, scores, variables)
    if isinstance(link, Separation):
        widening = np.sqrt(ratio(found.chance, scores.var(axis=0, ddof=1)))
        link = replace(link, v_tests=ratio(link.v_tests, widening))
    p_values = np.where(np.isnan(link.share), np.nan, found.p_values)
    return replace(link, p_values=p_values), found.method


def _after_regress(link: Link, annotation: Annotation, analysis: Analysis) -> Link:
    """The effect must also pass a test that knows what was taken out of the data."""
    rows = ~annotation.gaps
    if isinstance(annotation, Categories):
        design = Design.of_groups(annotation.codes[rows], len(annotation.levels))
    else:
        design = Design.of_numbers(annotation.values[rows] - annotation.values[rows].mean())
    distortion = analysis.distortion(rows)
    assert distortion is not None
    p_values = np.maximum(link.p_values, distortion.p_values(design, analysis.fit, rows))
    if isinstance(link, Separation):
        usual = (rows.sum() - 1) / max(rows.sum() - 1 - distortion.lost, 1)
        link = replace(link, v_tests=link.v_tests / np.sqrt(usual * analysis.gains))
    return replace(link, p_values=p_values)


@dataclass(frozen=True, eq=False)
class Associations(OfAnalysis):
    """`untested` gives the reason for each annotation that was left out.

    `times` has the dates that were tested for a trend, as numbers. One that was tested as groups
    too is there as `NAME (trend)`, and listed in `second`. `ambiguous` dates had no such test.
    `methods` names each one's test, where the rows are not independent.
    """

    annotations: Mapping[str, Annotation]
    links: Mapping[str, Link]
    untested: Mapping[str, str]
    times: Mapping[str, Quantities]
    second: tuple[str, ...]
    ambiguous: tuple[str, ...]
    methods: Mapping[str, str]

    @classmethod
    def of(cls, analysis: Analysis, annotations: Mapping[str, Annotation]) -> "Associations":
        weights, rows = analysis.fit.weights, analysis.dependence if annotations else None
        tested, untested, times, second, ambiguous = {}, {}, {}, [], []
        for name, each in annotations.items():
            if isinstance(each, Quantities) and rows and name == rows.subject:
                each = Categories.of(analysis.dataset.texts(name))
            if not (reason := obstacle(each, weights)):
                tested[name] = each
            if len(found := each.readings if isinstance(each, Dates) else []) > 1:
                ambiguous.append(name)
            elif found and not obstacle(time := found[0], weights):
                if reason or (rows and name == rows.time and _are_moments(each, rows)):
                    tested[name], times[name], reason = each, time, ""
                elif len(np.unique(time.values[~time.gaps])) > 2:
                    second.append(trend := say("trend-label", name=name))
                    tested[trend], times[trend] = each, time
            if reason:
                untested[name] = say("obstacle", reason=reason)
        scores = np.asfortranarray(analysis.fit.scores) if tested else analysis.fit.scores
        columns: dict[str, Annotation] = {**tested, **times}
        links = {name: _link(each, scores, weights) for name, each in columns.items()}
        methods = {}
        if rows:
            for name, each in columns.items():
                links[name], methods[name] = _retested(links[name], name, each, rows)
        if analysis.dataset.regressors:
            links = {name: _after_regress(links[name], c, analysis) for name, c in columns.items()}
        return cls(
            analysis, tested, links, untested, times, tuple(second), tuple(ambiguous), methods
        )

    @property
    def subject(self) -> str | None:
        return self.analysis.dependence.subject if self.analysis.dependence else None

    def type_of(self, name: str) -> str:
        return "date" if name in self.times else "category" if self.levels(name) else "number"

    def _stacked(self, rows: list[Floats]) -> Floats:
        return np.vstack([np.empty((0, self.analysis.fit.count)), *rows])

    @cached_property
    def shares(self) -> Floats:
        return self._stacked([link.share for link in self.links.values()])

    @cached_property
    def raw_p_values(self) -> Floats:
        return self._stacked([link.p_values for link in self.links.values()])

    @cached_property
    def p_values(self) -> Floats:
        """Tests of subjects are not adjusted with the rest, whose level they would loosen."""
        apart = np.array([name == self.subject for name in self.links], bool)
        adjusted = np.empty(self.raw_p_values.shape)
        for family in (apart, ~apart):
            adjusted[family] = measure.adjusted(self.raw_p_values[family])
        return adjusted

    @cached_property
    def explained(self) -> Floats:
        """The percentage of the whole variance that each annotation explains on the kept axes."""
        return np.nan_to_num(self.shares) @ self.analysis.fit.percent

    @cached_property
    def pairs(self) -> list[Pair]:
        """Among the annotations that explain most, strongest first."""
        names, found = list(self.links), []
        columns = {**self.annotations, **self.times}
        best = np.sort(ranked(self.explained, MOST_COMPARED))
        # Whatever describes a subject is confounded with it by design, and is tested accordingly.
        skipped = (*self.second, self.subject)
        for a, b in combinations((at for at in best if names[at] not in skipped), 2):
            kind, link = _between(columns[names[a]], columns[names[b]])
            strength = float(np.sqrt(link.share[0]))
            p_value = np.nan if self.analysis.dependence else float(link.p_values[0])
            found.append(Pair(names[a], names[b], kind, strength, p_value))
        return [found[at] for at in ranked(np.array([pair.strength for pair in found]))]

    def levels(self, name: str) -> tuple[str, ...]:
        annotation = self.annotations[name]
        return annotation.levels if isinstance(annotation, Categories) else ()

    def tables(self) -> Tables:
        trends = {n: link for n, link in self.links.items() if isinstance(link, Trend)}
        groups = {n: link for n, link in self.links.items() if isinstance(link, Separation)}

        def table(rows: Mapping[str, object], values: list[Floats]) -> Table:
            return Table.of_matrix(list(rows), self.analysis.components, self._stacked(values))

        def by_level(part: str) -> Table:
            labels = [
                say("level-label", name=name, level=self.levels(name)[level])
                for name, link in groups.items()
                for level in np.flatnonzero(link.sizes)
            ]
            values = [getattr(link, part)[link.sizes > 0] for link in groups.values()]
            return Table.of_matrix(labels, self.analysis.components, self._stacked(values))

        return {
            "summary": self._summary,
            "shares": lambda: table(self.links, [self.shares]),
            "correlations": lambda: table(trends, [t.correlations for t in trends.values()]),
            "eta2": lambda: table(groups, [link.share for link in groups.values()]),
            "p_values": lambda: table(self.links, [self.p_values]),
            "raw_p_values": lambda: table(self.links, [self.raw_p_values]),
            "centres": lambda: by_level("centres"),
            "v_tests": lambda: by_level("v_tests"),
            "confounding": self._confounding,
        }

    def _summary(self) -> Table:
        best = np.nan_to_num(self.shares).argmax(axis=1)
        rows = np.arange(len(best))
        columns = {
            "type": list(map(self.type_of, self.links)),
            "rows": [int((~each.gaps).sum()) for each in self.annotations.values()],
            "percent": self.explained,
            "component": self.analysis.components[best],
            "share": self.shares[rows, best],
            "p_value": self.p_values[rows, best],
        }
        return Table.of_columns(list(self.links), columns)

    def _confounding(self) -> Table:
        fields = ("measure", "strength", "p_value", "confounded")
        columns = {field: [getattr(pair, field) for pair in self.pairs] for field in fields}
        labels = [say("pair-label", first=pair.first, second=pair.second) for pair in self.pairs]
        return Table.of_columns(labels, columns)
