"""Puts a typeset formula in a page, as SVG that browsers and the PDF show alike."""

from markupsafe import Markup, escape

from reportgen._support.images import data_uri
from reportgen.plots.style import INK
from reportgen.prose import tex
from reportgen.prose.tags import Tag
from reportgen.render.outline import Target

_BOX = "width:{:.3f}em;height:{:.3f}em;vertical-align:{:.3f}em"
_ON_SCREEN = Markup(
    '<svg class="math" role="img" aria-label="{}" viewBox="{}" fill="currentColor" style="{}">'
    "{}</svg>"
)
_NUMBERED = Markup('<span class="display numbered"{}{}>{}<span class="tag">{}</span></span>')
# In ems: the stylesheet's room for a number, and a generous letter.
_NUMBER_ROOM, _LETTER = 2.2, 0.56


def markup(formula: tex.Formula, printed: bool) -> Markup:
    """On a screen it takes the colour of the text around it."""
    image = tex.typeset(formula)
    box = _BOX.format(image.width, image.height, -image.depth)
    if not image.shapes:
        # Such as $\quad$, which takes room and has nothing to be read out.
        blank = Markup('<span style="padding-left:{:.3f}em"></span>').format(image.width)
        return blank if image.width > 0.02 else Markup()
    if not printed:
        return _ON_SCREEN.format(formula.spoken, image.view_box, box, Markup(image.shapes))
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{image.view_box}" fill="{INK}">'
        f"{image.shapes.replace('currentColor', INK)}</svg>"
    )
    address = data_uri(svg.encode(), "image/svg+xml")
    return Markup('<img class="math" src="{}" alt="{}" style="{}">').format(
        address, formula.spoken, box
    )


def display(formula: tex.Formula, target: Target | None, tag: Tag | None, printed: bool) -> Markup:
    """On lines of its own, with its tag or its number in the margin."""
    image = markup(formula, printed)
    anchor = Markup(' id="{}"').format(target.anchor) if target else ""
    if tag and not tag.in_row:
        text = tag_text(tag, printed)
        shown = text if tag.bare else Markup("({})").format(text)
        return _NUMBERED.format(anchor, _room_for(tag), image, shown)
    if target and not tag:
        return _NUMBERED.format(anchor, "", image, f"({target.number})")
    return Markup('<span class="display"{}>{}</span>').format(anchor, image) if image else image


def tag_text(tag: Tag, printed: bool) -> Markup:
    return escape(tag.text) if isinstance(tag.text, str) else markup(tag.text, printed)


def _room_for(tag: Tag) -> Markup:
    """A long tag, such as (by independence), moves the formula to the left."""
    width = len(tag.text) * _LETTER if isinstance(tag.text, str) else tex.typeset(tag.text).width
    room = width + 2 * _LETTER
    if room <= _NUMBER_ROOM:
        return Markup()
    return Markup(' style="--tag:min({:.1f}em,40%)"').format(room)
