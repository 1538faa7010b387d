"""The look that all figures share. Lengths are in points."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from reportgen._support.formatting import printable

INK = "#1c2430"
MUTED = "#5a6472"
RULE = "#aab2bd"
GRID = "#e7eaee"
GAP = "#b4b9c0"
"""For rows whose annotation is missing."""

# Okabe and Ito's colours, in an order that alternates dark and light, then some of Tol's.
PALETTE = (
    *("#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9"),
    *("#332288", "#999933", "#882255", "#44aa99"),
)

# A middle tone is bright on a dark page too. screen.css knows this black, and keeps it dark there.
_ON_MIDDLE_TONES = "#000001"

_LIGHTEST_LETTERS = 0.43

SMALL = 8.0
NORMAL = 9.0
LETTER = 4.3
"""About the width of a small letter, for blocks, which size a figure with no font loaded."""

# Groups differ in shape as well as colour, so that they survive greyscale printing.
MARKERS = "os^Dv<>PXph"
DASHES: tuple[Any, ...] = ("-", (0, (5, 1.5)), (0, (4, 1.2, 1, 1.2)), (0, (1, 1.2)))


def colour(position: int) -> str:
    """A colour of the theme's palette, which repeats."""
    from matplotlib import rcParams
    from matplotlib.colors import to_hex

    colours = rcParams["axes.prop_cycle"].by_key()["color"]
    return to_hex(colours[position % len(colours)])


def colours(count: int, palette: tuple[str, ...] = ()) -> list[Any]:
    """`count` colours: the theme's, a list of the user's, or those of a named colour map."""
    from matplotlib import colormaps

    if not palette:
        return [colour(position) for position in range(count)]
    if palette[0].startswith("#"):
        return [palette[position % len(palette)] for position in range(count)]
    named = colormaps[palette[0]]
    if named.N <= 20:
        return [named(position % named.N) for position in range(count)]
    return [named(0.9 * position / max(count - 1, 1)) for position in range(count)]


def legible(shade: Any) -> Any:
    """The same hue, dark enough for small letters."""
    from matplotlib.colors import to_rgb

    parts = to_rgb(shade)
    lightness = sum(share * part for share, part in zip((0.3, 0.59, 0.11), parts, strict=True))
    return tuple(part * min(_LIGHTEST_LETTERS / (lightness or 1), 1) for part in parts)


def distinct(looks: Sequence[int], count: int, palette: tuple[str, ...]) -> list[tuple[float, ...]]:
    """The colours at `looks` among `count`, or `GAP` for −1. One that repeats is paler."""
    from matplotlib.colors import to_rgb

    every, own = [*colours(count, palette), GAP], {}
    repeats: Counter[object] = Counter()
    for look in dict.fromkeys(looks):
        colour = to_rgb(every[look])
        own[look] = (*(1 - (1 - part) / (1 + repeats[colour] % 3) for part in colour), 1.0)
        repeats[colour] += 1
    return [own[look] for look in looks]


def colour_map(palette: tuple[str, ...] = (), *, diverging: bool = False) -> Any:
    from matplotlib import colormaps
    from matplotlib.colors import LinearSegmentedColormap

    if palette and not palette[0].startswith("#"):
        return colormaps[palette[0]].with_extremes(bad=GAP)
    sequential = ("#e3b23c", "#3f9f8f", "#1f5fa0", "#26215c")
    around_zero = ("#a8400f", "#e89a5f", "#ffffff", "#6aaad2", "#134a86")
    stops = palette or (around_zero if diverging else sequential)
    stops = stops if len(stops) > 1 else ("#ffffff", *stops)
    return LinearSegmentedColormap.from_list("", stops).with_extremes(bad=GAP)


def ink_on(shade: Sequence[float]) -> str:
    """White or black, whichever has more contrast by WCAG's measure: never under 4.5 to 1."""
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in shade[:3]
    )
    luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    if 1.05 / (luminance + 0.05) > (luminance + 0.05) / 0.05:
        return "white"
    return _ON_MIDDLE_TONES if luminance < 0.3 else "black"


def width(text: str, size: float = SMALL) -> float:
    from matplotlib import rcParams

    return size * _unit_width(text, tuple(rcParams["font.family"]))


@lru_cache(maxsize=4096)
def _unit_width(text: str, family: tuple[str, ...]) -> float:
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font = FontProperties(family=list(family), size=10)
    return text_to_path.get_text_width_height_descent(printable(text), font, False)[0] / 10


def shorten(text: str, room: float, size: float = SMALL) -> str:
    """Cut from the middle, because long names tend to differ at their ends."""
    shown = text = printable(text)
    kept = min(len(text), int(room / size * 4))
    while kept > 2 and (len(shown) > room or width(shown, size) > room):
        kept -= 1 + kept // 12
        shown = f"{text[: kept - kept // 3]}…{text[len(text) - kept // 3 :]}"
    return shown
