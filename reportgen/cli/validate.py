from pathlib import Path
from typing import Annotated

import typer

from reportgen import api
from reportgen.cli import common


def validate(
    spec: Annotated[Path, typer.Argument(help="A spec.")],
    data: common.Data = None,
    params: common.Params = None,
) -> None:
    """Report every problem in a spec that can be found without reading its data."""
    with common.working():
        api.validate(spec, data=data, params=common.parameters(params))
    typer.echo(f"{spec} is valid.")
