import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from reportgen import api
from reportgen.building.jobs import Outcome
from reportgen.cli import common, plugins
from reportgen.engine import remote
from reportgen.errors import ReportError, listing


def build(
    inputs: Annotated[
        list[Path], typer.Argument(metavar="INPUT...", help="Specs, folders of specs, or data.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write to.")
    ] = Path(),
    formats: Annotated[str, typer.Option("--format", help="html, pdf or both.")] = "html,pdf",
    data: common.Data = None,
    params: common.Params = None,
    settings: common.Settings = None,
    edition: Annotated[
        str | None, typer.Option(help="Only `student` or only `solutions`, if there are exercises.")
    ] = None,
    each: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME[=A,B]",
            help="A report for each value of a parameter, or each level of an annotation.",
        ),
    ] = None,
    export: Annotated[
        str, typer.Option(metavar="csv,svg,png", help="Also write each table and figure.")
    ] = "",
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 on a warning too.")] = False,
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the checks as JUnit XML.")
    ] = None,
    depfile: Annotated[
        Path | None, typer.Option(metavar="FILE", help="List the files read, as rules for Make.")
    ] = None,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Compute everything, and keep nothing.")
    ] = False,
    no_index: Annotated[
        bool, typer.Option("--no-index", help="Write no index.html for a folder or --each.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Also replace files that reportgen did not write.")
    ] = False,
    jobs: Annotated[
        int | None, typer.Option("--jobs", "-j", min=1, metavar="N", help="The most processes.")
    ] = None,
    scheduler: common.Scheduler = None,
    plugin: plugins.Plugins = None,
) -> None:
    """Write each report as HTML and PDF, with its results as JSON."""
    from reportgen.render import pdf

    pdf.load_silently()
    outcomes: list[Outcome] = []
    named = [*inputs, *(plugin or ()), *filter(None, [data])]
    with common.working(), _as_outcome(outcomes, named), remote.scheduler(scheduler):
        if junit and junit == depfile:
            raise ReportError(f"--junit and --depfile both name {junit}. Change one.")
        outcomes += api.build_many(
            inputs,
            output=output,
            formats=formats,
            data=data,
            params=common.parameters(params),
            read=common.read_options(settings),
            edition=edition,
            each=_variants(each or []),
            export=export,
            cache=not no_cache,
            index=not no_index,
            force=force,
            jobs=jobs,
            plugins=plugin or (),
        )
    _announce(outcomes, strict)
    with common.working():
        _write_for_machines(outcomes, junit, depfile, strict)
    if any(outcome.problems for outcome in outcomes):
        raise typer.Exit(common.BAD_INPUT)
    if any(outcome.fails(strict) for outcome in outcomes):
        raise typer.Exit(common.CHECK_FAILED)


@contextmanager
def _as_outcome(outcomes: list[Outcome], named: list[Path]) -> Iterator[None]:
    """A command that is refused whole must not leave an earlier JUnit file saying all is well."""
    try:
        yield
    except ReportError as error:
        outcomes.append(Outcome("reportgen", inputs=named, problems=list(error.problems)))


def _variants(settings: list[str]) -> str | dict[str, Any] | None:
    if len(settings) > 1:
        raise ReportError("--each can vary one thing at a time. Give it once.")
    if not settings or "=" not in settings[0]:
        return settings[0] if settings else None
    ((name, given),) = common.parameters(settings).items()
    if isinstance(given, list):
        return {name: given}
    values = [value.strip() for value in str(given).split(",") if value.strip()]
    return {name: [common.parameters([f"{name}={value}"])[name] for value in values]}


def _announce(outcomes: Sequence[Outcome], strict: bool) -> None:
    from reportgen.cli import ci, github

    for outcome in outcomes:
        which = f" in {outcome.name}" if len(outcomes) > 1 else ""
        for kind, message, where in ci.messages(outcome):
            common.say(message if kind == "error" else f"{kind}{which}: {message}", where)
        for path in outcome.files:
            typer.echo(path)
    if strict and any(outcome.warnings for outcome in outcomes):
        common.say("With --strict, a warning fails the build.")
    if len(outcomes) > 1 and (failed := [each.name for each in outcomes if not each.passed]):
        common.say(f"{len(failed):,} of {len(outcomes):,} reports failed: {listing(failed)}.")
    if os.environ.get("GITHUB_ACTIONS") == "true":
        for line in github.annotations(outcomes, strict):
            common.say(line)
        github.add_to_job_summary(outcomes, strict)


def _write_for_machines(
    outcomes: Sequence[Outcome], junit: Path | None, depfile: Path | None, strict: bool
) -> None:
    from reportgen.building import output
    from reportgen.cli import ci

    files = {junit: ci.junit(outcomes, strict)} if junit else {}
    # A report that was not built still depends on what the last depfile says.
    if depfile and not any(outcome.problems for outcome in outcomes):
        files[depfile] = ci.depfile(outcomes)
    output.write(files, [path for each in outcomes for path in (*each.inputs, *each.files)])
