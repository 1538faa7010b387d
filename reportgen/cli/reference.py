"""The commands that describe the spec language."""

import json
import shutil
from typing import Annotated

import typer

from reportgen.cli import common, plugins


def _names(incomplete: str) -> list[str]:
    from reportgen.reference.terminal import names

    return [name for name in names() if name.startswith(incomplete)]


def explain(
    kind: Annotated[
        str | None,
        typer.Argument(help="A step, block, top-level key or filter.", autocompletion=_names),
    ] = None,
    plugin: plugins.Plugins = None,
) -> None:
    """Describe a step or block and its options. Without a name, list them all."""
    from reportgen.reference import terminal

    width = min(shutil.get_terminal_size((100, 24)).columns, 100)
    with common.working():
        plugins.load(plugin)
        text = terminal.overview(width) if kind is None else terminal.explanation(kind, width)
    typer.echo(text)


def schema(plugin: plugins.Plugins = None) -> None:
    """Print the JSON Schema of a spec, with which editors complete and check one."""
    from reportgen.reference.schema import schema

    with common.working():
        plugins.load(plugin)
        text = json.dumps(schema(), indent=1)
    typer.echo(text)
