from dataclasses import replace
from functools import cache, partial
from typing import Literal

from pydantic import Field

from reportgen._support.formatting import counted
from reportgen._support.messages import listed, say, sentences
from reportgen.errors import ReportError, located, unknown
from reportgen.hints import Dataset, Floats, Pca
from reportgen.kinds import Context
from reportgen.steps.analysis import ANALYSIS_RESULTS, Analyse, kept_in_words

# Limits and tests take variances to the third power.
_MOST_VARIANCE = 1e80


class PrincipalComponents(Analyse):
    """Principal component analysis. The defaults equal R's `prcomp(scale. = TRUE)` up to sign."""

    kind = "pca"
    example = "pca: {components: 3, sign: sum}"
    gives = ("pca", "analysis", "correlations")
    results = ANALYSIS_RESULTS

    scale: bool | None = None
    """Whether to divide each variable by its standard deviation. By default it does, except after
    `pareto` or clipping, which that would undo. Centring is always done."""
    divisor: Literal["n-1", "n"] = "n-1"
    """The divisor of variances. FactoMineR uses `n`."""
    sign: Literal["largest", "sum"] = "largest"
    """Which way each axis points: its largest loading is positive, or its loadings' sum is."""
    orient: str | dict[str, str] = Field(default_factory=dict)
    """Variables that must load positively, as `{PC2: height}`. A name alone is for PC1."""
    weights: str | None = None
    """A numeric annotation that weights the rows."""

    def run(self, source: Dataset, context: Context) -> Pca:
        import numpy as np

        from reportgen.matrix import gram
        from reportgen.numerics import solvers
        from reportgen.numerics.fit import DEFAULT_COMPONENTS, decompose
        from reportgen.numerics.geometry import Standardization
        from reportgen.results.analysis import Pca

        data = source.held()
        if len(data.individuals) < 2:
            raise ReportError("a PCA needs at least two rows. Check the data and the steps above.")
        # The Gram route measures the columns in the pass that multiplies them.
        route = solvers.choose(*data.matrix.shape, self.components or DEFAULT_COMPONENTS)
        one_pass = route == "gram" and self.weights is None
        scatter = cache(partial(gram.scatter, data.matrix))
        with located(option="weights"):
            weights = self._weights(data)
        if weights is None:
            measure = (lambda: scatter().moments) if one_pass else data.matrix.moments
            moments = data.matrix.known_moments = context.remember(measure)
        else:
            counting = data.matrix if weights.all() else data.matrix.rows(weights > 0)
            moments = context.remember(counting.moments, weights[weights > 0])
        if moments.missing.any() or (weights is not None and not weights.all()):
            data.require_complete()
        data.require_variances(moments)
        constant = moments.constant
        active = np.flatnonzero(~constant)
        if not len(active):
            raise ReportError("no variable varies, so there is no PCA. Check the data.")
        varying = counted(len(active), "varying column")
        self.require_room(len(data.individuals), varying, len(active))
        if constant.any():
            names = listed(data.variables[constant])
            context.note(say("pca-constant", count=constant.sum(), names=names))
        after_pareto = data.rescalings[-1:] == ["pareto"]
        is_scaled = after_pareto or data.rescalings[-1:] == ["clip"]
        scale = not is_scaled if self.scale is None else self.scale
        if not scale and not 1 / _MOST_VARIANCE < moments.squares.max() < _MOST_VARIANCE:
            raise ReportError(
                "these values are too large or too small for an unscaled PCA: the steps after it "
                "would overflow. Change their units, or set `scale: true`.",
                option="scale",
            )
        geometry = Standardization.of(
            moments.columns(active), len(data.individuals), scale, self.divisor
        )
        z = geometry.encode(data.matrix.columns(active))
        with located(option="orient"):
            products = (lambda: scatter().among(active)) if one_pass else None
            fit = context.remember(
                decompose, z, geometry, weights, self.components, self.sign, None, products
            )
            result = self._oriented(Pca(data, active, fit))
        result = self.finished(result, context)
        if scale and after_pareto:
            context.warn(say("pca-undoes-pareto"))
        context.describe(self._description(result, scale))
        return result

    def _description(self, result: Pca, scaled: bool) -> str:
        fit, (rows, columns) = result.fit, result.fit.shape
        constant = len(result.dataset.variables) - columns
        size = {"rows": rows, "columns": columns, "constant": constant}
        solver, divisor = say("solver", solver=fit.solver), self.divisor.replace("-", " − ")
        how = {"scaled": scaled, "weights": self.weights, "solver": solver, "divisor": divisor}
        method = say("pca-method", **size, **how)
        kept = kept_in_words(result)
        oriented = listed(
            say("pca-oriented", name=name, axis=axis) for axis, name in self._wanted()
        )
        return sentences(method, kept, say("pca-signs", sign=self.sign, oriented=oriented))

    def _wanted(self) -> list[tuple[str, str]]:
        """`orient` as pairs of a component's name and a variable."""
        wanted = {"PC1": self.orient} if isinstance(self.orient, str) else self.orient
        return [(f"PC{axis}" if axis.isdigit() else axis, name) for axis, name in wanted.items()]

    def _weights(self, data: Dataset) -> Floats | None:
        if self.weights is None:
            return None
        if self.weights in data.variables:
            raise ReportError(f"'{self.weights}' is a variable. List it under `annotations`.")
        weights = data.numbers(self.weights)
        if not (valid := weights >= 0).all():
            row = data.individuals[valid.argmin()]
            raise ReportError(f"the weight of row '{row}' is missing or negative. Correct it.")
        if (weights > 0).sum() < 2:
            raise ReportError("at least two rows need a weight above zero. Choose another column.")
        return weights

    def _oriented(self, result: Pca) -> Pca:
        import numpy as np

        from reportgen.table import position

        signs = np.ones(result.fit.count)
        for name, variable in self._wanted():
            if name not in result.components:
                raise ReportError(unknown("component", name, result.components))
            axis = result.components.tolist().index(name)
            loading = result.fit.loadings[position(result.variables, variable, "variable"), axis]
            if abs(loading) < 1e-9:
                raise ReportError(f"'{variable}' has no loading on {name}. Choose another.")
            signs[axis] = np.sign(loading)
        return replace(result, fit=result.fit.flipped(signs)) if self.orient else result
