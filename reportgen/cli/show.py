import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from reportgen import api
from reportgen._support import formatting, progress
from reportgen.cli import common, plugins
from reportgen.engine import remote
from reportgen.hints import Table

_MOST_ROWS = 40


def show(
    source: Annotated[Path, typer.Argument(metavar="INPUT", help="A spec, or data.")],
    name: Annotated[str | None, typer.Argument(help="A result, such as pca.loadings.")] = None,
    csv: Annotated[bool, typer.Option("--csv", help="Every row, at full precision.")] = False,
    data: common.Data = None,
    params: common.Params = None,
    settings: common.Settings = None,
    scheduler: common.Scheduler = None,
    plugin: plugins.Plugins = None,
) -> None:
    """Print one result, computing only what it needs. Without a name, list the names."""
    # Cells are computed as they are printed, so printing too can meet a problem in the data.
    with common.working(), remote.scheduler(scheduler):
        plugins.load(plugin)
        read = common.read_options(settings)
        results = api.run(source, data=data, params=common.parameters(params), read=read)
        table = None if name is None else results.table(name)
        common.show_status("")
        common.say_notices(results.notices)
        with progress.listening(lambda status: None):
            _print(results, table, csv)


def _print(results: api.Results, table: Table | None, csv: bool) -> None:
    if table is None:
        width = max(map(len, results), default=0)
        for result, about in results.descriptions.items():
            typer.echo(f"{result:{width}}  {about}")
    elif csv:
        table.write_guarded_csv(sys.stdout)
    else:
        typer.echo(_preview(table))


def _preview(table: Table) -> str:
    """As much of a table as suits a terminal."""
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else 160
    part = table.take(slice(_MOST_ROWS), slice(room // 3))
    labels = [part.label_name, *part.labels]
    lines = [label.ljust(max(map(len, labels))) for label in labels]
    shown = 0
    for name, texts in zip(part.names, part.texts(), strict=True):
        gaps = formatting.shortfalls(texts)
        cells = [name, *(text + " " * len(gap) for text, gap in zip(texts, gaps, strict=True))]
        width = max(map(len, cells)) + 2
        if shown and len(lines[0]) + width > room:
            break
        lines = [line + cell.rjust(width) for line, cell in zip(lines, cells, strict=True)]
        shown += 1
    if (len(part.labels), shown) != table.shape:
        lines.append("… of {:,} rows and {:,} columns. Add --csv for all.".format(*table.shape))
    return "\n".join(lines)
