import json
from pathlib import Path
from typing import Annotated

import typer

from reportgen.cli import common
from reportgen.errors import ReportError
from reportgen.readers.files.patterns import stem_of

_SCHEMA = "reportgen.schema.json"
_HEADER = f"""\
# yaml-language-server: $schema={_SCHEMA}
#
# Edit this spec, then give it to `reportgen build`. Steps compute, and the report's blocks show.
# `reportgen explain` lists them all, and `reportgen explain pca` gives the options of one.

"""


def init(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="A data file or folder.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="SPEC", help="By default, the data's name + .yaml."),
    ] = None,
    settings: common.Settings = None,
) -> None:
    """Write the automatic report's spec, with comments, and beside it the schema for editors."""
    from reportgen.building.inputs import SPEC_SUFFIXES, is_spec

    with common.working():
        if is_spec(data):
            raise ReportError(f"{data} is a spec already. Give the data file.")
        spec = output or Path(f"{stem_of(data)}.yaml")
        if not is_spec(spec):
            raise ReportError(f"{spec} is not named as a spec. End it with {SPEC_SUFFIXES[0]}.")
        if spec.exists():
            raise _taken(spec)
        from reportgen.building.automatic.draft import Draft
        from reportgen.reference.schema import schema

        draft = Draft(data, common.read_options(settings))
        draft.for_report()
        if not _create(spec, _HEADER + draft.text(spec.parent)):
            raise _taken(spec)
        _create(spec.with_name(_SCHEMA), json.dumps(schema(), indent=1) + "\n")
    typer.echo(spec)


def _taken(spec: Path) -> ReportError:
    return ReportError(f"{spec} exists, and is left as it is. Choose another name with -o.")


def _create(path: Path, text: str) -> bool:
    """Write a new file, or give False if there is one of that name."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        if isinstance(error, FileExistsError) and path.parent.is_dir():
            return False
        raise ReportError(f"cannot write {path}: {error.strerror}. Choose another -o.") from None
    return True
