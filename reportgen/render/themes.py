"""Makes a page around the content. Themes, the user's among them, run in Jinja's sandbox.

They are given nothing but text, numbers, lists and dictionaries.
"""

import hashlib
import json
import traceback
from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import FileSystemLoader, StrictUndefined, TemplateNotFound
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from reportgen._support import images
from reportgen._support.messages import say, section, translated
from reportgen._support.resources import shipped
from reportgen.errors import Location, Problems, ReportError, located
from reportgen.render import fonts, printable
from reportgen.render.editions import Document
from reportgen.spec.settings import Settings

MAIN = "main.html.j2"

# No theme writes this, so none can make the page fetch anything or run another script.
_OPENING = Markup(
    '<!doctype html>\n<html lang="{}">\n<head>\n<meta charset="utf-8">\n'
    '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; img-src data:; '
    "font-src data:; style-src 'unsafe-inline'; form-action 'none'; base-uri 'none'; "
    "script-src 'sha256-{}'\">\n"
)
JINJA_RULES: dict[str, Any] = {"autoescape": True, "trim_blocks": True, "lstrip_blocks": True}
_SIGNS_OF_USE = {"italic": ("<em>", "<i>"), "code": ("<code",)}


def _sandbox(*folders: Path) -> ImmutableSandboxedEnvironment:
    loader = FileSystemLoader([*folders, shipped("templates")], encoding="utf-8-sig")
    return ImmutableSandboxedEnvironment(loader=loader, undefined=StrictUndefined, **JINJA_RULES)


# The user's templates are not kept, since they may change between two builds.
_shipped = cache(_sandbox)


@cache
def _script() -> str:
    return (shipped("templates") / "report.js").read_text(encoding="utf-8")


def page(
    document: Document,
    printed: bool,
    abstract: Markup,
    contents: list[dict[str, object]],
    content: Markup,
    attachments: str,
) -> str:
    """`attachments` stands for the JSON that the script reads."""
    settings, written = document.settings, str(abstract) + str(content)
    faces = {
        face: fonts.address(font, printed)
        for face, font in fonts.faces(settings).items()
        if settings.templates or any(sign in written for sign in _SIGNS_OF_USE.get(face, [""]))
    }
    script = f'<script type="application/json" id="page:data">{attachments}</script>\n'
    # The script fills in the names that are in braces.
    blanks = {name: f"{{{name}}}" for name in ("count", "total", "label", "format")}
    phrases = json.dumps(section("script", settings.lang, **blanks)).replace("<", "\\u003c")
    script += f'<script type="application/json" id="page:words">{phrases}</script>\n'
    title = (
        str(settings.title)
        if "title" in settings.model_fields_set
        else translated(say("untitled"), settings.lang)
    )
    counts = {
        "checks": len(document.checks),
        "failures": sum(not check.passed for check in document.checks),
    }
    values = {
        "words": section("theme", settings.lang, title=title, **counts),
        "theme": f"{settings.theme}.html.j2",
        "title": title,
        "subtitle": str(settings.subtitle or ""),
        "authors": [str(author) for author in settings.author],
        "date": str(settings.date or ""),
        "abstract": abstract,
        "edition": document.edition or "",
        "printed": printed,
        "paper": str(settings.paper),
        "pdf_a": settings.pdf_a,
        "accent": str(settings.accent or ""),
        "logo": images.embedded(settings.logo) if settings.logo else "",
        "fonts": faces,
        **counts,
        "contents": contents if settings.contents and len(contents) > 1 else [],
        "content": content,
        "script": Markup("" if printed else f"{script}<script>{_script()}</script>"),
    }
    digest = b64encode(hashlib.sha256(_script().encode()).digest()).decode()
    opening = str(_OPENING.format(settings.lang, digest))
    if settings.templates:
        return opening + _users(settings.templates, values)
    return opening + _shipped().get_template(f"{settings.theme}.html.j2").render(values)


def require_files(settings: Settings, printed: bool) -> None:
    """Try each file of the look, so that a problem with one can name its option."""
    problems = Problems()
    readers = {
        "logo": _require_printable if printed else images.embedded,
        "templates": _require_main,
    }
    for option, path in vars(settings).items():
        if path and (read := fonts.own_font if option.endswith("font") else readers.get(option)):
            with problems.gather(), located(option=option):
                read(path)
    problems.raise_any()


def _require_printable(image: Path) -> None:
    printable.require_printable(images.embedded(image))


def _require_main(folder: Path) -> None:
    if not (folder / MAIN).is_file():
        raise ReportError(
            f"there is no {folder / MAIN}. Write one that starts with {{% extends theme %}}."
        )


def _users(folder: Path, values: dict[str, object]) -> str:
    try:
        return _sandbox(folder).get_template(MAIN).render(values)
    except Exception as error:  # A template can fail in any way that an expression can.
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if Path(frame.filename).is_relative_to(folder)]
        own = [frame for frame in own if not frame.filename.endswith(".py")]
        where = Location(own[-1].filename, own[-1].lineno or 0) if own else Location(str(folder))
        cause = f"there is no file '{error}'" if isinstance(error, TemplateNotFound) else str(error)
        raise ReportError(f"the template fails: {cause.rstrip('.')}. Correct it.", where) from None
