"""Rewrites matplotlib's SVG so that it is small, quick to print, and fit to stand inside a page."""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby
from xml.etree.ElementTree import Element, fromstring

ID_PREFIX = "\ue003"
"""Starts every id. A page replaces it, since the ids of all its figures must differ."""

_FINE_DECIMALS = re.compile(r"-?[0-9]+\.[0-9]{3,}(?![0-9e])")
_COMMAND = re.compile(r"\s*([MLQCz])\s*")
_REFERENCE = re.compile(r"^(url\()?#([^)]*)")
_TURN = re.compile(r"rotate\(-?0( [^)]*)?\)")
_OWN = frozenset(["id", "d", "x", "y", "width", "height", "href", "transform", "opacity"])
_ROOT = {
    "xmlns": "http://www.w3.org/2000/svg",
    "font-family": "Report Sans, sans-serif",
    "stroke-linejoin": "round",
}


def compact(source: bytes) -> Element:
    root = fromstring(source)
    ids: dict[str, str] = {}
    for element in root.iter():
        _simplify(element, ids)
    definitions = Element("defs")
    for element in root.iter():
        if (name := element.attrib.pop("id", None)) in ids:
            element.set("id", ids[str(name)])
    _regroup(root, definitions)
    root.insert(0, definitions)
    root.attrib = _ROOT | {"viewBox": root.attrib["viewBox"]}
    return root


def _rounded(text: str) -> str:
    return _FINE_DECIMALS.sub(lambda found: f"{round(float(found[0]), 2):g}", text)


@lru_cache(maxsize=1024)
def _declarations(style: str) -> dict[str, str]:
    pairs = (part.partition(":") for part in style.split(";") if part.strip())
    declared = {name.strip(): value.strip() for name, _, value in pairs}
    return {name: value for name, value in declared.items() if name != "font-family"}


def _runs_right_to_left(text: str) -> bool:
    """Whether its first letter does. matplotlib decides in the same way for an exported image."""
    directions = map(unicodedata.bidirectional, text)
    return next((each for each in directions if each in ("L", "R", "AL")), "L") != "L"


def _simplify(element: Element, ids: dict[str, str]) -> None:
    element.tag, element.tail = element.tag.rpartition("}")[2], None
    if element.tag not in ("text", "tspan"):
        element.text = None
    elif element.text and _runs_right_to_left(element.text):
        # Or the sign that ends a Hebrew or Arabic label would stand at its start.
        element.text = f"\N{RIGHT-TO-LEFT ISOLATE}{element.text}\N{POP DIRECTIONAL ISOLATE}"
    given = {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
    style = _declarations(given.pop("style", ""))
    # The one property that matplotlib sets which is no attribute.
    given |= {"style": "image-rendering:pixelated"} if "image-rendering" in style else style
    for name, value in given.items():
        if name == "d":
            given[name] = _COMMAND.sub(r"\1", _rounded(value)).strip()
        elif name in ("x", "y", "width", "height"):
            given[name] = _rounded(value)
        elif name == "href" or value.startswith("url("):
            given[name] = _REFERENCE.sub(
                lambda found: (
                    f"{found[1] or ''}#" + ids.setdefault(found[2], f"{ID_PREFIX}{len(ids)}")
                ),
                value,
            )
    if _TURN.fullmatch(given.get("transform", "")):
        del given["transform"]
    element.attrib = given


def _regroup(parent: Element, definitions: Element) -> None:
    """Drop the groups that do nothing, and give neighbours that look alike one group."""
    children: list[Element] = []
    for child in parent:
        if child.tag == "defs":
            definitions.extend(each for each in child if "id" in each.attrib)
        elif child.tag == "g":
            _regroup(child, definitions)
            children += [child] if child.attrib and len(child) else list(child)
        elif child.tag != "metadata" and child.get("d") != "":
            children.append(child)
    parent[:] = []
    for look, run in groupby(children, _look):
        first, *others = members = list(run)
        if not look or not others:
            parent.extend(members)
            continue
        group = Element("g", look)
        for member in members:
            member.attrib = {name: v for name, v in member.attrib.items() if name not in look}
            group.extend(member if member.tag == "g" and not member.attrib else [member])
        if first.tag == "g":
            _regroup(group, definitions)
        elif _are_plain_lines(look, members):
            group = Element("path", look, d="".join(member.attrib["d"] for member in members))
        parent.append(group)


def _are_plain_lines(look: dict[str, str], members: list[Element]) -> bool:
    """Whether one path would look the same: where translucent lines cross, it would not."""
    opaque_strokes = look.get("fill") == "none" and "stroke-opacity" not in look
    return opaque_strokes and all(member.keys() == ["d"] for member in members)


def _look(element: Element) -> dict[str, str]:
    """What a group can hold in the element's stead. A clip moves with a transform, so not then."""
    if "transform" in element.attrib and "clip-path" in element.attrib:
        return {}
    return {name: value for name, value in element.attrib.items() if name not in _OWN}
