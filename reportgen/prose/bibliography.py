"""Words the entries of a BibTeX file in an author–year style."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from unicodedata import normalize

from markupsafe import Markup

from reportgen._support.messages import listed, say, series
from reportgen._support.text import read_text
from reportgen.errors import ReportError
from reportgen.prose import bibtex
from reportgen.prose.bibtex import BibEntry
from reportgen.prose.bibtex_text import address, html, plain

MOST_BYTES = 5_000_000

# A part of a name in BibLaTeX's extended format: family=Gogh, given=Vincent, prefix=van
_NAME_PART = re.compile(r'\s*"?([a-z-]+)\s*=\s*(.*?)"?\s*')
_LINKED = re.compile(r"\\(?:href|url)\s*\{([^{}]*)\}")


@dataclass(frozen=True)
class Work:
    """An entry reads: authors (year). title. *container*, details. link"""

    cited_as: str
    authors: str
    year: str
    title: Markup
    container: Markup
    details: str
    link: str


def read(path: Path) -> Mapping[str, BibEntry]:
    """The entries by their keys, in which case does not matter."""
    text = read_text(path, MOST_BYTES)
    entries = bibtex.entries(text, str(path))
    if not entries and re.search(r"^\s*[^%@\s]", text):
        raise ReportError(f"{path} holds no BibTeX entry. Export it as BibTeX or BibLaTeX.")
    faults = [entry.fault for entry in entries.values() if entry.fault]
    if faults and len(faults) == len(entries):
        raise faults[0]
    return entries


def cited(entries: Mapping[str, BibEntry], keys: Iterable[str]) -> dict[str, Work]:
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
        year = say("year-and-letter", year=work.year, letter=letter)
        works[key] = replace(work, year=year) if alike[label] > 1 else work
    return works


def _order(work: Work) -> tuple[str, ...]:
    letters = re.sub(r"[^\w ]", "", normalize("NFKD", work.authors.casefold()))
    return letters, work.year, (work.title or work.container).striptags()


def _work(entries: Mapping[str, BibEntry], key: str) -> Work:
    entry = entries[key]
    parent = entries.get(entry.field("crossref")) if entry.field("crossref") else None

    def typed(*names: str) -> str:
        given = (each.field(name) for name in names for each in (entry, parent) if each)
        return next(filter(None, given), "")

    def field(*names: str) -> str:
        return plain(typed(*names))

    title = _titled(typed("title"), entry.field("subtitle"))
    container = _titled(typed("journal", "journaltitle", "booktitle"), typed("booksubtitle"))
    if parent and not container and entry.field("title"):
        container = _titled(parent.field("title"), parent.field("subtitle"))
    cited_as, authors = _authors(typed("author", "editor"))
    if not authors:
        cited_as = authors = field("organization", "institution") or title.striptags() or key
    number = field("number", "issue")
    publisher = field("publisher", "school", "institution", "howpublished")
    details = [
        _edition(field("edition")),
        field("volume") + (f"({number})" if number else ""),
        re.sub(r"\s*[-–]+\s*", "–", field("pages", "eid")),
        publisher if entry.type != "article" else "",
    ]
    dated = None if field("year") else re.match(r"-?\d{1,4}|.+", field("date"))
    return Work(
        cited_as,
        authors,
        dated[0] if dated else field("year") or say("undated"),
        title if container else Markup(),
        container or title,
        series(details),
        _link(entry, shown=publisher),
    )


def _titled(title: str, subtitle: str) -> Markup:
    return Markup(": ").join(filter(None, map(html, (title, subtitle))))


def _edition(given: str) -> str:
    """`2` and `Second` need the noun. `2nd ed.` and `3. Aufl.` bring their own."""
    if (number := given.removesuffix(".")).isdecimal():
        endings = {} if number[-2:-1] == "1" else {"1": "st", "2": "nd", "3": "rd"}
        given = number + endings.get(number[-1], "th")
    needs_noun = re.fullmatch(r"\d+(st|nd|rd|th)|[A-Za-z-]+", given)
    return say("edition", ordinal=given) if needs_noun else given


def _authors(typed: str) -> tuple[str, str]:
    """The authors as a citation names them, and as the list of references does."""
    from pybtex.bibtex.utils import split_name_list

    people = [person for person in split_name_list(typed) if person.strip(" ,")] if typed else []
    named = [_name(person) for person in people if person != "others"]
    if not named:
        return "", ""
    more = len(named) < len(people) or len(named) > 12
    families = [family for family, _ in named]
    full = [", ".join(filter(None, name)) for name in named[:12]]
    return (
        say("et-al", names=families[0]) if more or len(named) > 2 else listed(families),
        say("et-al", names=series(full)) if more else listed(full, 12),
    )


def _name(typed: str) -> tuple[str, str]:
    """The family name, with its particles, and the initials."""
    from pybtex.bibtex.utils import split_tex_string
    from pybtex.database import Person

    parts = split_tex_string(typed.strip(" ,"), ",")
    extended = {found[1]: found[2] for part in parts if (found := _NAME_PART.fullmatch(part))}
    if extended.keys() & {"family", "given"}:
        family = [extended.get(part, "") for part in ("prefix", "family", "suffix")]
        given = [extended.get("given", "")]
    elif len(parts) > 3:
        # BibTeX cannot tell what is what in it either.
        family, given = [typed], []
    else:
        person = Person(", ".join(parts))
        family = person.prelast_names + person.last_names + person.lineage_names
        given = person.first_names + person.middle_names
    # No space follows the particles of al-Hakim and d'Alembert.
    surname = re.sub(r"(?<=[a-z][-'’]) ", "", plain(" ".join(family)))
    forenames = plain(" ".join(given))
    return (surname, _initials(forenames)) if surname else (forenames, "")


def _initials(given: str) -> str:
    # PubMed writes JD for J. D.
    spaced = " ".join(given) if re.fullmatch("[A-Z]{2}", given) else given
    return re.sub(r"(\w)[^\s.-]*\.?", r"\1.", spaced)


def _link(entry: BibEntry, shown: str) -> str:
    """The DOI or else an address, unless that is among the words `shown` already."""
    if doi := re.search(r"10\..*", address(entry.field("doi"))):
        return f"https://doi.org/{doi[0]}"
    links = [entry.field("url")]
    archive = entry.field("eprinttype") or entry.field("archiveprefix")
    if archive.lower() == "arxiv" and entry.field("eprint"):
        links.append(f"https://arxiv.org/abs/{entry.field('eprint')}")
    for name in ("title", "howpublished", "journal", "publisher", "note"):
        links += _LINKED.findall(entry.fields.get(name, ""))
    usable = (link for link in map(address, links) if link.startswith(("https://", "http://")))
    return next((link for link in usable if link not in shown), "")
