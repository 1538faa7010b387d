"""Rewrites the images that WeasyPrint would print otherwise than a browser shows them."""

import io
import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

from reportgen.errors import ReportError

if TYPE_CHECKING:
    from PIL.Image import Image

LABEL = "html-label"
"""Takes the place of a `foreignObject`. Its text is a whole HTML document that holds the label."""

_SVG = "{http://www.w3.org/2000/svg}"
_NEEDS_REWRITING = re.compile(rb"foreignObject|switch>|light-dark\(|@import")
_BRACKETED = r"(?:[^(),]|\((?:[^()]|\([^()]*\))*\))*+"
_LIGHT_DARK = re.compile(rf"light-dark\(({_BRACKETED}),{_BRACKETED}\)")
# A browser fetches nothing for an image either.
_IMPORT = re.compile(r"""@import\s*(?:"[^"]*"|'[^']*'|\([^()]*\)|[^;"'(])*+;?""")
_SELECTED_BY = ("id", "class")
_INHERITED = ("color", "font-family", "font-size", "font-style", "font-weight")
# The elements around a label pass its lettering on, and draw nothing.
_PLAIN_BOX = (
    "display:block!important;background:none!important;opacity:1!important;border:0!important;"
    "margin:0!important;padding:0!important;transform:none!important;max-width:none!important;"
    "width:auto!important;position:static!important;overflow:visible!important"
)
# WeasyPrint makes room for the words alone, and then wraps them to fit such a space in as well.
_SPACE_AT_LINE_END = re.compile(r"(?<![ \t\n])[ \t\n]++(?=(?:</\w+>\s*){0,9}(?:</div>|</p>|<br))")
_UNPRINTABLE = {"math": "a formula in MathML", "canvas": "a canvas", "iframe": "another page"}


def require_printable(address: str) -> None:
    """Refuse an embedded SVG with a label that the PDF cannot show rightly."""
    media_type, _, content = address.partition(";base64,")
    if media_type != "data:image/svg+xml":
        return
    for label in fromstring(b64decode(content)).iter(f"{_SVG}foreignObject"):
        for element in label.iter():
            if held := _UNPRINTABLE.get(_name(element)):
                raise ReportError(
                    f"a label in this SVG (a foreignObject) holds {held}, which the PDF cannot "
                    "show. Export the image as PNG, or build with `--format html`."
                )


def svg(content: bytes) -> bytes:
    if not _NEEDS_REWRITING.search(content):
        return content
    root = fromstring(content)
    for element in root.iter():
        element.attrib = {name: _light(value) for name, value in element.attrib.items()}
        if _name(element) == "style":
            element.text = _light(_IMPORT.sub("", element.text or ""))
    for switch in list(root.iter(f"{_SVG}switch")):
        switch[:] = [child for child in switch if _is_chosen(child)][:1]
    styles = "".join(style.text or "" for style in root.iter(f"{_SVG}style"))
    for *outer, label in list(_labels(root, [])):
        document = _document([*outer, label], styles)
        label.tag, label.text, label[:] = f"{_SVG}g", None, []
        place = {name: label.attrib.pop(name, "0") for name in ("x", "y", "width", "height")}
        SubElement(label, LABEL, place).text = document
    return tostring(root)


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _light(css: str) -> str:
    """Of the colours that draw.io gives for a light and a dark page, paper takes the first."""
    return _LIGHT_DARK.sub(r"\1", css)


def _is_chosen(option: Element) -> bool:
    """A `switch` shows only its first child that the viewer can. WeasyPrint would draw them all."""
    if _name(option) in ("title", "desc", "metadata"):
        return False
    extension = option.get("requiredExtensions", "http://www.w3.org/1999/xhtml")
    return extension.startswith("http://www.w3.org/") and "en" in option.get("systemLanguage", "en")


def _labels(element: Element, outer: list[Element]) -> Iterator[list[Element]]:
    """Each `foreignObject`, after the elements around it."""
    if _name(element) == "foreignObject":
        yield [*outer, element]
    else:
        for child in element:
            yield from _labels(child, [*outer, element])


def _document(path: list[Element], styles: str) -> str:
    """The label within copies of the elements around it, so that the SVG's styles apply to it."""
    inner = body = Element("body", style="margin:0;font-family:sans-serif")
    for element in path:
        style = ";".join([*_lettering(element), element.get("style", ""), _PLAIN_BOX])
        names = {name: value for name, value in element.items() if name in _SELECTED_BY}
        tag = "svg-root" if _name(element) == "svg" else _name(element)
        inner = SubElement(inner, tag, names, style=style)
    inner.text = path[-1].text
    inner.extend(deepcopy(child) for child in path[-1])
    for element in inner.iter():
        element.tag = _name(element)
    content = _SPACE_AT_LINE_END.sub("", tostring(body, "unicode", method="html"))
    # Outside a layer, WeasyPrint lets a rule with an id win over an element's own `style`.
    sheet = "@layer {" + styles.replace("</", r"<\/") + "}"
    return f"<!doctype html><style>{sheet}</style>{content}"


def _lettering(element: Element) -> Iterator[str]:
    """Attributes as CSS, in which a size needs its unit."""
    for name in _INHERITED:
        if value := element.get(name):
            unit = "px" if name == "font-size" and value[-1].isdigit() else ""
            yield f"{name}:{value}{unit}"


def raster(content: bytes, archival: bool) -> bytes:
    """WeasyPrint garbles 16-bit greys, and PDF/A with an RGB profile allows no CMYK."""
    from PIL import Image, ImageOps

    with Image.open(io.BytesIO(content)) as image:
        if image.mode.startswith("I"):
            converted = image.convert("I").point(lambda level: level / 257).convert("L")
        elif image.mode == "CMYK" and archival:
            converted = _as_rgb(ImageOps.exif_transpose(image))
        else:
            return content
        file = io.BytesIO()
        converted.save(file, image.format, quality=95, icc_profile=None)
    return file.getvalue()


def _as_rgb(image: "Image") -> "Image":
    """Through the image's own colour profile, if it has one that can be used."""
    from PIL import ImageCms

    with suppress(KeyError, ImageCms.PyCMSError):
        own, srgb = io.BytesIO(image.info["icc_profile"]), ImageCms.createProfile("sRGB")
        image = ImageCms.profileToProfile(image, own, srgb, outputMode="RGB") or image
    return image.convert("RGB")
