"""Typesets TeX as SVG, which browsers and the PDF show alike."""

from dataclasses import dataclass
from functools import lru_cache
from xml.etree import ElementTree

from reportgen.errors import ReportError
from reportgen.prose import tex

# ziamath stretches brackets correctly only at the size that it loads its font with.
_SIZE = 24


@dataclass(frozen=True)
class Typeset:
    """Lengths are in ems. `depth` is how far it reaches below the baseline."""

    svg: bytes
    width: float
    height: float
    depth: float


@lru_cache(maxsize=1024)
def typeset(formula: tex.Formula) -> Typeset:
    from ziamath.config import config
    from ziamath.tex import tex2mml
    from ziamath.zmath import Math

    source, literals = tex.prepare(formula)
    # Plain paths: <symbol> and <use> are slower to turn into PDF.
    config.svg2, config.precision = False, 2
    try:
        mathml = ElementTree.fromstring(tex2mml(source, inline=not formula.display))
        tex.fill(mathml, literals)
        image = Math(mathml, size=_SIZE, margin=0.6).svgxml()
    except Exception:  # The typesetter's errors share no base class.
        raise ReportError(
            f"cannot typeset `{formula.spoken}`. Write it with simpler commands."
        ) from None
    _, top, width, height = (float(part) / _SIZE for part in image.attrib["viewBox"].split())
    image.set("fill", "#1c2430")
    return Typeset(ElementTree.tostring(image), width, height, top + height)
