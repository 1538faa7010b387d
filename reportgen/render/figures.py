"""Draws a figure node as SVG. This is what worker processes run."""

import io
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from reportgen.resources import shipped

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, in an order that alternates dark and light, then some of Tol's.
PALETTE = (
    *("#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9"),
    *("#332288", "#999933", "#882255", "#44aa99"),
)
_RASTER_DPI = 200


@cache
def _settings() -> dict[Any, Any]:
    """matplotlib's defaults, whatever the user's matplotlibrc says, with the project's look."""
    import matplotlib
    from cycler import cycler
    from matplotlib import font_manager

    # Under a name of its own, so that a copy on the system can never stand in for it.
    for face, weight in (("Regular", 400), ("Semibold", 700)):
        file = str(shipped("templates") / "fonts" / f"SourceSans3-{face}.ttf")
        entry = font_manager.FontEntry(file, name="Report Sans", weight=weight, size="scalable")
        font_manager.fontManager.ttflist.append(entry)
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    return defaults | {
        "font.family": ["Report Sans", "DejaVu Sans"],
        "font.size": 9,
        "text.color": "#1c2430",
        "text.parse_math": False,
        "axes.prop_cycle": cycler(color=PALETTE),
        "svg.hashsalt": "reportgen",
    }


def build(draw: partial[None], width: float, height: float) -> "Figure":
    from matplotlib.backends.backend_svg import FigureCanvasSVG
    from matplotlib.figure import Figure

    figure = Figure((width / 72, height / 72), dpi=72, frameon=False)
    FigureCanvasSVG(figure)
    draw(figure)
    return figure


def svg(draw: partial[None], width: float, height: float) -> bytes:
    import matplotlib

    file = io.BytesIO()
    with matplotlib.rc_context(_settings()):
        metadata = dict.fromkeys(["Date", "Creator", "Format", "Type"])
        build(draw, width, height).savefig(file, format="svg", dpi=_RASTER_DPI, metadata=metadata)
    return file.getvalue()


def _sample(figure: "Figure") -> None:
    figure.add_axes((0, 0, 1, 1)).set_axis_off()
    figure.text(0, 0, "0")


def warm_up() -> None:
    """Load matplotlib and the fonts, before there is anything to draw."""
    svg(partial(_sample), 72, 72)
