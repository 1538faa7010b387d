"""Marks a page as ours and says what it was made from, so that a later build can tell."""

import json
import os
import re
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass
from functools import partial
from pathlib import Path
from typing import Any

from reportgen._support import checksums
from reportgen.engine.cache.codec import Unstorable
from reportgen.engine.cache.keys import call_digest
from reportgen.options import Options
from reportgen.render.editions import Document

_STAMP = re.compile(rb"reportgen-stamp (\w+) (\w+) (\w+) (\w*)")
# Pages of version 0.1.0 have no stamp. No theme could change how its HTML begins.
_UNSTAMPED_HTML = re.compile(
    rb'<!doctype html>\s+<html lang="[\w-]+">\s+<head>\s+<meta charset="utf-8">\s+'
    rb'<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; img-src data:; '
    rb"font-src data:; style-src 'unsafe-inline'; form-action 'none'; base-uri 'none'; "
)
_WEASYPRINT_PDF = re.compile(rb"%PDF-1\.7\n%\xf0\x9f\x96\xa4\n")
_PDF_OBJECTS = re.compile(rb"/ObjStm[^>]*>>\s*stream\n")


@dataclass(frozen=True)
class Stamp:
    """What is known of a file that reportgen wrote.

    `edition` is student, solutions or report, and `source` stands for the name of the spec. Files
    from the same inputs have the same `fingerprint`. Version 0.1.0 recorded none of these.
    """

    edition: str = ""
    source: str = ""
    fingerprint: str = ""
    is_edited: bool = False


def checksum(content: bytes) -> str:
    """The same after Git has changed the ends of lines."""
    return checksums.of_bytes(content.replace(b"\r\n", b"\n"))[:32]


def _source_of(spec: Path | None) -> str:
    return checksum(os.fsencode(spec.name if spec else ""))[:8]


def for_edition(edition: Document, spec: Path | None, inputs: Iterable[str]) -> Stamp:
    """`checksums` are those of what shapes a page without standing in it, such as its theme.

    The edition is digested, and not the spec, since students' files must not depend on solutions.
    """
    described = json.dumps([edition, *inputs], default=_described)
    return Stamp(edition.edition or "report", _source_of(spec), checksum(described.encode()))


def _described(value: object) -> Any:
    """`value` without lines, paths and a node's `data`, which vary with the folder and cache."""
    if isinstance(value, Options):
        return dict(value)
    if is_dataclass(value):
        return [getattr(value, f.name) for f in fields(value) if f.name not in ("where", "data")]
    if isinstance(value, partial):
        with suppress(Unstorable):
            return call_digest(value)
    return value.item() if hasattr(value, "item") else None


def stamped(page: bytes, stamp: Stamp) -> bytes:
    """The page with a comment that holds the stamp, and a checksum that reveals any edit."""
    if page.startswith(b"%PDF"):
        # Here it moves no object, so the file's offsets stay right.
        end = page.rindex(b"startxref")
        before, after = page[:end] + b"%", b"\n" + page[end:]
    else:
        before, after = page + b"\n<!-- ", b" -->\n"
    before += f"reportgen-stamp {stamp.edition} {stamp.source} {stamp.fingerprint} ".encode()
    return before + checksum(before + after).encode() + after


def of_page(path: Path) -> Stamp | None:
    """None unless the file is an HTML page or a PDF that reportgen wrote."""
    if not path.is_file():
        return None
    page = path.read_bytes()
    if found := _STAMP.match(page, max(page.rfind(b"reportgen-stamp "), 0)):
        edition, source, fingerprint, written = (part.decode() for part in found.groups())
        rest = page[: found.start(4)] + page[found.end(4) :]
        return Stamp(edition, source, fingerprint, is_edited=checksum(rest) != written)
    # A second end of file means that someone has added to it, as a reader's notes do.
    is_our_pdf = page.count(b"\n%%EOF") == 1 and b"+Report-Sans" in _pdf_objects(page)
    if not is_our_pdf and not _UNSTAMPED_HTML.match(page):
        return None
    has_exercises = any(name.startswith(("exercise-", "ex-")) for name in anchors(page))
    return Stamp("" if has_exercises else "report")


def anchors(page: bytes) -> set[str]:
    """The ids of the figures, tables and exercises in one of our pages."""
    found = re.findall(rb'<(?:figure|section) class="[^"]*" id="([^"]+)"', page)
    found += re.findall(rb"\(([^()]+)\) \[\d+ 0 R /XYZ", _pdf_objects(page))
    return {name.decode(errors="replace") for name in found}


def _pdf_objects(page: bytes) -> bytes:
    with suppress(zlib.error):
        starts = _PDF_OBJECTS.finditer(page) if _WEASYPRINT_PDF.match(page) else ()
        return b"".join(zlib.decompressobj().decompress(page[at.end() :]) for at in starts)
    return b""
