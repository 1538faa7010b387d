"""What the interpretation says differently of each analysis other than a PCA."""

from collections.abc import Callable, Iterator

import numpy as np

from reportgen._support import scales
from reportgen._support.arrays import Floats, Integers, Labels
from reportgen._support.formatting import significant
from reportgen._support.messages import listed, say, sentences
from reportgen.numerics.describe import ranked
from reportgen.numerics.patterns import bend_of, chance_of_an_arch
from reportgen.results.axes import Evidence
from reportgen.results.correspondence import Ca
from reportgen.results.groups import Mfa
from reportgen.results.mixed import Famd, Mca
from reportgen.results.wording import Wording, span

# A group's tie to an axis is 1 if that is its own first one.
_MAIN_DIRECTION = 0.5
_MOST_SCALES = 0.75


def _end(signed_shares: Floats) -> Integers:
    """Those that build one end of an axis, by contributing more than the average."""
    strong = np.flatnonzero(signed_shares >= min(1 / len(signed_shares), signed_shares.max()))
    return (
        strong[ranked(signed_shares[strong].round(10))] if signed_shares.max() > 0 else strong[:0]
    )


class _FactorWording(Wording):
    def _named(self, labels: Labels) -> str:
        shown = labels if len(labels) <= self.top + 1 else labels[: self.top]
        return listed([say("brief", name=each) for each in shown], len(shown))

    def _columns(self, axis: int, sign: int) -> Integers:
        loadings = sign * self.evidence.analysis.fit.loadings[:, axis]
        return _end(loadings * abs(loadings))

    def _shape(self, axis: int) -> str:
        analysis = self.evidence.analysis
        if analysis.has_inertia and analysis.fit.eigenvalues[axis] > 1 - 1e-9:
            return say("separate-blocks")
        if axis == 1 and self._is_horseshoe():
            return say("horseshoe", first=analysis.axis_name(0), second=analysis.axis_name(1))
        return ""

    def _is_horseshoe(self) -> bool:
        fit, points = self.evidence.analysis.fit, self.evidence.analysis.is_point
        clouds = (
            (fit.scores, fit.shares),
            (fit.coordinates[points], fit.geometry.column_weights[points]),
        )
        best, other = sorted(chance_of_an_arch(c[:, 0], c[:, 1], weights) for c, weights in clouds)
        # Few points prove little, unless the rows and the columns both lie on an arch.
        return best < (0.05 if other < 1 else 0.02)

    def _details(self, axis: int) -> Iterator[str]:
        yield self._shape(axis)
        yield self._ends(axis)


class _CaWording(_FactorWording):
    @property
    def _ca(self) -> Ca:
        assert isinstance(self.evidence.analysis, Ca)
        return self.evidence.analysis

    def _verdict(self, described: int) -> str:
        ca, real = self._ca, self.evidence.real
        if not ca.are_counts:
            axes = span(ca, range(real)) if real else None
            return say("ca-verdict-untested", axes=axes, percent=ca.fit.percent[:real].sum())
        if not real:
            return say("ca-verdict-none", axis=ca.axis_name(0), percent=ca.fit.percent[0])
        test = ca.table("independence")
        chi2, df, p, v = (test.column(name)[0] for name in ("chi2", "df", "p_value", "cramers_v"))
        linked = p < 0.05 and say("ca-verdict", chi2=chi2, df=df, p=p, tiny=p < 0.001, v=v)
        return sentences(linked, self._standing_out(), self._scope(described))

    def _rows_at(self, axis: int, sign: int) -> Integers:
        fit = self._ca.fit
        scores = sign * fit.scores[:, axis]
        return _end(fit.masses * scores * abs(scores) / fit.eigenvalues[axis])

    def _row_names(self, rows: Integers) -> str:
        names = self._named(self._ca.dataset.individuals[rows])
        if self._ca.dataset.is_numbered:
            return say("numbered-rows", count=len(rows), numbers=names)
        return names

    def _contrast(self, axis: int, subject: str, as_text: Callable[[str], str], **_: bool) -> str:
        ends = []
        for sign in (1, -1):
            rows = self._rows_at(axis, sign)
            columns = self._named(self._ca.variables[self._columns(axis, sign)])
            names = self._row_names(rows)
            ends.append(as_text(say("ca-end", rows=len(rows), names=names, columns=columns)))
        return say("ca-contrast", axis=subject, high=ends[0], low=ends[1])

    def _details(self, axis: int) -> Iterator[str]:
        yield self._shape(axis)
        cells = []
        for sign in (1, -1):
            rows, columns = (
                self._rows_at(axis, sign)[: self.top],
                self._columns(axis, sign)[: self.top],
            )
            observed, expected = (
                self._ca.counts.cells(rows, columns),
                self._ca.expected(rows, columns),
            )
            residuals = (observed - expected) / np.sqrt(expected)
            at = np.unravel_index(residuals.argmax(), residuals.shape)
            cells.append((residuals[at], rows[at[0]], columns[at[1]], observed[at], expected[at]))
        residual, row, column, count, usual = max(cells)
        if residual > 0:
            pair = {"row": self._row_names(np.array([row])), "column": self._ca.variables[column]}
            # The two amounts are given equally finely.
            count, usual = (round(x) if x >= 100 else float(significant(x)) for x in (count, usual))
            yield say("ca-attraction", count=count, expected=usual, **pair)

    def _trust(self, axis: int) -> Iterator[str]:
        if self._ca.are_counts:
            times = self._ca.fit.eigenvalues[axis] / self.evidence.noise.levels[axis]
            yield say("ca-trust", passed=axis < self.evidence.real, times=times, far=times > 100)

    def _stability(self, axis: int, fragile: bool) -> str:
        if self.evidence.stability and axis < self.evidence.stability.count:
            return super()._stability(axis, fragile)
        close = self.evidence.neighbours(axis) if self._ca.are_counts else []
        return say("ca-close", axes=listed(map(self._ca.axis_name, close))) if close else ""


