"""Sentences about the axes of a PCA. All are plain text, so a name in one stays a name."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reportgen._support.arrays import Integers
from reportgen._support.formatting import brief, counted, fixed, general, significant
from reportgen.errors import listing
from reportgen.numerics.associations import Separation, Trend
from reportgen.numerics.describe import ranked
from reportgen.results.axes import Evidence
from reportgen.results.bootstrap import FEWEST_ROWS, Stability

_MOST_NAMED_ROWS = 1000
_MOST_LINKS = 3


def _signed(value: float) -> str:
    return fixed(value, 2).replace("-", "−")


def percent(value: float) -> str:
    return (fixed(value, 1) if value >= 1 else significant(value, 2)) + "%"


def _p(value: float) -> str:
    text = "p < 0.001" if value < 0.001 else f"p = {significant(value, 2)}"
    return f"adjusted {text}"


def _span(first: int, last: int) -> str:
    if first == last:
        return f"PC{first}"
    return f"PC{first} {'and' if last == first + 1 else 'to'} PC{last}"


@dataclass(frozen=True, eq=False)
class Wording:
    """`top` is the most variables to name at each end of an axis."""

    evidence: Evidence
    top: int

    def overview(self, described: int) -> str:
        """`described` is the number of leading axes that get a paragraph, or 0 if others do."""
        text = self._verdict(described)
        if dependence := self.evidence.analysis.dependence:
            text += f" {dependence.allowance}"
            if not self.evidence.real:
                summary = f"As a summary of these rows only, PC1 {self._contrast(0, trend=False)}"
                text = " ".join([text, summary, *self._by_dependence(0)])
        if (predicted := self.evidence.analysis.dataset.filled("pca")) >= 0.01:
            text += (
                f" Predicting the gaps, {fixed(100 * predicted, 0)}% of the values, strengthens "
                "axes, so they are held to a higher level than usual."
            )
        return text

    def _verdict(self, described: int) -> str:
        fit, real = self.evidence.analysis.fit, self.evidence.real
        if fit.z.width < 2 or len(fit.scores) < 4:
            return "The table is too small to tell any axis from noise."
        if not real:
            return self._nothing()
        carried = percent(fit.percent[:real].sum())
        if real == 1:
            text = f"One axis stands out from noise: PC1, with {carried} of the variance."
        else:
            text = f"{_span(1, real)} stand out from noise, and carry {carried} of the variance."
        if real == fit.count and fit.spectrum[real] > 0:
            text += " The PCA kept no more, so later axes may do so too."
        if described > real:
            text += (
                f" With {_span(real + 1, described)}, for which the evidence is weaker, the share "
                f"is {percent(fit.percent[:described].sum())}."
            )
        elif 0 < described < real:
            text += f" The first {described} are described here."
        return text

    def paragraph(self, axis: int) -> str:
        """What follows the axis's name."""
        if not self.evidence.analysis.fit.eigenvalues[axis]:
            return "carries no variance, so its direction means nothing."
        rows, share = self.evidence.dominant(axis)
        parts = [self._contrast(axis, trend=not len(rows))]
        if len(rows):
            parts.append(self._exceptions(rows, share))
        parts += [*self._ends(axis), *self._links(axis), *self._trust(axis)]
        return " ".join([*parts, self._stability(axis, fragile=0 < len(rows) < FEWEST_ROWS)])

    def _exceptions(self, rows: Integers, share: float) -> str:
        who = self._rows(rows) if len(rows) <= 4 else counted(len(rows), "individual")
        verb, mark = ("rests", "marks") if share >= 50 else ("leans", "may mark")
        return (
            f"It {verb} on {who} ({fixed(share, 0)}% of its variance), so it {mark} "
            f"{'an exception' if len(rows) == 1 else 'a small group'} more than a trend."
        )

    def _nothing(self) -> str:
        evidence, fit = self.evidence, self.evidence.analysis.fit
        carries = f"PC1 carries {percent(fit.percent[0])} of the variance"
        if fit.eigenvalues[0] > evidence.noise.levels[0] * (1 + 1e-9):
            return (
                f"No axis stands out clearly from noise: {carries}, which unrelated variables "
                "seldom give, but can. That is too little evidence to interpret it."
            )
        text = f"No axis stands out from noise: {carries}, and unrelated variables could give it "
        if evidence.analysis.dependence:
            return f"{text}{self._noise(0)}."
        if evidence.loudest:
            return (
                f"{text}{self._noise(0)}. The variables are not scaled, and "
                f"{brief(evidence.loudest)} holds most of their variance, which could hide a "
                "pattern among the others."
            )
        return f"{text}{self._noise(0)}. The data give no ground for interpreting any axis."

    def _noise(self, axis: int) -> str:
        level = self.evidence.noise.levels[axis] / self.evidence.analysis.fit.total_variance
        return percent(100 * min(level, 1))

    def _variables(self, chosen: Integers, axis: int) -> str:
        analysis = self.evidence.analysis
        correlations = analysis.fit.correlations[:, axis]
        named = chosen[: self.top if len(chosen) > self.top + 2 else None]
        # Unscaled variables are chosen by loading, which need not be the order of their r.
        named = named[ranked(abs(correlations[named]).round(10))]
        ends = dict.fromkeys(_signed(r) for r in correlations[named[[0, -1]]])
        names = listing(map(brief, analysis.variables[named]), len(named))
        lead = f"{len(chosen):,} variables led by " if len(named) < len(chosen) else ""
        return f"{lead}{names} (r = {' to '.join(ends)})"

    def _contrast(self, axis: int, trend: bool) -> str:
        """Without a `trend`, a few rows make the correlations, and the rest need not share them."""
        analysis = self.evidence.analysis
        high, low = (self.evidence.variables(axis, sign) for sign in (1, -1))
        if len(high) and len(low):
            return (
                f"contrasts {self._variables(high, axis)}, at its high end, with "
                f"{self._variables(low, axis)}, at its low end."
            )
        loadings = analysis.fit.loadings[:, axis]
        chosen = np.concatenate([high, low]) if len(high) + len(low) else ranked(abs(loadings), 1)
        verb = "rises" if loadings[chosen[0]] > 0 else "falls"
        names = self._variables(chosen, axis)
        if trend and len(chosen) >= max(0.75 * len(loadings), 3):
            return f"measures overall level: it {verb} with {names}, which move together."
        return f"{verb} {'mainly ' * (len(chosen) == 1)}with {names}."

    def _rows(self, rows: Integers) -> str:
        data = self.evidence.analysis.dataset
        labels = data.individuals[rows]
        numbered = not data.index_name and all(label.isdigit() for label in labels)
        return ("row " if len(rows) == 1 else "rows ") * numbered + listing(map(brief, labels), 4)

    def _ends(self, axis: int) -> Iterator[str]:
        rows = len(self.evidence.analysis.fit.scores)
        if rows <= _MOST_NAMED_ROWS:
            most = min(3, max(rows // 4, 1))
            high, low = (self.evidence.individuals(axis, sign, most) for sign in (1, -1))
            verb = "scores" if len(high) == 1 else "score"
            yield (
                f"Of the individuals, {self._rows(high)} {verb} highest, "
                f"and {self._rows(low)} lowest."
            )

    def _links(self, axis: int) -> Iterator[str]:
        """An annotation that is confounded with a stronger one is only mentioned beside it."""
        tests, remaining = self.evidence.associations, self.evidence.links(axis)
        for _ in range(_MOST_LINKS):
            if not remaining:
                break
            name, *remaining = remaining
            link = tests.links[name]
            p_value = _p(tests.p_values[list(tests.links).index(name), axis])
            if isinstance(link, Trend):
                r = link.correlations[axis]
                verb = "rises" if r > 0 else "falls"
                yield f"The score {verb} as {brief(name)} increases (r = {_signed(r)}, {p_value})."
            elif isinstance(link, Separation):
                share, groups = fixed(100 * link.share[axis], 0), self._groups(name, link, axis)
                yield (
                    f"Grouping by {brief(name)} explains {share}% of the axis ({p_value}){groups}."
                )
            confounded = [{pair.first, pair.second} for pair in tests.pairs if pair.confounded]
            if alike := [other for other in remaining if {name, other} in confounded]:
                remaining = [other for other in remaining if other not in alike]
                shares = [
                    f"{brief(n)} ({100 * tests.links[n].share[axis]:.0f}% explained)" for n in alike
                ]
                yield (
                    f"The axis also follows {listing(shares, 3)}, which "
                    f"{'is' if len(alike) == 1 else 'are'} confounded with {brief(name)}."
                )
        yield from self._by_dependence(axis)
        clusters = self.evidence.clusters
        if clusters and not clusters.weak and axis < clusters.components:
            several = clusters.annotation.sizes > 1
            centres, spread = (
                clusters.centres[several, axis],
                self.evidence.analysis.fit.eigenvalues,
            )
            if several.any() and np.ptp(centres) > 1.5 * np.sqrt(spread[axis]):
                high, low = clusters.names[several][[centres.argmax(), centres.argmin()]]
                which = "" if several.all() else " of more than one row"
                yield f"Of the clusters{which}, {high} lies highest and {low} lowest."

    def _by_dependence(self, axis: int) -> Iterator[str]:
        """What the subjects or the passing of time make of an axis, which is no finding."""
        tests, dependence = self.evidence.associations, self.evidence.analysis.dependence
        if dependence is None:
            return
        if dependence.subject and dependence.subject in tests.links:
            share = fixed(100 * tests.links[dependence.subject].share[axis], 0)
            yield f"Differences between {dependence.subjects_in_words} make {share}% of the axis."
        if name := self.evidence.unproven(axis):
            share = fixed(100 * tests.links[name].share[axis], 0)
            shared = f"It shares {share}% of its variance with {brief(name)}"
            if not dependence.time or tests.methods[name] in ("between", "within"):
                yield f"{shared}, which could be chance among {dependence.subjects_in_words}."
            else:
                yield f"{shared}, which could be chance in a series that wanders as this does."

    def _groups(self, name: str, link: Separation, axis: int) -> str:
        levels, ends = self.evidence.associations.levels(name), []
        for sign, end in ((1, "high"), (-1, "low")):
            chosen = [brief(levels[at]) for at in self.evidence.groups(link, axis, sign)]
            quoted = [level if level[:1].isalpha() else f"“{level}”" for level in chosen]
            if quoted:
                ends.append(f"{listing(quoted, 4)} at the {end} end")
        return f", with {', and '.join(ends)}" if ends else ""

    def _trust(self, axis: int) -> Iterator[str]:
        evidence, fit = self.evidence, self.evidence.analysis.fit
        if axis < evidence.real and fit.eigenvalues[axis] <= evidence.noise.levels[axis]:
            yield self._despite_noise(axis)
        elif axis < evidence.real:
            times = fit.eigenvalues[axis] / evidence.noise.levels[axis]
            margin = "well above" if times >= 1.5 else "above" if times >= 1.1 else "just above"
            yield f"Its variance is {margin} the {self._noise(axis)} that noise could reach."
        elif evidence.real and (names := evidence.vouched_for(axis)):
            yield f"Noise could give as much variance, but not the link with {brief(names[0])}."
        elif evidence.real and evidence.stands_out(axis):
            yield "It stands out from the later axes but not from noise, so take it as a hint."
        else:
            yield "It does not stand out from noise, so all this may be chance."
        if evidence.loudest and not axis:
            yield (
                f"The variables are not scaled, and {brief(evidence.loudest)} holds most of their "
                "variance, so this axis may reflect little but its units."
            )

    def _despite_noise(self, axis: int) -> str:
        """Why an axis counts, where rows that are not independent could give it its variance."""
        if names := self.evidence.links(axis):
            return f"Noise could give as much variance, but not the link with {brief(names[0])}."
        dependence = self.evidence.analysis.dependence
        if dependence and dependence.time:
            return "Noise could give as much variance, but the pattern shows in quick changes too."
        return "Noise could give as much variance, but the pattern shows within subjects too."

    def _stability(self, axis: int, fragile: bool) -> str:
        resampled, rows = self.evidence.stability, len(self.evidence.analysis.fit.scores)
        if resampled is not None and axis < resampled.count:
            return _resampled(resampled, axis)
        if self.evidence.analysis.dependence and (
            self.evidence.analysis.effective_rows < FEWEST_ROWS or self.evidence.neighbours(axis)
        ):
            worth = counted(round(self.evidence.analysis.effective_rows), "independent one")
            return (
                f"The rows may be worth as few as {worth}, so other data could give another "
                "direction."
            )
        if close := self.evidence.neighbours(axis):
            return (
                f"It is too close in variance to {listing(f'PC{other + 1}' for other in close)} "
                f"for {counted(rows, 'individual')} to settle its direction: another sample could "
                "mix them."
            )
        if rows < FEWEST_ROWS:
            return f"With only {rows} individuals, another sample could give another direction."
        if fragile:
            return "Another sample could give another direction."
        return "No other axis is close enough in variance to be mixed up with it."


def _resampled(stability: Stability, axis: int) -> str:
    angle = f"{max(np.ceil(stability.angles[axis]), 1):.0f}°"
    if stability.withheld[axis] == "like noise":
        return "Whether it is stable cannot be told from so short a stretch of time."
    if not stability.stable[axis]:
        text = f"It is unstable: one resample in twenty turns it by about {angle} or more"
        if len(span := stability.stable_span(axis)) > 1:
            return f"{text}, though {_span(span[0] + 1, span[-1] + 1)} are stable taken together."
        return f"{text}, so read the details with caution."
    firmly = "stable" if stability.angles[axis] < 30 else "only loosely stable"
    text = f"It is {firmly}: 95% of resamples leave it within {angle}"
    if stability.withheld[axis]:
        return f"{text}."
    low, high = (significant(end, 3) for end in stability.percent[:, axis])
    return (
        f"{text}, and its share is {low}% to {high}% ({general(100 * stability.level)}% interval)."
    )
