"""Reads a BibTeX file, and words its entries in an author–year style."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from reportgen.errors import Location, ReportError, listing
from reportgen.text import read_text

MOST_BYTES = 5_000_000


@dataclass(frozen=True)
class Work:
    """Plain text. An entry reads: authors (year). title. *container*, details. link"""

    cited_as: str
    authors: str
    year: str
    title: str
    container: str
    details: str
    link: str


def read(path: Path) -> Mapping[str, Any]:
    """The entries by their keys, in which case does not matter."""
    return _parse(read_text(path, MOST_BYTES), str(path))


@lru_cache(maxsize=2)
def _parse(text: str, file: str) -> Mapping[str, Any]:
    from pybtex.database import parse_string
    from pybtex.exceptions import PybtexError

    try:
        entries: Mapping[str, Any] = parse_string(text, "bibtex").entries
    except PybtexError as error:
        raise ReportError(
            f"this is not valid BibTeX: {error.args[0]}. Correct the entry.",
            Location(file, getattr(error, "lineno", None) or 0),
        ) from None
    return entries


def cited(entries: Mapping[str, Any], keys: Iterable[str]) -> dict[str, Work]:
    """The works by their keys in lower case, in the order of a reference list."""
    found = {key.lower(): _work(entries, key) for key in keys if key in entries}
    ordered = sorted(found.items(), key=lambda pair: _order(pair[1]))
    alike = Counter((work.cited_as, work.year) for work in found.values())
    seen: Counter[tuple[str, str]] = Counter()
    works = {}
    for key, work in ordered:
        label = work.cited_as, work.year
        letter = chr(ord("a") + seen[label] % 26) * (1 + seen[label] // 26)
        seen[label] += 1
        works[key] = replace(work, year=work.year + letter) if alike[label] > 1 else work
    return works


def _order(work: Work) -> tuple[str, ...]:
    from unicodedata import normalize

    letters = re.sub(r"[^\w ]", "", normalize("NFKD", work.authors.casefold()))
    return letters, work.year, work.title or work.container


def _plain(latex: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    escaped = re.sub(r"(?<!\\)[%&]", r"\\\g<0>", latex)
    return " ".join(LatexNodes2Text().latex_to_text(escaped).split())


def _work(entries: Mapping[str, Any], key: str) -> Work:
    entry = entries[key]
    parent = entries.get(entry.fields.get("crossref", ""), entry)

    def field(*names: str) -> str:
        given = (each.fields.get(name) for name in names for each in (entry, parent))
        return _plain(next(filter(None, given), ""))

    people = entry.persons.get("author") or entry.persons.get("editor") or []
    named = [_name(person) for person in people if person.last_names != ["others"]]
    title, container = field("title"), field("journal", "journaltitle", "booktitle")
    if not named:
        cited_as = authors = field("organization", "institution") or title or key
    else:
        more = " et al." if len(named) < len(people) or len(named) > 12 else ""
        cited_as = listing(family for family, _ in named)
        cited_as = f"{named[0][0]} et al." if more or len(named) > 2 else cited_as
        full = [", ".join(filter(None, name)) for name in named[:12]]
        authors = ", ".join(full) + more if more else listing(full, 12)
    volume = field("volume") + (f"({field('number')})" if field("number") else "")
    publisher = field("publisher", "school", "institution", "howpublished")
    details = [
        field("edition") and f"{_ordinal(field('edition'))} edition",
        volume,
        re.sub(r"\s*-+\s*", "–", field("pages")),
        publisher if entry.type != "article" else "",
    ]
    return Work(
        cited_as,
        authors,
        field("year") or field("date")[:4] or "n.d.",
        title if container else "",
        container or title,
        ", ".join(filter(None, details)),
        _link(entry.fields),
    )


def _ordinal(edition: str) -> str:
    if not edition.isdecimal():
        return edition
    endings = {} if edition[-2:-1] == "1" else {"1": "st", "2": "nd", "3": "rd"}
    return edition + endings.get(edition[-1], "th")


def _name(person: Any) -> tuple[str, str]:
    family = _plain(" ".join(person.prelast_names + person.last_names + person.lineage_names))
    given = _plain(" ".join(person.first_names + person.middle_names))
    return family, " ".join(re.sub(r"(\w)[^\s.-]*\.?", r"\1.", given).split())


def _link(fields: Mapping[str, str]) -> str:
    doi = re.search(r"10\..*", fields.get("doi", ""))
    link = re.sub(r"[\\{}\s]", "", f"https://doi.org/{doi[0]}" if doi else fields.get("url", ""))
    return link if link.startswith(("https://", "http://")) else ""
