"""Evidence that a PCA is right."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from reportgen._support.formatting import significant
from reportgen.blocks.base import Axes, Captioned
from reportgen.document import Check, Group, Node, Prose
from reportgen.errors import listing
from reportgen.kinds import Block, Context

if TYPE_CHECKING:
    from reportgen.results.analysis import Analysis

_CLAIMS = {
    "orthonormal": r"The loadings are orthonormal: $V^\top V = I$",
    "eigenpairs": r"Each axis is an eigenvector of the covariance: $Cv = \lambda v$",
    "covariance": "The scores are uncorrelated, with the eigenvalues as variances",
    "correlations": "The correlations equal those measured between variables and scores",
    "error": "The error of a reconstruction is what the dropped eigenvalues predict",
    "eigenvalues": "A second solver (%s) finds the same eigenvalues",
    "vectors": r"The eigenvectors of $Z^\top Z$ are the singular vectors of $Z$",
    "scores": "The second solver's factors give the same scores: $ZV = UD$",
    "coordinates": r"They give the same coordinates: $V\sqrt{\lambda}$",
}
_MOST_CELLS_SOLVED_TWICE = 10_000_000


class Identities(Block["Analysis"]):
    """Verifies what must hold of any PCA, and gives each residual. A failure fails the build."""

    kind = "identities"
    example = "identities"
    needs = "pca"

    second_solver: bool | None = None
    """Whether to solve the PCA again by another method. By default, up to ten million values."""

    def show(self, source: Analysis, context: Context) -> Sequence[Node]:
        from reportgen.numerics import identities, solvers

        fit = source.fit
        rows, columns = fit.shape
        twice = self.second_solver
        twice = rows * columns <= _MOST_CELLS_SOLVED_TWICE if twice is None else twice
        residuals, limit = identities.from_data(fit), identities.tolerance(fit)
        remark = f"Residuals are relative, and pass below {significant(limit, 1)}."
        solver = ""
        if twice:
            other = source.second_opinion
            residuals |= identities.against(fit, other)
            solver = solvers.NAMES[other.solver]
            if not other.comparable.all():
                skipped = listing(source.components[~other.comparable])
                remark += f" The vectors of {skipped} are not compared: they are not unique."
        else:
            remark += " No second solver was run."
        checks = tuple(
            Check(Prose.of(_CLAIMS[name], solver), bool(value <= limit), significant(value, 2))
            for name, value in residuals.items()
        )
        return [Group("checks", checks, remark)]


class SolverAgreement(Captioned["Analysis"]):
    """Eigenvectors of the Gram matrix against singular vectors from an independent solver."""

    kind = "solver_agreement"
    main = "axes"
    example = "solver_agreement: {axes: [1, 2]}"
    needs = "pca"

    axes: Axes | None = None
    """A panel for each. By default, the first three."""

    def show(self, source: Analysis, context: Context) -> Sequence[Node]:
        from reportgen.numerics.solvers import NAMES
        from reportgen.plots import agreement
        from reportgen.plots.points import Points

        fit, other = source.fit, source.second_opinion
        axes = source.leading_axes(self.axes, 3)
        sides = [(fit.loadings, fit.solver), (other.vectors, other.solver)]
        (singular, by), (eigen, gram) = sides if fit.solver == "svd" else sides[::-1]
        panels = [
            agreement.Comparison(f"PC{at + 1}", Points(singular[:, at], eigen[:, at]))
            for at in axes
        ]
        differences = eigen - singular
        found = f"The largest difference is {significant(abs(differences[:, axes]).max(), 2)}."
        if loose := [f"PC{at + 1}" for at in axes if not other.comparable[at]]:
            found += f" The vectors of {listing(loose)} are not unique, and need not agree."
        columns = min(len(axes), 3)
        titles = ("Singular vector", "Eigenvector")
        figure = self.figure(
            partial(agreement.comparisons, panels=panels, titles=titles, columns=columns),
            f"Two routes to the loadings: {NAMES[gram]} against {NAMES[by]}.",
            f"Loadings from two solvers. {found}",
            height=30 + 150 * -(-len(axes) // columns),
            width=110 + 135 * columns,
            note=f"Signs are matched. {found}",
            data=source.by_variable(differences).take(columns=axes),
        )
        return [figure]
