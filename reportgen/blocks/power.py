"""How the power method converges."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from reportgen._support.formatting import counted, general, significant
from reportgen.blocks.base import Axes, Captioned, part_shown, table_node
from reportgen.document import Figure, Node
from reportgen.errors import ReportError, listing
from reportgen.kinds import Context
from reportgen.options import Count

if TYPE_CHECKING:
    from reportgen.plots.curves import CurvePanel
    from reportgen.results.power import PowerRun

_ROUNDING = 1e-16


class OfPowerMethod(Captioned["PowerRun"]):
    needs = "power_method"
    main = "axes"

    axes: Axes | None = None
    """Which components to show. By default, all that the power method looked for."""

    def chosen(self, run: PowerRun) -> list[int]:
        if self.axes and max(self.axes) > len(run.traces):
            raise ReportError(
                f"the power method found {counted(len(run.traces), 'component')}. Lower `axes`, "
                "or raise its `components`.",
                option="axes",
            )
        return [number - 1 for number in self.axes or range(1, len(run.traces) + 1)]


def _verdict(run: PowerRun, axes: Sequence[int]) -> str:
    done = listing(run.components[axis] for axis in axes if run.converged(axis))
    failed = listing(run.components[axis] for axis in axes if not run.converged(axis))
    verdicts = [done and f"{done} converged", failed and f"{failed} did not converge"]
    return (
        f"{'; '.join(filter(None, verdicts))} to a residual of {general(run.tolerance)} in "
        f"{counted(run.iterations, 'iteration')}."
    )


class PowerIterations(OfPowerMethod):
    """For each component, the vector after each iteration against the true axis."""

    kind = "power_iterations"
    example = "power_iterations: {axes: 1}"

    panels: Annotated[Count, Field(le=30)] = 10
    """The most panels for a component: the first iterations, and the last."""

    def show(self, source: PowerRun, context: Context) -> Sequence[Node]:
        first, *others = [self._component(source, axis) for axis in self.chosen(source)]
        return [first, *(replace(figure, id=None) for figure in others)]

    def _component(self, run: PowerRun, axis: int) -> Figure:
        import numpy as np

        from reportgen.plots import agreement
        from reportgen.plots.points import Points
        from reportgen.table import Table

        trace, name = run.traces[axis], run.components[axis]
        true = run.analysis.fit.loadings[:, axis]
        shown = [*range(1, min(self.panels, run.iterations)), run.iterations]
        sign = np.sign(trace.iterates[run.iterations] @ true) or 1
        vectors = {f"iteration {step}": sign * trace.iterates[step] for step in shown}
        angles = [significant(np.degrees(trace.angles[step]), 2) for step in shown]
        panels = [
            agreement.Comparison(f"{step}:  {angle}°", Points(true, vector))
            for step, angle, vector in zip(shown, angles, vectors.values(), strict=True)
        ]
        columns = min(5, len(panels))
        titles = (f"Loading on {name}", "Power method")
        return self.figure(
            partial(agreement.comparisons, panels=panels, titles=titles, columns=columns),
            f"The power method on its way to {name}.",
            f"The angle to {name} goes from {angles[0]}° to {angles[-1]}°.",
            height=30 + 98 * -(-len(panels) // columns),
            width=128 + 85 * columns,
            note=f"Each panel gives the iteration and the angle to {name}. {_verdict(run, [axis])}",
            data=Table.of_columns(run.analysis.variables, {name: true, **vectors}),
        )


class PowerConvergence(OfPowerMethod):
    """The power method's error against theory and against better methods, with a summary."""

    kind = "power_convergence"
    example = "power_convergence"

    tables: bool = True
    """Whether to follow the figure with `power_method.summary` and `power_method.comparison`."""

    def show(self, source: PowerRun, context: Context) -> Sequence[Node]:
        from reportgen.plots import curves

        axes = self.chosen(source)
        drawn = axes[:4]
        panels = [self._angles(source, axis) for axis in drawn]
        panels += [self._residuals(source, axis) for axis in drawn]
        products = counted(source.iterations * len(source.traces), "product")
        figure = self.figure(
            partial(
                curves.curves,
                panels=panels,
                x_title="Iteration",
                columns=len(drawn),
                log=True,
                whole=True,
            ),
            "Convergence of the power method.",
            f"Angles and residuals against the iteration. {_verdict(source, axes)}",
            height=290,
            note="Above: the angle to the true axis, the rate that the eigenvalues predict, and "
            "the floor that deflation inherits from earlier vectors. Subspace iteration and "
            f"Lanczos end on the same {products} in all. Below: the relative residual. "
            f"{part_shown(len(drawn), len(axes), 'first components')}{_verdict(source, axes)}",
            data=source.tables()["iterations"](),
        )
        caption = "The power method after its last iteration. Angles are in degrees."
        summary = table_node(source.tables()["summary"]().take(axes), caption)
        caption = f"The angle in degrees that each method reaches with {products}."
        comparison = table_node(source.tables()["comparison"]().take(axes), caption)
        return [figure, summary, comparison] if self.tables else [figure]

    def _angles(self, run: PowerRun, axis: int) -> CurvePanel:
        import numpy as np

        from reportgen.plots.curves import Curve, CurvePanel

        trace, steps = run.traces[axis], np.arange(run.iterations + 1.0)
        angles = np.degrees(np.maximum(trace.angles, _ROUNDING))
        beside = partial(Curve, in_view=False)
        lines = [
            Curve("Power method", steps, angles, marked=run.iterations <= 20),
            beside("Subspace iteration", steps[1:], run.rivals["subspace"][:, axis], 1),
            beside("Lanczos", steps[1:], run.rivals["lanczos"][:, axis], 2),
            beside("Predicted rate", steps, run.predicted_angles(axis), 0, guide=True),
        ]
        if axis:
            floor = np.full(2, np.degrees(max(trace.inherited, _ROUNDING)))
            lines.append(Curve("Inherited error", steps[[0, -1]], floor, 3, guide=True))
        return CurvePanel(lines, "Angle (degrees)", run.components[axis])

    def _residuals(self, run: PowerRun, axis: int) -> CurvePanel:
        import numpy as np

        from reportgen.plots.curves import Curve, CurvePanel

        steps = np.arange(run.iterations + 1.0)
        residuals = np.maximum(run.traces[axis].residuals, _ROUNDING)
        lines = [
            Curve("Power method", steps, residuals, marked=run.iterations <= 20),
            Curve("Tolerance", steps[[0, -1]], np.full(2, run.tolerance), 1, guide=True),
        ]
        return CurvePanel(lines, "Residual")
