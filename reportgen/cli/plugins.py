"""`--plugin`. A spec cannot name one, because a spec runs no code."""

from pathlib import Path
from typing import Annotated

import typer

Plugins = Annotated[
    list[Path] | None,
    typer.Option("--plugin", metavar="FILE.py", help="Run this file, to add steps or blocks."),
]


def load(paths: list[Path] | None) -> None:
    """Call it inside `common.working()`, before the spec is read."""
    if paths:
        from reportgen import registry

        registry.load_plugins(paths)
