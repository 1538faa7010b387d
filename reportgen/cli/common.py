"""The arguments, progress line and exit codes that commands share."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from reportgen._support import progress
from reportgen.errors import Location, Notice, ReportError, file_problems

CHECK_FAILED = 1
BAD_INPUT = 2

Data = Annotated[
    Path | None, typer.Option("--data", help="Read this file or folder instead of the spec's.")
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Make the passes over the data on this Dask cluster."),
]
Params = Annotated[
    list[str] | None,
    typer.Option("--param", "-P", metavar="NAME=VALUE", help="Set one of the spec's params."),
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="OPTION=VALUE", help="An option of `read`, such as sheet=2."),
]


def parameters(settings: list[str] | None, flag: str = "-P") -> dict[str, object]:
    """Each value is read as it would be in the spec if it is a [list], and else kept as typed.

    After `--set`, so is a {mapping}.
    """
    from reportgen.errors import Problems
    from reportgen.options import Scalar
    from reportgen.spec import tree

    brackets = ("[]", "{}") if flag == "--set" else ("[]",)
    params: dict[str, object] = {}
    for setting in settings or []:
        name, equals, value = setting.partition("=")
        if not equals:
            raise ReportError(f"{flag} {setting} has no value. Write {flag} {setting}=VALUE.")
        if value[:1] + value[-1:] in brackets:
            params[name] = tree.parse(value, f"{flag} {name}", Problems())
        else:
            params[name] = Scalar(value)
    return params


def read_options(settings: list[str] | None) -> dict[str, object]:
    return parameters(settings, "--set")


def say(message: str, where: Location | None = None) -> None:
    typer.echo(f"{where}: {message}" if where else message, err=True)


def say_notices(notices: list[Notice]) -> None:
    for notice in notices:
        say(f"{'warning' if notice.warning else 'note'}: {notice.message}", notice.where)


def show_status(status: str) -> None:
    if sys.stderr.isatty():
        sys.stderr.write(f"\r\x1b[K{status[: shutil.get_terminal_size().columns - 1]}")
        sys.stderr.flush()


@contextmanager
def working() -> Iterator[None]:
    """Show progress on a terminal, and turn problems into messages and an exit code."""
    try:
        with progress.listening(show_status), file_problems():
            try:
                yield
            finally:
                show_status("")
    except ReportError as error:
        for problem in error.problems:
            say(problem.message, problem.where)
        raise typer.Exit(BAD_INPUT) from None