class _McaWording(_FactorWording):
    @property
    def _mca(self) -> Mca:
        assert isinstance(self.evidence.analysis, Mca)
        return self.evidence.analysis

    def _scope(self, described: int) -> str:
        real = self.evidence.real
        share = self._mca.adjusted_percent["greenacre"][:real].sum()
        axes = span(self._mca, range(real))
        adjusted = share > 0 and say("mca-adjusted", axes=axes, percent=share)
        return sentences(super()._scope(described), adjusted)

    def _is_horseshoe(self) -> bool:
        """Arches of several widths blur one parabola, so each scale is also judged on its own."""
        mca = self._mca
        places, origins = mca.positions[:, :2], mca.choice.origins
        bends = [
            bend_of(places[origins == at][order])
            for at, question in enumerate(mca.choice.questions)
            if (order := scales.order_of(question.levels))
        ]
        needed = max(3, _MOST_SCALES * len(bends), len(mca.used) / 2)
        return max(bends.count(1), bends.count(-1)) >= needed or super()._is_horseshoe()

    def _contrast(self, axis: int, subject: str, as_text: Callable[[str], str], **_: bool) -> str:
        high, low = (self._mca.variables[self._columns(axis, sign)] for sign in (1, -1))
        if len(high) and len(low):
            ends = {"high": as_text(self._named(high)), "low": as_text(self._named(low))}
            return say("mca-contrast", axis=subject, **ends)
        names = as_text(self._named(high if len(high) else low))
        return say("mca-one-end", axis=subject, names=names, rises=len(high))

    def _details(self, axis: int) -> Iterator[str]:
        yield self._shape(axis)
        links, names = self._mca.links[:, axis], self._mca.used
        top = [at for at in ranked(links.round(10), 3) if links[at] >= links.max() / 3]
        questions = listed(say("mca-question", name=names[at], value=links[at]) for at in top)
        yield say("mca-questions", questions=questions)


class _MfaWording(_FactorWording):
    def _details(self, axis: int) -> Iterator[str]:
        mfa = self.evidence.analysis
        assert isinstance(mfa, Mfa)
        ties = mfa.ties[:, axis]
        groups = [say("mfa-group", name=mfa.groups[at], value=ties[at]) for at in ranked(ties)]
        if count := np.count_nonzero(ties >= _MAIN_DIRECTION):
            yield say("mfa-groups", strong=listed(groups[:count]), weak=listed(groups[count:]))
        else:
            yield say("mfa-no-group", group=groups[0])
        yield from super()._details(axis)


def wording_for(evidence: Evidence, top: int) -> Wording:
    kinds = {Ca: _CaWording, Mca: _McaWording, Famd: _FactorWording, Mfa: _MfaWording}
    return kinds.get(type(evidence.analysis), Wording)(evidence, top)
