"""How the power method converges."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated

from pydantic import Field

from reportgen._support.formatting import counted
from reportgen._support.messages import listed, say, sentences
from reportgen.blocks.base import Axes, Captioned, table_node
from reportgen.blocks.parts import part_shown
from reportgen.document import Figure, Shown, TableNode
from reportgen.errors import ReportError
from reportgen.hints import CurvePanel, PowerRun, Table
from reportgen.kinds import Context
from reportgen.options import Count

_ROUNDING = 1e-16


class OfPowerMethod(Captioned[PowerRun]):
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
    done = listed(run.components[axis] for axis in axes if run.converged(axis))
    failed = listed(run.components[axis] for axis in axes if not run.converged(axis))
    return say(
        "power-verdict", done=done, failed=failed, tolerance=run.tolerance, count=run.iterations
    )


class PowerIterations(OfPowerMethod):
    """For each component, the vector after each iteration against the true axis."""

    kind = "power_iterations"
    example = "power_iterations: {axes: 1}"

    panels: Annotated[Count, Field(le=30)] = 10
    """The most panels for a component: the first iterations, and the last."""

    def show(self, source: PowerRun, context: Context) -> Shown:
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
        angles = np.degrees(trace.angles[shown])
        headings = [say("power-panel", iteration=n, angle=angles[at]) for at, n in enumerate(shown)]
        clouds = [Points(true, vector) for vector in vectors.values()]
        panels = list(map(agreement.Comparison, headings, clouds))
        columns = min(5, len(panels))
        titles = (say("power-loading", axis=name), say("power-name"))
        return self.figure(
            partial(agreement.comparisons, panels=panels, titles=titles, columns=columns),
            say("power-iterations-caption", axis=name),
            say("power-iterations-alt", axis=name, first=angles[0], last=angles[-1]),
            height=30 + 98 * -(-len(panels) // columns),
            width=128 + 85 * columns,
            note=sentences(say("power-iterations-note", axis=name), _verdict(run, [axis])),
            data=Table.of_columns(run.analysis.variables, {name: true, **vectors}),
        )


class PowerConvergence(OfPowerMethod):
    """The power method's error against theory and against better methods, with a summary."""

    kind = "power_convergence"
    example = "power_convergence"

    tables: bool = True
    """Whether to follow the figure with `power_method.summary` and `power_method.comparison`."""

    def show(self, source: PowerRun, context: Context) -> Shown:
        from reportgen.plots import curves

        axes = self.chosen(source)
        drawn = axes[:4]
        panels = [self._angles(source, axis) for axis in drawn]
        panels += [self._residuals(source, axis) for axis in drawn]
        products = source.iterations * len(source.traces)
        draw = partial(curves.curves, panels=panels, x_title=say("iteration"), columns=len(drawn))
        draw = partial(draw, log=True, whole=True)
        alt = sentences(say("convergence-alt"), _verdict(source, axes))
        cut = part_shown(len(drawn), len(axes), "first-components")
        note = sentences(say("convergence-note", count=products), cut, _verdict(source, axes))
        data = source.table("iterations")
        figure = self.figure(
            draw, say("convergence-caption"), alt, height=290, note=note, data=data
        )
        caption = say("power-summary-caption")
        summary = _table(source.table("summary").take(axes), caption)
        caption = say("power-comparison-caption", count=products)
        comparison = _table(source.table("comparison").take(axes), caption)
        return [figure, summary, comparison] if self.tables else [figure]

    def _angles(self, run: PowerRun, axis: int) -> CurvePanel:
        import numpy as np

        from reportgen.plots.curves import Curve, CurvePanel

        trace, steps = run.traces[axis], np.arange(run.iterations + 1.0)
        angles = np.degrees(np.maximum(trace.angles, _ROUNDING))
        beside = partial(Curve, in_view=False)
        lines = [
            Curve(say("power-name"), steps, angles, marked=run.iterations <= 20),
            beside(say("power-subspace"), steps[1:], run.rivals["subspace"][:, axis], 1),
            beside("Lanczos", steps[1:], run.rivals["lanczos"][:, axis], 2),
            beside(say("power-predicted"), steps, run.predicted_angles(axis), 0, guide=True),
        ]
        if axis:
            floor = np.full(2, np.degrees(max(trace.inherited, _ROUNDING)))
            lines.append(Curve(say("power-inherited"), steps[[0, -1]], floor, 3, guide=True))
        return CurvePanel(lines, say("power-angle"), run.components[axis])

    def _residuals(self, run: PowerRun, axis: int) -> CurvePanel:
        import numpy as np

        from reportgen.plots.curves import Curve, CurvePanel

        steps = np.arange(run.iterations + 1.0)
        residuals = np.maximum(run.traces[axis].residuals, _ROUNDING)
        lines = [
            Curve(say("power-name"), steps, residuals, marked=run.iterations <= 20),
            Curve(say("power-tolerance"), steps[[0, -1]], np.full(2, run.tolerance), 1, guide=True),
        ]
        return CurvePanel(lines, say("power-residual"))


def _table(data: Table, caption: str) -> TableNode:
    from reportgen.results.captions import heading

    return replace(table_node(data, caption), header=("", *map(heading, data.names)))
