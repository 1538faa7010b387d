from pathlib import Path
from typing import Annotated

import typer

from reportgen import api
from reportgen.cli import common
from reportgen.errors import ReportError


def build(
    inputs: Annotated[list[Path], typer.Argument(metavar="INPUT...", help="Specs.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder to write to.")
    ] = Path(),
    formats: Annotated[str, typer.Option("--format", help="html, pdf or both.")] = "html,pdf",
    data: common.Data = None,
    params: common.Params = None,
    edition: Annotated[
        str | None, typer.Option(help="Only `student` or only `solutions`, if there are exercises.")
    ] = None,
) -> None:
    """Write each spec's report as HTML and PDF."""
    stems = [path.stem for path in inputs]
    with common.working():
        if twice := next((stem for stem in stems if stems.count(stem) > 1), None):
            raise ReportError(f"two inputs would both write {twice}.html. Build them apart.")
    status = 0
    for path in inputs:
        try:
            with common.working():
                report = api.build(
                    path,
                    output=output,
                    formats=formats.replace(" ", ""),
                    data=data,
                    params=common.parameters(params),
                    edition=edition,
                )
        except typer.Exit as failure:
            status = failure.exit_code
        else:
            status = max(status, _announce(report))
    raise typer.Exit(status)


def _announce(report: api.Report) -> int:
    common.say_notices(report.notices)
    for check in report.checks:
        if not check.passed:
            common.say(f"check failed: {check.plain_claim} ({check.evidence})", check.where)
    for path in report.files:
        typer.echo(path)
    return 0 if report.passed else common.CHECK_FAILED
