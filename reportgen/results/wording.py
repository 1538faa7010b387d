"""Sentences about the axes of a PCA. All are plain text, so a name in one stays a name."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Integers
from reportgen.errors import listing
from reportgen.formatting import counted, fixed, significant
from reportgen.numerics.associations import Separation, Trend
from reportgen.numerics.describe import ranked
from reportgen.results.axes import Evidence

_MOST_NAMED_ROWS = 1000
_MOST_LINKS = 3


def _signed(value: float) -> str:
    return fixed(value, 2).replace("-", "−")


def _p(value: float) -> str:
    return "adjusted p " + ("< 0.001" if value < 0.001 else f"= {significant(value, 2)}")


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
        fit, real = self.evidence.pca.fit, self.evidence.real
        if fit.data.z.width < 2 or len(fit.scores) < 4:
            return "The table is too small to tell any axis from noise."
        if not real:
            return (
                f"No axis stands out from noise: PC1 carries {fixed(fit.percent[0], 1)}% of the "
                f"variance, and unrelated variables could give it {self._noise(0)}%. The data "
                "show no pattern that a PCA can interpret."
            )
        carried = fixed(fit.percent[:real].sum(), 1)
        if real == 1:
            text = f"One axis stands out from noise: PC1, with {carried}% of the variance."
        else:
            text = f"{_span(1, real)} stand out from noise, and carry {carried}% of the variance."
        if real == fit.count and fit.spectrum[real] > 0:
            text += " The PCA kept no more, so later axes may do so too."
        if described > real:
            text += (
                f" With {_span(real + 1, described)}, for which the evidence is weaker, the share "
                f"is {fixed(fit.percent[:described].sum(), 1)}%."
            )
        elif 0 < described < real:
            text += f" The first {described} are described here."
        return text

    def paragraph(self, axis: int) -> str:
        """What follows the axis's name."""
        if not self.evidence.pca.fit.eigenvalues[axis]:
            return "carries no variance, so its direction means nothing."
        parts = [self._contrast(axis), *self._ends(axis), *self._links(axis), *self._trust(axis)]
        return " ".join(parts)

    def _noise(self, axis: int) -> str:
        return fixed(100 * self.evidence.noise[axis] / self.evidence.pca.fit.total_variance, 1)

    def _variables(self, chosen: Integers, axis: int) -> str:
        pca = self.evidence.pca
        named = chosen[: self.top + (len(chosen) == self.top + 1)]
        r = pca.fit.correlations[named, axis]
        ends = dict.fromkeys(_signed(value) for value in sorted(r, key=abs)[:: max(len(r) - 1, 1)])
        names = listing(pca.variables[named], len(named))
        lead = f"{len(chosen):,} variables led by " if len(named) < len(chosen) else ""
        return f"{lead}{names} (r = {' to '.join(ends)})"

    def _contrast(self, axis: int) -> str:
        pca = self.evidence.pca
        high, low = (self.evidence.variables(axis, sign) for sign in (1, -1))
        if len(high) and len(low):
            return (
                f"contrasts {self._variables(high, axis)}, at its high end, with "
                f"{self._variables(low, axis)}, at its low end."
            )
        loadings = pca.fit.loadings[:, axis]
        chosen = np.concatenate([high, low]) if len(high) + len(low) else ranked(abs(loadings), 1)
        verb = "rises" if loadings[chosen[0]] > 0 else "falls"
        names = self._variables(chosen, axis)
        if len(chosen) >= max(0.75 * len(loadings), 3):
            return f"measures overall level: it {verb} with {names}, which move together."
        return f"{verb} {'mainly ' * (len(chosen) == 1)}with {names}."

    def _rows(self, rows: Integers) -> str:
        data = self.evidence.pca.dataset
        labels = data.individuals[rows]
        numbered = not data.index_name and all(label.isdigit() for label in labels)
        return ("row " if len(rows) == 1 else "rows ") * numbered + listing(labels, 4)

    def _ends(self, axis: int) -> Iterator[str]:
        rows = len(self.evidence.pca.fit.scores)
        if rows <= _MOST_NAMED_ROWS:
            most = min(3, max(rows // 4, 1))
            high, low = (self.evidence.individuals(axis, sign, most) for sign in (1, -1))
            verb = "scores" if len(high) == 1 else "score"
            yield (
                f"Of the individuals, {self._rows(high)} {verb} highest, "
                f"and {self._rows(low)} lowest."
            )

    def _links(self, axis: int) -> Iterator[str]:
        tests = self.evidence.associations
        names = self.evidence.links(axis)[:_MOST_LINKS]
        for position, name in enumerate(names):
            link = tests.links[name]
            p_value = _p(tests.p_values[list(tests.links).index(name), axis])
            if isinstance(link, Trend):
                r = link.correlations[axis]
                verb = "also " * bool(position) + ("rises" if r > 0 else "falls")
                yield f"The score {verb} with {name} (r = {_signed(r)}, {p_value})."
            elif isinstance(link, Separation):
                share = f"{fixed(100 * link.share[axis], 0)}%"
                groups = self._groups(name, link, axis)
                yield f"Grouping by {name} explains {share} of the axis ({p_value}){groups}."
        for pair in tests.pairs if len(names) > 1 else []:
            if pair.confounded and {pair.first, pair.second} <= set(names):
                yield f"As {pair.first} and {pair.second} go together, these may be one effect."
                break

    def _groups(self, name: str, link: Separation, axis: int) -> str:
        levels, ends = self.evidence.associations.levels(name), []
        offsets = link.centres[:, axis] - np.nan_to_num(link.centres[:, axis]) @ (
            link.sizes / link.sizes.sum()
        )
        for sign, end in ((1, "high"), (-1, "low")):
            clear = (sign * link.v_tests[:, axis] >= 1.96) & (link.sizes > 1)
            distance = np.where(clear, sign * offsets, 0)
            far = clear & (distance >= 0.5 * distance.max())
            if chosen := [levels[at] for at in ranked(distance) if far[at]]:
                ends.append(f"{listing(chosen, 3)} at the {end} end")
        return f", with {', and '.join(ends)}" if ends else ""

    def _trust(self, axis: int) -> Iterator[str]:
        evidence, fit = self.evidence, self.evidence.pca.fit
        if axis < evidence.real:
            times = fit.eigenvalues[axis] / evidence.noise[axis]
            margin = "well above" if times >= 1.5 else "above" if times >= 1.1 else "just above"
            yield f"Its variance is {margin} the {self._noise(axis)}% that noise could reach."
        elif evidence.real and (names := evidence.vouched_for(axis)):
            yield f"Noise could give as much variance, but not the link with {names[0]}."
        elif evidence.real and evidence.stands_out(axis):
            yield "It stands out from the later axes but not from noise, so take it as a hint."
        else:
            yield "It does not stand out from noise, so all this may be chance."
        rows, percent = evidence.dominant(axis)
        if len(rows):
            who = self._rows(rows) if len(rows) <= 4 else counted(len(rows), "individual")
            yield (
                f"It rests on {who} ({fixed(percent, 0)}% of its variance), so it marks "
                f"{'an exception' if len(rows) == 1 else 'a small group'} more than a trend."
            )
        yield self._stability(axis)

    def _stability(self, axis: int) -> str:
        if close := self.evidence.neighbours(axis):
            return (
                f"With {counted(len(self.evidence.pca.fit.scores), 'individual')}, its variance is "
                f"too close to that of {listing(f'PC{other + 1}' for other in close)} to fix its "
                "direction: another sample could mix them."
            )
        return "It is well separated from the other axes."
