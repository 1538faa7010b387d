"""The page that lists the reports of one command."""

from collections.abc import Sequence
from pathlib import Path

from reportgen.building.jobs import Job, Outcome
from reportgen.engine import output
from reportgen.errors import ReportError
from reportgen.render.html import shipped_templates

NAME = "index.html"
_MARK = b'<meta name="generator" content="reportgen index">'


def require_room(folder: Path, reports: Sequence[Job | Outcome]) -> None:
    page = folder / NAME
    is_foreign = page.is_file() and _MARK not in page.read_bytes()
    if is_foreign or any(report.name.casefold() == "index" for report in reports):
        raise ReportError(
            f"the list of reports would overwrite {page}, which is another page. Rename that, or "
            "add --no-index."
        )


def write(folder: Path, outcomes: Sequence[Outcome]) -> None:
    entries = [(outcome, _links(outcome)) for outcome in outcomes]
    page = shipped_templates().get_template("index.html.j2").render(entries=entries)
    output.write({folder / NAME: page.encode()}, [p for each in outcomes for p in each.inputs])


def _links(outcome: Outcome) -> list[Path]:
    """Solutions get no link while there is a student edition."""
    pages = [path for path in outcome.files if path.suffix in (".html", ".pdf")]
    return [path for path in pages if path.stem == outcome.name] or pages
