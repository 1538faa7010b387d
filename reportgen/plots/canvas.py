"""The figure that every drawing is given."""

from typing import cast

from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from reportgen.plots.marks import NamedPoints


class Canvas(Figure):
    """A matplotlib figure, measured in points, that knows its `language` and its `named_points`."""

    def __init__(self, width: float, height: float, language: str = "en") -> None:
        super().__init__((width / 72, height / 72), dpi=72, frameon=False)
        FigureCanvasSVG(self)
        self.language = language
        self.named_points: list[NamedPoints] = []


def of(axes: Axes) -> Canvas:
    return cast(Canvas, axes.get_figure(root=True))
