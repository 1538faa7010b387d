"""What is worth showing of a PCA."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from reportgen.engine.run import Run
from reportgen.numerics.associations import Separation
from reportgen.numerics.describe import ranked
from reportgen.results.analysis import Analysis
from reportgen.results.associations import Associations

# More colours than this cannot be told apart.
_MOST_GROUPS = 20
_MOST_ELLIPSES = 5
_LEAST_OUTLINED = 12


@dataclass(frozen=True)
class Choices:
    run: Run

    def has(self, step: str) -> bool:
        return any(each.name == step for each in self.run.plan.steps)

    def result(self, step: str) -> Any:
        return self.run.result(self.run.plan.step(step))

    @cached_property
    def analysis(self) -> Analysis:
        result: Analysis = self.result("pca")
        return result

    @property
    def rank(self) -> int:
        return self.analysis.fit.count

    @property
    def rows(self) -> int:
        return len(self.analysis.dataset.individuals)

    @property
    def width(self) -> int:
        return len(self.analysis.active)

    @cached_property
    def associations(self) -> Associations | None:
        found: Associations | None = (
            self.result("associations") if self.has("associations") else None
        )
        return found if found and found.links else None

    def colour(self, *axes: int) -> str | None:
        """The annotation that explains most of some axes, counted from 1, beyond chance.

        Groups are favoured over numbers, and are shown even if they explain nothing: that is news.
        """
        if (tests := self.associations) is None:
            return None
        at = [axis - 1 for axis in axes if axis <= self.rank]
        percent, scores = self.analysis.fit.percent[at], {}
        for name, shares, p_values in zip(tests.links, tests.shares, tests.p_values, strict=True):
            if name in tests.times:
                continue
            groups = len(tests.levels(name))
            present = ~tests.annotations[name].gaps
            chance = max(groups - 1, 1) / (present.sum() - 1)
            share = np.nan_to_num(shares[at]) @ percent / percent.sum()
            score = (share - chance) * present.mean()
            if 0 < groups <= _MOST_GROUPS:
                scores[name] = score * (2 if score > 0 else 1)
            elif not groups and (p_values[at] < 0.05).any():
                scores[name] = score
        # Subjects always differ, so anything else that goes with these axes says more.
        p_values_of = dict(zip(tests.links, tests.p_values[:, at], strict=True))
        others = scores.keys() - {tests.subject}
        if tests.subject in scores and any((p_values_of[name] < 0.05).any() for name in others):
            del scores[tests.subject]
        return max(scores, key=scores.__getitem__, default=None)

    def has_ellipses(self, name: str | None, up: int) -> bool:
        """Whether an annotation makes a few large groups, which lie apart on PC1 or on `up`."""
        tests = self.associations
        if (
            tests is None
            or name is None
            or not isinstance(link := tests.links.get(name), Separation)
        ):
            return False
        sizes = link.sizes[link.sizes > 0]
        few = len(sizes) <= _MOST_ELLIPSES and sizes.min() >= _LEAST_OUTLINED
        return bool(few and link.share[[0, up - 1]].max() > 0.25)

    @property
    def third_axis_matters(self) -> bool:
        if self.rank < 3 or self.rows < 6:
            return False
        tests = self.associations
        linked = False
        if tests is not None:
            others = [name != tests.subject for name in tests.links]
            linked = bool(
                ((tests.p_values[:, 2] < 0.01) & (tests.shares[:, 2] > 0.3) & others).any()
            )
        return bool(self.result("component_tests").counts["parallel"] >= 3 or linked)

    def label_count(self) -> int | None:
        """How many rows a map has room to name, or None for all. Row numbers are worth less."""
        if self.rows > 300:
            return 0
        labels = self.analysis.dataset.individuals
        length = np.mean([len(label) for label in labels])
        if self.rows <= 50 and self.rows * length <= 500:
            return None
        return 0 if labels[0].isdigit() else int(np.clip(140 / length, 3, 12))

    def leader(self, axis: int) -> str:
        """The variable that weighs most on an axis, counted from 1."""
        return str(self.analysis.variables[abs(self.analysis.fit.loadings[:, axis - 1]).argmax()])

    @cached_property
    def name_length(self) -> int:
        """How long the names are that the report will show, leaving aside the longest fifth."""
        return int(np.percentile([len(name) for name in self.leading_variables(45)], 80))

    def panels(self) -> list[int]:
        """The first axes, as many as leave room for the variables' names side by side."""
        return list(range(1, min(self.rank, 3 if self.name_length <= 10 else 2) + 1))

    def summary_digits(self) -> int | None:
        """Decimals that give the smallest spread three digits, and the means as many places."""
        spread = self.analysis.fit.geometry.spreads.min()
        if not 1e-3 < spread < 100:
            return None
        return max(int(2 - np.floor(np.log10(spread))), 2)

    def leading_variables(self, count: int) -> list[str]:
        """The variables that weigh most on the first three axes, in the data's order."""
        by_axis = [ranked(abs(axis), count) for axis in self.analysis.fit.loadings.T[:3]]
        chosen = list(dict.fromkeys(np.column_stack(by_axis).ravel().tolist()))[:count]
        return list(self.analysis.variables[sorted(chosen)])
