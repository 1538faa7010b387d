"""Chooses what to say of each axis, from the evidence on it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from reportgen._support.arrays import Integers
from reportgen._support.formatting import brief, signed
from reportgen._support.messages import listed, say, sentences
from reportgen.document import Prose, Slots
from reportgen.numerics.associations import Separation, Trend
from reportgen.numerics.describe import ranked
from reportgen.results.analysis import Analysis
from reportgen.results.axes import Evidence
from reportgen.results.bootstrap import FEWEST_ROWS, Stability

_MOST_NAMED_ROWS = 1000
_MOST_LINKS = 3


def _p(value: float) -> str:
    return say("adjusted-p", p=value, tiny=value < 0.001)


def span(analysis: Analysis, axes: range) -> str:
    first, last = analysis.axis_name(axes[0]), analysis.axis_name(axes[-1])
    return say("axis-span", count=len(axes), first=first, last=last)


@dataclass(frozen=True, eq=False)
class Wording:
    """`top` is the most variables to name at each end of an axis."""

    evidence: Evidence
    top: int

    def overview(self, described: int) -> str:
        """`described` is the number of leading axes that get a paragraph, or 0 if others do."""
        analysis, said = self.evidence.analysis, [self._verdict(described)]
        if dependence := analysis.dependence:
            said.append(dependence.allowance)
            if not self.evidence.real:
                said.append(self._contrast(0, analysis.axis_name(0), str, summary=True))
                said += self._by_dependence(0)
        if (predicted := analysis.dataset.filled("pca")) >= 0.01:
            said.append(say("verdict-predicted", percent=100 * predicted))
        return sentences(*said)

    def _verdict(self, described: int) -> str:
        fit = self.evidence.analysis.fit
        if fit.z.width < 2 or len(fit.scores) < 4:
            return say("verdict-too-small")
        if not self.evidence.real:
            return self._nothing()
        return sentences(self._standing_out(), self._scope(described))

    def _standing_out(self) -> str:
        analysis, real = self.evidence.analysis, self.evidence.real
        axes, percent = span(analysis, range(real)), analysis.fit.percent[:real].sum()
        return say("verdict", count=real, axes=axes, percent=percent, inertia=analysis.has_inertia)

    def _scope(self, described: int) -> str:
        analysis, real = self.evidence.analysis, self.evidence.real
        fit, said = analysis.fit, []
        if real == fit.count and fit.spectrum[real] > 0:
            said.append(say("verdict-no-more-kept"))
        if described > real:
            axes, percent = span(analysis, range(real, described)), fit.percent[:described].sum()
            said.append(say("verdict-weaker", axes=axes, percent=percent))
        elif 0 < described < real:
            said.append(say("verdict-described", count=described))
        return sentences(*said)

    def _nothing(self) -> str:
        evidence, fit = self.evidence, self.evidence.analysis.fit
        axis, percent = evidence.analysis.axis_name(0), fit.percent[0]
        share = {"axis": axis, "percent": percent, "inertia": evidence.analysis.has_inertia}
        if fit.eigenvalues[0] > evidence.noise.levels[0] * (1 + 1e-9):
            return say("verdict-unclear", **share)
        verdict = say("verdict-noise", noise=self._noise(0), **share)
        if evidence.analysis.dependence:
            return verdict
        if evidence.loudest:
            return sentences(verdict, say("verdict-unscaled", name=evidence.loudest))
        return sentences(verdict, say("verdict-no-ground"))

    def _noise(self, axis: int) -> float:
        """The percentage of the variance that noise could give an axis."""
        level = self.evidence.noise.levels[axis] / self.evidence.analysis.fit.total_variance
        return float(100 * min(level, 1))

    def paragraph(self, axis: int) -> Prose:
        analysis, slots = self.evidence.analysis, Slots()

        def as_text(words: str) -> str:
            return slots.hold(say("unbroken", text=words))

        name, percent = analysis.axis_name(axis), analysis.fit.percent[axis]
        subject = say("axis-in-bold", axis=name, percent=percent)
        if not analysis.fit.eigenvalues[axis]:
            return Prose(say("axis-empty", axis=subject))
        rows, share = self.evidence.dominant(axis)
        lead = self._contrast(axis, subject, as_text, trend=not len(rows))
        rest = sentences(
            len(rows) and self._exceptions(rows, share),
            *self._details(axis),
            *self._links(axis),
            *self._trust(axis),
            self._stability(axis, fragile=0 < len(rows) < FEWEST_ROWS),
        )
        return Prose(sentences(lead, as_text(rest)), tuple(slots))

    def _contrast(
        self,
        axis: int,
        subject: str,
        as_text: Callable[[str], str],
        *,
        trend: bool = False,
        summary: bool = False,
    ) -> str:
        """What an axis measures. Without a `trend`, a few rows make its correlations.

        `as_text` keeps the names of variables from being read as Markdown.
        """
        high, low = (self.evidence.variables(axis, sign) for sign in (1, -1))
        if len(high) and len(low):
            ends = [as_text(self._variables(end, axis)) for end in (high, low)]
            return say("axis-contrasts", summary=summary, axis=subject, high=ends[0], low=ends[1])
        loadings = self.evidence.analysis.fit.loadings[:, axis]
        chosen = np.concatenate([high, low]) if len(high) + len(low) else ranked(abs(loadings), 1)
        rises, names = loadings[chosen[0]] > 0, as_text(self._variables(chosen, axis))
        if trend and len(chosen) >= max(0.75 * len(loadings), 3):
            return say("axis-level", axis=subject, rises=rises, names=names)
        count = len(chosen)
        return say(
            "axis-follows", summary=summary, axis=subject, rises=rises, count=count, names=names
        )

    def _variables(self, chosen: Integers, axis: int) -> str:
        analysis = self.evidence.analysis
        correlations = analysis.fit.correlations[:, axis]
        named = chosen[: self.top if len(chosen) > self.top + 2 else None]
        # Unscaled variables are chosen by loading, which need not be the order of their r.
        named = named[ranked(abs(correlations[named]).round(10))]
        first, last = correlations[named[[0, -1]]]
        total = len(chosen) if len(named) < len(chosen) else None
        names = listed((say("brief", name=each) for each in analysis.variables[named]), len(named))
        differ = signed(first) != signed(last)
        return say(
            "axis-variables", total=total, names=names, first=first, last=last, differ=differ
        )

    def _rows(self, rows: Integers) -> str:
        data = self.evidence.analysis.dataset
        names = listed(map(brief, labels := data.individuals[rows]), 4)
        numbered = not data.index_name and all(label.isdigit() for label in labels)
        return say("numbered-rows", count=len(rows), numbers=names) if numbered else names

    def _exceptions(self, rows: Integers, share: float) -> str:
        who = self._rows(rows) if len(rows) <= 4 else say("individuals", count=len(rows))
        return say("axis-exceptions", most=share >= 50, who=who, percent=share, count=len(rows))

    def _details(self, axis: int) -> Iterator[str]:
        yield self._ends(axis)

    def _ends(self, axis: int) -> str:
        if (rows := len(self.evidence.analysis.fit.scores)) > _MOST_NAMED_ROWS:
            return ""
        most = min(3, max(rows // 4, 1))
        high, low = (self.evidence.individuals(axis, sign, most) for sign in (1, -1))
        return say("axis-ends", count=len(high), high=self._rows(high), low=self._rows(low))

    def _links(self, axis: int) -> Iterator[str]:
        """An annotation that is confounded with a stronger one is only mentioned beside it."""
        tests, remaining = self.evidence.associations, self.evidence.links(axis)
        for _ in range(_MOST_LINKS):
            if not remaining:
                break
            name, *remaining = remaining
            link, p = tests.links[name], _p(tests.p_values[list(tests.links).index(name), axis])
            if isinstance(link, Trend):
                r = link.correlations[axis]
                yield say("axis-trend", rises=r > 0, name=name, r=r, p=p)
            elif isinstance(link, Separation):
                high, low = (self._levels(name, link, axis, sign) for sign in (1, -1))
                percent = 100 * link.share[axis]
                yield say("axis-groups", name=name, percent=percent, p=p, high=high, low=low)
            confounded = [{pair.first, pair.second} for pair in tests.pairs if pair.confounded]
            if alike := [other for other in remaining if {name, other} in confounded]:
                remaining = [other for other in remaining if other not in alike]
                shares = [
                    say("axis-explained", name=other, percent=100 * tests.links[other].share[axis])
                    for other in alike
                ]
                yield say("axis-confounded", others=listed(shares, 3), count=len(alike), name=name)
        yield from self._by_dependence(axis)
        clusters = self.evidence.clusters
        if clusters and not clusters.weak and axis < clusters.components:
            several = clusters.annotation.sizes > 1
            centres = clusters.centres[several, axis]
            spread = self.evidence.analysis.fit.eigenvalues
            if several.any() and np.ptp(centres) > 1.5 * np.sqrt(spread[axis]):
                high, low = clusters.names[several][[centres.argmax(), centres.argmin()]]
                yield say("axis-clusters", all=several.all(), high=high, low=low)

    def _levels(self, name: str, link: Separation, axis: int, sign: int) -> str:
        """The levels at one end of an axis. One such as `3` is quoted, to be read as a name."""
        levels = self.evidence.associations.levels(name)
        chosen = [brief(levels[at]) for at in self.evidence.groups(link, axis, sign)]
        return listed(
            (each if each[:1].isalpha() else say("quoted", text=each) for each in chosen), 4
        )

    def _by_dependence(self, axis: int) -> Iterator[str]:
        """What the subjects or the passing of time make of an axis, which is no finding."""
        tests, dependence = self.evidence.associations, self.evidence.analysis.dependence
        if dependence is None:
            return
        subjects = dependence.subjects_in_words
        if dependence.subject and dependence.subject in tests.links:
            percent = 100 * tests.links[dependence.subject].share[axis]
            yield say("axis-subjects", subjects=subjects, percent=percent)
        if name := self.evidence.unproven(axis):
            by_subject = not dependence.time or tests.methods[name] in ("between", "within")
            percent = 100 * tests.links[name].share[axis]
            yield say("axis-unproven", percent=percent, name=name, subjects=by_subject and subjects)

    def _trust(self, axis: int) -> Iterator[str]:
        evidence, fit = self.evidence, self.evidence.analysis.fit
        if axis < evidence.real and fit.eigenvalues[axis] <= evidence.noise.levels[axis]:
            yield self._despite_noise(axis)
        elif axis < evidence.real:
            times = fit.eigenvalues[axis] / evidence.noise.levels[axis]
            margin = "wide" if times >= 1.5 else "fair" if times >= 1.1 else "narrow"
            yield say("trust-above-noise", margin=margin, noise=self._noise(axis))
        elif evidence.real and (names := evidence.vouched_for(axis)):
            yield say("trust-link", name=names[0])
        elif evidence.real and evidence.stands_out(axis):
            yield say("trust-hint")
        else:
            yield say("trust-none")
        if evidence.loudest and not axis:
            yield say("trust-unscaled", name=evidence.loudest)

    def _despite_noise(self, axis: int) -> str:
        """Why an axis counts, where rows that are not independent could give it its variance."""
        if names := self.evidence.links(axis):
            return say("trust-link", name=names[0])
        dependence = self.evidence.analysis.dependence
        return say("trust-pattern", time=dependence and dependence.time)

    def _stability(self, axis: int, fragile: bool) -> str:
        analysis, resampled = self.evidence.analysis, self.evidence.stability
        rows, close = len(analysis.fit.scores), self.evidence.neighbours(axis)
        if resampled is not None and axis < resampled.count:
            return _resampled(resampled, axis)
        if analysis.dependence and (analysis.effective_rows < FEWEST_ROWS or close):
            return say("direction-few-independent", count=round(analysis.effective_rows))
        if close:
            return say("direction-close", axes=listed(map(analysis.axis_name, close)), count=rows)
        if rows < FEWEST_ROWS:
            return say("direction-few-rows", count=rows)
        return say("direction-fragile") if fragile else say("direction-settled")


def _resampled(stability: Stability, axis: int) -> str:
    angle = max(np.ceil(stability.angles[axis]), 1)
    if stability.withheld[axis] == "like noise":
        return say("direction-unknown")
    if not stability.stable[axis]:
        axes = stability.stable_span(axis)
        together = len(axes) > 1 and span(stability.analysis, axes)
        return say("direction-unstable", angle=angle, axes=together)
    low, high = stability.percent[:, axis]
    firmly = stability.angles[axis] < 30
    level = None if stability.withheld[axis] else 100 * stability.level
    return say("direction-stable", firmly=firmly, angle=angle, level=level, low=low, high=high)
