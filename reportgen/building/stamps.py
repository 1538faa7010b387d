"""Marks a page as ours and says what it was made from, so that a later build can tell."""

import hashlib
import json
import re
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass
from functools import partial
from pathlib import Path
from typing import Any

from reportgen.cache.codec import Unstorable
from reportgen.cache.keys import call_digest
from reportgen.document import Document
from reportgen.options import Options

_STAMP = re.compile(rb"reportgen-stamp (\w+) (\w+) (\w*)")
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

    `edition` is student, solutions or report. Files from the same inputs have the same
    `fingerprint`, and those of version 0.1.0 have none: their `anchors` name their exports.
    """

    edition: str = ""
    fingerprint: str = ""
    is_edited: bool = False
    anchors: frozenset[str] = frozenset()


def checksum(content: bytes) -> str:
    """The same after Git has changed the ends of lines."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:32]


def for_edition(edition: Document, checksums: Iterable[str]) -> Stamp:
    """`checksums` are those of what shapes a page without standing in it, such as its theme.

    The edition is digested, and not the spec, since students' files must not depend on solutions.
    """
    described = json.dumps([edition, *checksums], default=_described)
    return Stamp(edition.edition or "report", checksum(described.encode()))


def _described(value: Any) -> Any:
    """Without lines, paths and a node's `data`, which vary with the folder and the cache."""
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
    before += f"reportgen-stamp {stamp.edition} {stamp.fingerprint} ".encode()
    return before + checksum(before + after).encode() + after


def of_page(path: Path) -> Stamp | None:
    """None unless the file is an HTML page or a PDF that reportgen wrote."""
    if not path.is_file():
        return None
    page = path.read_bytes()
    if found := _STAMP.match(page, max(page.rfind(b"reportgen-stamp "), 0)):
        edition, fingerprint, written = (part.decode() for part in found.groups())
        rest = page[: found.start(3)] + page[found.end(3) :]
        return Stamp(edition, fingerprint, is_edited=checksum(rest) != written)
    if (found_anchors := _anchors_if_ours(page)) is None:
        return None
    anchors = frozenset(anchor.decode(errors="replace") for anchor in found_anchors)
    has_exercises = any(anchor.startswith(("exercise-", "ex-")) for anchor in anchors)
    return Stamp("" if has_exercises else "report", anchors=anchors)


def _anchors_if_ours(page: bytes) -> list[bytes] | None:
    if _UNSTAMPED_HTML.match(page):
        return re.findall(rb'<(?:figure|section) class="[^"]*" id="([^"]+)"', page)
    # A second end of file means that someone has added to it, as a reader's notes do.
    if _WEASYPRINT_PDF.match(page) and page.count(b"\n%%EOF") == 1:
        with suppress(zlib.error):
            streams = (page[found.end() :] for found in _PDF_OBJECTS.finditer(page))
            objects = b"".join(zlib.decompressobj().decompress(stream) for stream in streams)
            if b"+Report-Sans" in objects:
                return re.findall(rb"\(([^()]+)\) \[\d+ 0 R /XYZ", objects)
    return None
