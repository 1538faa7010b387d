from pathlib import Path
from typing import Annotated

import typer

from reportgen._support.formatting import printable
from reportgen.cli import common
from reportgen.errors import ReportError

DIFFERENT = 1
_HELP = "A results file, or the report or folder that it was built with."


def diff(
    old: Annotated[Path, typer.Argument(help=_HELP)],
    new: Annotated[Path, typer.Argument(help="The same, of the other build.")],
    tolerance: Annotated[
        float, typer.Option(help="The relative difference up to which a change is rounding.")
    ] = 1e-4,
) -> None:
    """Say what changed between the results of two builds, and exit 1 if anything really did."""
    from reportgen.results_file.diff import stored
    from reportgen.results_file.diff.compare import compare
    from reportgen.results_file.diff.findings import Finding

    sections: dict[str, list[Finding]] = {}
    with common.working():
        if not 1e-8 <= tolerance < 1:
            raise ReportError("--tolerance must be at least 1e-8, and below 1.")
        pairs = stored.paired(old, new)
        for before, after in pairs:
            report = (before or after or old).name.removesuffix(stored.SUFFIX)
            if before and after:
                found = compare(stored.read(before), stored.read(after), tolerance)
                prefix = f"{report}: " if len(pairs) > 1 else ""
                sections |= {prefix + step: findings for step, findings in found.items()}
            else:
                sections[report] = [Finding(f"only in {old if before else new}")]
    for heading, findings in sections.items():
        typer.echo(printable(heading))
        for finding in findings:
            typer.echo(f"  {'changed' if finding.real else 'note   '}  {printable(finding.text)}")
    differ = any(finding.real for findings in sections.values() for finding in findings)
    typer.echo("The results differ." if differ else "The results agree.")
    raise typer.Exit(DIFFERENT if differ else 0)
