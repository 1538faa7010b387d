"""How much each component carries, and how many to keep."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from reportgen._support.formatting import fixed
from reportgen.blocks.base import Captioned, Numbered
from reportgen.document import Node
from reportgen.errors import listing
from reportgen.kinds import Context
from reportgen.options import Count

if TYPE_CHECKING:
    from reportgen.results.analysis import Analysis
    from reportgen.results.retention import Retention

_CRITERIA = {
    "parallel": "exceed those of unrelated variables",
    "broken_stick": "exceed a random division of the variance",
    "mean": "exceed the average",
    "elbow": "come before the bend of the scree plot",
    "gavish_donoho": "improve an estimate of the data without noise",
}


class Scree(Captioned["Analysis"]):
    """The share of the variance that each component carries."""

    kind = "scree"
    main = "components"
    example = "scree"
    needs = "pca"

    components: Count | None = None
    """How many to show. By default, all that the PCA kept."""
    labels: bool = True
    """Whether to write each percentage above its bar."""
    rules: bool = True
    """Whether to draw the rules of a `component_tests` step, if this PCA has one."""

    def show(self, source: Analysis, context: Context) -> Sequence[Node]:
        from reportgen.plots import scree
        from reportgen.results.retention import RULES

        percent = source.fit.percent[: self.components]
        leading = listing(source.axis_title(axis) for axis in range(min(len(percent), 3)))
        tests: Retention | None = (
            source.own(context.latest("component_tests")) if self.rules else None
        )
        rules, note = [], ""
        if tests is not None:
            unit = 100 / source.fit.total_variance
            levels = {rule: unit * at[: len(percent)] for rule, at in tests.levels.items()}
            rules = [
                scree.Rule(f"{name}: {tests.answer(rule)}", tests.counts[rule], levels.get(rule))
                for rule, name in RULES.items()
            ]
            note = "A rule keeps the leading bars that top its line; the key gives their number."
            note += " Parallel analysis drops the pale bars." * (rules[0].count < len(percent))
            top = scree.ceiling(percent, rules) * (1 + 1e-9)
            if above := [RULES[rule] for rule, at in levels.items() if at.min() > top]:
                note += f" Above the scale: {listing(above)}."
        figure = self.figure(
            partial(scree.scree, percent=percent, labelled=self.labels, rules=rules),
            "The share of the total variance that each component carries.",
            f"Bars for {len(percent)} components, led by {leading}. "
            f"Together they carry {fixed(percent.sum(), 1)}%."
            + "".join(f" {rule.name}." for rule in rules),
            height=210 if rules else 190,
            width=max(260, 120 + 32 * len(percent)) + 100 * bool(rules),
            note=note,
            data=source.tables()["variance"](),
        )
        return [figure]


class ComponentRules(Numbered["Retention"]):
    """A table of how many components each rule keeps."""

    kind = "component_tests"
    example = "component_tests"
    needs = "component_tests"

    def show(self, source: Retention, context: Context) -> Sequence[Node]:
        from reportgen.results.retention import RULES

        data = source.tables()["rules"]()
        node = replace(
            self.table(data, "How many components to keep, by five rules."),
            header=("Rule", "Components", "Variance (%)", "Keeps the eigenvalues that"),
            columns=(
                tuple(RULES.values()),
                tuple(map(source.answer, RULES)),
                tuple(fixed(value, 1) for value in data.column("cumulative")),
                tuple(_CRITERIA[rule] for rule in RULES),
            ),
            numeric=(False, True, True, False),
            note="Only parallel analysis is a test. The mean and the elbow find axes in noise.",
        )
        return [node]
