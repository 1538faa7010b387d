from pathlib import Path
from typing import Annotated

import typer

from reportgen.cli import common
from reportgen.errors import ReportError


def init(
    data: Annotated[Path, typer.Argument(metavar="DATA", help="A data file or folder.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="SPEC", help="By default, the data's name + .yaml."),
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="OPTION=VALUE", help="An option of `read`, such as sheet=2."),
    ] = None,
) -> None:
    """Write the automatic report's spec, with comments, to edit."""
    from reportgen.inputs import SPEC_SUFFIXES, is_spec

    with common.working():
        if is_spec(data):
            raise ReportError(f"{data} is a spec already. Give the data file.")
        spec = output or Path(f"{data.stem or data.resolve().stem}.yaml")
        if not is_spec(spec):
            raise ReportError(f"{spec} is not named as a spec. End it with {SPEC_SUFFIXES[0]}.")
        if spec.exists():
            raise _taken(spec)
        from reportgen.automatic.draft import Draft

        draft = Draft(data, _read_options(settings or []))
        draft.for_report()
        _create(spec, draft.text(spec.parent))
    typer.echo(spec)


def _read_options(settings: list[str]) -> dict[str, object]:
    if bare := next((setting for setting in settings if "=" not in setting), None):
        raise ReportError(f"--set {bare} has no value. Write --set {bare}=VALUE.")
    options = common.parameters(settings)
    for name, given in options.items():
        if name == "metadata" and isinstance(given, str):
            options[name] = Path(given).expanduser()
        elif name in ("transpose", "header") and given in ("true", "false"):
            options[name] = given == "true"
    return options


def _taken(spec: Path) -> ReportError:
    return ReportError(f"{spec} exists, and is left as it is. Choose another name with -o.")


def _create(spec: Path, text: str) -> None:
    try:
        spec.parent.mkdir(parents=True, exist_ok=True)
        with spec.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        if isinstance(error, FileExistsError) and spec.parent.is_dir():
            raise _taken(spec) from None
        raise ReportError(f"cannot write {spec}: {error.strerror}. Choose another -o.") from None
