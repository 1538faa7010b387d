"""Typesets TeX as SVG, which browsers and the PDF show alike."""

import re
from dataclasses import dataclass
from functools import lru_cache
from xml.etree import ElementTree

from markupsafe import Markup

from reportgen.errors import ReportError
from reportgen.images import data_uri
from reportgen.keeping import kept
from reportgen.plots.style import INK
from reportgen.prose import tex

# ziamath stretches brackets correctly only at the size that it loads its font with.
_SIZE = 24
_NARROW: dict[str | None, str] = {"\u0302": "ˆ", "\u0303": "˜", "~": "˜"}
_SCRIPTED = ("msub", "msup", "msubsup", "munder", "mover", "munderover")
_LARGE = frozenset("∑∏∐∫∬∭∮⋃⋂⨁⨂")
_BOX = "width:{:.3f}em;height:{:.3f}em;vertical-align:{:.3f}em"


@dataclass(frozen=True)
class Typeset:
    """Lengths are in ems. `depth` is how far it reaches below the baseline."""

    view_box: str
    shapes: str
    width: float
    height: float
    depth: float


def markup(formula: tex.Formula, printed: bool) -> Markup:
    """On a screen it takes the colour of the text around it."""
    image = typeset(formula)
    box = _BOX.format(image.width, image.height, -image.depth)
    if not printed:
        return Markup(
            '<svg class="math" role="img" aria-label="{}" viewBox="{}" style="{}">{}</svg>'
        ).format(formula.spoken, image.view_box, box, Markup(image.shapes))
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{image.view_box}" color="{INK}">'
        f"{image.shapes}</svg>"
    )
    address = data_uri(svg.encode(), "image/svg+xml")
    return Markup('<img class="math" src="{}" alt="{}" style="{}">').format(
        address, formula.spoken, box
    )


@lru_cache(maxsize=1024)
@kept
def typeset(formula: tex.Formula) -> Typeset:
    from ziamath.config import config
    from ziamath.tex import tex2mml
    from ziamath.zmath import Math

    source, literals = tex.prepare(formula)
    # Plain paths: <symbol> and <use> are slower to turn into PDF.
    config.svg2, config.precision, config.math.color = False, 1, "currentColor"
    try:
        mathml = ElementTree.fromstring(tex2mml(source, inline=not formula.display))
        tex.fill(mathml, literals)
        _as_in_tex(mathml)
        math = Math(mathml, size=_SIZE, margin=0.6)
        image = math.svgxml()
    except Exception:  # The typesetter's errors share no base class.
        raise ReportError(
            f"cannot typeset `{formula.spoken}`. Write it with simpler commands."
        ) from None
    for letter in "".join([source, *literals]):
        if letter.isprintable() and not letter.isascii() and not math.font.glyphindex(letter):
            raise ReportError(
                f"the font of formulas has no {letter} (U+{ord(letter):04X}). Move it out of "
                f"`{formula.spoken}`, into the text."
            )
    _, top, width, height = (float(part) / _SIZE for part in image.attrib["viewBox"].split())
    return Typeset(image.attrib["viewBox"], _shapes(image), width, height, top + height)


def _as_in_tex(mathml: ElementTree.Element) -> None:
    """Correct what the typesetter would stretch or slant, and TeX does not."""
    for element in mathml.iter():
        tag = element.tag.rpartition("}")[2]
        if tag == "mover" and (accent := _NARROW.get(element[1].text)):
            one_letter = len("".join(element[0].itertext())) == 1
            if one_letter or element.get("accent") or element[1].get("stretchy") == "false":
                element.set("accent", "true")
                element[1].tag, element[1].text = "mtext", accent
        elif tag == "mi" and re.fullmatch("[Α-Ω]", element.text or ""):
            variant = element.get("mathvariant", "normal")
            element.set("mathvariant", "bold" if variant == "bold-italic" else variant)
        elif tag == "mo" and element.text in _LARGE:
            element.set("stretchy", "false")
        # A sign that may stretch has no height, and brackets around it grow to 80 lines.
        if tag in _SCRIPTED and element[0].tag.endswith("mo"):
            element[0].set("stretchy", "false")


def _shapes(image: ElementTree.Element) -> str:
    """Letters of one colour become one path."""
    shapes: list[ElementTree.Element] = []
    for shape in image:
        if shape.tag == "path":
            outline = re.sub(r" ?([A-Z]) ?", r"\1", shape.attrib["d"])
            if shapes and shapes[-1].tag == "path" and shapes[-1].get("fill") == shape.get("fill"):
                outline = shapes.pop().attrib["d"] + outline
            shape.set("d", outline)
        shapes.append(shape)
    return "".join(ElementTree.tostring(shape, encoding="unicode") for shape in shapes)
