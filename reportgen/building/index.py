"""The page that lists the reports of one command."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from markupsafe import escape

from reportgen._support.messages import say
from reportgen.building import output, stamps
from reportgen.building.jobs import Job, Outcome
from reportgen.errors import Notice, ReportError
from reportgen.render.html import shipped_templates

NAME = "index.html"
_MARK = '<meta name="generator" content="reportgen index">'


def _ours(folder: Path) -> str | None:
    page = folder / NAME
    text = page.read_text("utf-8", "replace") if page.is_file() else ""
    return text if _MARK in text else None


def require_room(folder: Path, reports: Sequence[Job | Outcome], force: bool) -> None:
    page = folder / NAME
    refusal = f"the list of reports would overwrite {page}, which is another page."
    if any(report.name.casefold() == "index" for report in reports):
        raise ReportError(f"{refusal} Rename that, or add --no-index.")
    if page.is_file() and not _ours(folder) and not force:
        raise ReportError(f"{refusal} Choose another folder with -o, or add --no-index or --force.")


def write(folder: Path, outcomes: Sequence[Outcome]) -> None:
    """If no report was built, there is an index only where an earlier one must be corrected."""
    if not any(outcome.files for outcome in outcomes) and not _ours(folder):
        return
    entries = [(outcome, _verdict(outcome), _links(folder, outcome)) for outcome in outcomes]
    template = shipped_templates().get_template("index.html.j2")
    page = template.render(title=say("index-title"), entries=entries)
    output.write({folder / NAME: page.encode()}, [p for each in outcomes for p in each.inputs])


def _verdict(outcome: Outcome) -> str:
    return "" if outcome.passed else say("index-verdict", built=not outcome.problems)


def _links(folder: Path, outcome: Outcome) -> list[Path]:
    """Also to a format that an earlier build wrote. Solutions get a link only if they are alone."""
    for stem in (outcome.name, f"{outcome.name}-solutions") if outcome.files else ():
        pages = [folder / f"{stem}.html", folder / f"{stem}.pdf"]
        if links := [page for page in pages if page in outcome.files or stamps.of_page(page)]:
            return links
    return []


def remove_if_outdated(folder: Path, outcome: Outcome) -> Outcome:
    """Remove an earlier index.html that tells of another outcome, in a build that writes none.

    It is removed, and not corrected, since builds side by side would undo each other's corrections.
    Gives the outcome, with a note of any removal.
    """
    for entry in re.findall("<li>.*?</li>", _ours(folder) or "", re.DOTALL):
        is_own = f"<small>{escape(outcome.name)}</small>" in entry
        verdict = "".join(re.findall('<span class="failed">(.*?)</span>', entry))
        links = [folder / unquote(link) for link in re.findall(r'href="\./(.*?)"', entry)]
        if (is_own and verdict != _verdict(outcome)) or not all(map(Path.exists, links)):
            output.write({}, outcome.inputs, removing=[folder / NAME])
            said = f"Removed {folder / NAME}, which was no longer true."
            return replace(outcome, notices=[*outcome.notices, Notice(said, warning=False)])
    return outcome
