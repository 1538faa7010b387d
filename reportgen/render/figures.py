"""Draws a figure node, for a page or as a file of its own. Worker processes run this."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree

from reportgen._support.messages import translated
from reportgen.plots import marks, style
from reportgen.render import fonts
from reportgen.render.svg import compact

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from reportgen import document
    from reportgen.plots.canvas import Canvas
    from reportgen.spec.settings import Settings

_RASTER_DPI = 200
# A PDF takes about a second for 3,000 vector markers, however many panels they are spread over.
_MOST_MARKERS = 800
_EXPORT_DPI = 300
_NO_METADATA = {"svg": ("Date", "Creator", "Format", "Type"), "png": ("Software",)}


@dataclass(frozen=True)
class Look:
    """All that a spec's settings change in a figure. The fonts only measure its text."""

    palette: tuple[str, ...] = style.PALETTE
    regular: fonts.Font = fonts.REGULAR
    bold: fonts.Font = fonts.BOLD
    language: str = "en"


_USUAL = Look()


def job(figure: "document.Figure", settings: "Settings") -> partial[bytes]:
    faces = fonts.faces(settings)
    regular = faces["regular"]
    look = Look(
        settings.palette or style.PALETTE, regular, faces.get("bold", regular), str(settings.lang)
    )
    return partial(svg, figure.draw, figure.width, figure.height, look)


@cache
def rc_params(look: Look) -> dict[Any, Any]:
    """matplotlib's defaults, whatever the user's matplotlibrc says, with the project's look."""
    import matplotlib
    from matplotlib import font_manager, rcsetup

    # Under a name of its own, so that a copy on the system can never stand in for it.
    family = f"Report {look.regular.digest} {look.bold.digest} Sans"
    for font, weight in ((look.regular, 400), (look.bold, 700)):
        entry = font_manager.FontEntry(str(font.path), name=family, weight=weight, size="scalable")
        font_manager.fontManager.ttflist.append(entry)
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    return defaults | {
        "font.family": [family, "DejaVu Sans"],
        "font.size": 9,
        "text.color": style.INK,
        "text.parse_math": False,
        "axes.prop_cycle": rcsetup.cycler(color=look.palette),
        "svg.hashsalt": "reportgen",
        "svg.fonttype": "none",
    }


@contextmanager
def _styled(settings: dict[Any, Any]) -> Iterator[None]:
    import matplotlib

    with matplotlib.rc_context(settings), warnings.catch_warnings():
        # The browser or the PDF sets the text, and finds a font for what these lack.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        yield


def build(draw: partial[None], width: float, height: float, look: Look = _USUAL) -> "Canvas":
    from reportgen.plots.canvas import Canvas

    figure, draw = Canvas(width, height, look.language), partial(draw)
    arguments, keywords = translated((draw.args, draw.keywords), look.language)
    draw.func(*arguments, figure, **keywords)
    return figure


def svg(draw: partial[None], width: float, height: float, look: Look = _USUAL) -> bytes:
    """Text stays text, in the page's font. `<metadata>` tells where the named points are."""
    file = io.BytesIO()
    with _styled(rc_params(look)):
        figure = build(draw, width, height, look)
        _rasterize_crowds(figure)
        described = marks.describe(figure.named_points, height)
        metadata = dict.fromkeys(_NO_METADATA["svg"])
        figure.savefig(file, format="svg", dpi=_RASTER_DPI, metadata=metadata)
    root = compact(file.getvalue())
    for name, text in described.items():
        ElementTree.SubElement(root, "metadata", {"class": name}).text = text
    return ElementTree.tostring(root, encoding="unicode").encode()


def _rasterize_crowds(figure: "Figure") -> None:
    from matplotlib.collections import PathCollection

    clouds = [c for axes in figure.axes for c in axes.collections if isinstance(c, PathCollection)]
    counts = [0 if each.get_rasterized() else len(each.get_offsets()) for each in clouds]  # type: ignore[arg-type]
    if sum(counts) > _MOST_MARKERS:
        for cloud in clouds:
            cloud.set_rasterized(True)


def _sample(figure: "Figure") -> None:
    figure.add_axes((0, 0, 1, 1)).set_axis_off()
    figure.text(0, 0, "0")


def warm_up() -> None:
    """Load matplotlib and the fonts, before there is anything to draw."""
    svg(partial(_sample), 72, 72)


def image(kind: str, draw: partial[None], width: float, height: float, look: Look) -> bytes:
    """A figure as a file of its own, whose text needs no font from a page."""
    file = io.BytesIO()
    with _styled(rc_params(look) | {"svg.fonttype": "path"}):
        figure = build(draw, width, height, look)
        figure.set_frameon(True)
        metadata = dict.fromkeys(_NO_METADATA[kind])
        figure.savefig(file, format=kind, dpi=_EXPORT_DPI, facecolor="white", metadata=metadata)
    return file.getvalue()
