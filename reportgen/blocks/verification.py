"""Evidence that an analysis is right."""

from functools import partial

from reportgen._support.formatting import significant
from reportgen._support.messages import listed, say, sentences
from reportgen.blocks.base import Axes, Captioned
from reportgen.document import Check, Group, Prose, Shown, slot
from reportgen.hints import Analysis
from reportgen.kinds import Block, Context

_FORMULAS = {
    "orthonormal": (r"$V^\top V = I$", ""),
    "eigenpairs": (r"$Cv = \lambda v$", ""),
    "vectors": (r"$Z^\top Z$", "$Z$"),
    "scores": ("$ZV = UD$", ""),
    "coordinates": (r"$V\sqrt{\lambda}$", ""),
}
_MOST_CELLS_SOLVED_TWICE = 10_000_000


class Identities(Block[Analysis]):
    """Verifies what must hold of the analysis, with each residual. A failure fails the build."""

    kind = "identities"
    example = "identities"
    needs = "analysis"

    second_solver: bool | None = None
    """Whether to solve it again by another method. By default, up to ten million values."""

    def show(self, source: Analysis, context: Context) -> Shown:
        from reportgen.numerics import identities

        fit = source.fit
        rows, columns = fit.shape
        twice = self.second_solver
        twice = rows * columns <= _MOST_CELLS_SOLVED_TWICE if twice is None else twice
        residuals, limit = (
            identities.from_data(fit) | source.identities(),
            identities.tolerance(fit),
        )
        remarks, solver = [say("identities-limit", limit=limit)], ""
        if twice:
            other = source.second_opinion
            residuals |= identities.against(fit, other)
            solver = say("solver", solver=other.solver)
            if skipped := listed(source.components[~other.comparable]):
                remarks.append(say("identities-not-compared", axes=skipped))
        else:
            remarks.append(say("identities-one-solver"))
        checks = []
        for name, value in residuals.items():
            formula, matrix = _FORMULAS.get(name, ("", ""))
            claim = say("identity", name=name, formula=formula, matrix=matrix, solver=slot(0))
            checks.append(
                Check(Prose(claim, (solver,)), bool(value <= limit), significant(value, 2))
            )
        return Group("checks", tuple(checks), sentences(*remarks))


class SolverAgreement(Captioned[Analysis]):
    """Eigenvectors of the Gram matrix against singular vectors from an independent solver."""

    kind = "solver_agreement"
    main = "axes"
    example = "solver_agreement: {axes: [1, 2]}"
    needs = "analysis"

    axes: Axes | None = None
    """A panel for each. By default, the first three."""

    def show(self, source: Analysis, context: Context) -> Shown:
        from reportgen.plots import agreement
        from reportgen.plots.points import Points

        fit, other = source.fit, source.second_opinion
        axes = source.leading_axes(self.axes, 3)
        sides = [(fit.loadings, fit.solver), (other.vectors, other.solver)]
        (singular, by), (eigen, gram) = sides if fit.solver == "svd" else sides[::-1]
        panels = [
            agreement.Comparison(source.axis_name(at), Points(singular[:, at], eigen[:, at]))
            for at in axes
        ]
        differences = eigen - singular
        loose = listed(source.components[axes[~other.comparable[axes]]])
        found = sentences(
            say("solvers-difference", value=abs(differences[:, axes]).max()),
            loose and say("solvers-not-unique", axes=loose),
        )
        columns = min(len(axes), 3)
        titles = (say("singular-vector"), say("eigenvector"))
        return self.figure(
            partial(agreement.comparisons, panels=panels, titles=titles, columns=columns),
            say(
                "solvers-caption", first=say("solver", solver=gram), second=say("solver", solver=by)
            ),
            sentences(say("solvers-alt"), found),
            height=30 + 150 * -(-len(axes) // columns),
            width=110 + 135 * columns,
            note=sentences(say("solvers-signs"), found),
            data=source.by_variable(differences).take(columns=axes),
        )
