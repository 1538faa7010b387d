from pathlib import Path
from typing import Annotated

import typer

from reportgen import api
from reportgen.cli import common, plugins


def validate(
    spec: Annotated[Path, typer.Argument(help="A spec.")],
    data: common.Data = None,
    params: common.Params = None,
    settings: common.Settings = None,
    plugin: plugins.Plugins = None,
) -> None:
    """Report every problem in a spec that can be found without reading its data."""
    with common.working():
        plugins.load(plugin)
        read = common.read_options(settings)
        api.validate(spec, data=data, params=common.parameters(params), read=read)
    typer.echo(f"{spec} is valid.")
