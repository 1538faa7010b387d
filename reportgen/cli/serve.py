import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from reportgen import api
from reportgen.cli import common, plugins
from reportgen.errors import ReportError, unknown
from reportgen.readers.files.patterns import is_pattern

_EDITIONS = ("student", "solutions")


def serve(
    source: Annotated[Path, typer.Argument(metavar="INPUT", help="A spec or a data file.")],
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="By default 8642, or any that is free.")
    ] = None,
    data: common.Data = None,
    params: common.Params = None,
    settings: common.Settings = None,
    edition: Annotated[
        str | None, typer.Option(help="Only `student` or only `solutions`, if there are exercises.")
    ] = None,
    plugin: plugins.Plugins = None,
) -> None:
    """Preview the report in a browser, and rebuild it whenever one of its files changes."""
    from reportgen._support.resources import shipped
    from reportgen.cli.preview.loop import preview
    from reportgen.cli.preview.server import Server

    with common.working():
        if not source.exists() and not is_pattern(source):
            raise ReportError(f"there is no file {source}. Check the path.")
        if edition not in (None, *_EDITIONS):
            raise ReportError(unknown("edition", str(edition), _EDITIONS))
        values, read = common.parameters(params), common.read_options(settings)
        server = Server.on(port)

    def build(folder: Path) -> api.Report:
        return api.build(
            source,
            output=folder,
            formats="html",
            data=data,
            params=values,
            read=read,
            edition=edition,
            plugins=plugin or (),
        )

    typer.echo(f"Serving {server.address} until Ctrl-C.")
    sources = [source, *filter(None, [data]), *(plugin or []), shipped("templates")]
    sources += [Path(each) for each in read.values() if isinstance(each, str) and each.strip("./")]
    with server, suppress(KeyboardInterrupt):
        preview(server, build, sources, _tell, for_students=edition == "student")


def _tell(report: api.Report | None, problems: list[str]) -> None:
    for problem in problems:
        common.say(problem)
    if report:
        common.say_notices(report.notices)
    typer.echo(f"{time.strftime('%H:%M:%S')} {'built' if report else 'failed'}")
