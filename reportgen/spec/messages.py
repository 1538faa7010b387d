"""Says what pydantic found in the words of a spec."""

from collections.abc import Iterator, Mapping, Sequence
from typing import get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from reportgen.errors import Location, Problem, unknown
from reportgen.spec.tree import key_of, where_of

_EXPECTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a finite number",
    "bool": "true or false",
    "string": "a single value",
    "path": "the path of a file",
    "tuple": "a list",
    "list": "a list",
    "dict": "a mapping of names to values",
    "model": "a mapping of options",
    "is": "text",
}


def explain(
    error: ValidationError,
    model: type[BaseModel],
    subject: str,
    options: Mapping[str, object],
    where: Location | None,
) -> Iterator[Problem]:
    """One problem for each option that is wrong."""
    by_option: dict[object, list[ErrorDetails]] = {}
    for detail in error.errors():
        by_option.setdefault(detail["loc"][0] if detail["loc"] else None, []).append(detail)
    for option, details in by_option.items():
        # Of the ways to read a union, the one that got furthest is the one that was meant.
        detail = max(details, key=lambda found: (len(found["loc"]), "type" not in found["type"]))
        key = key_of(options, option)
        place = where_of(detail["input"]) if len(detail["loc"]) > 1 else None
        message = _message(detail, model, subject)
        yield Problem(message, place or (key and key.where) or where, str(option))


def _message(detail: ErrorDetails, model: type[BaseModel], subject: str) -> str:
    path, given, kind = detail["loc"], detail["input"], detail["type"]
    if kind == "extra_forbidden":
        message = unknown(f"{subject} option", str(path[-1]), _names(model, path))
        if given is None and " " in str(path[-1]):
            return f"'{path[-1]}' is not an option. Put text that contains a comma in quotes."
        return message
    if kind == "missing" and isinstance(path[-1], str):
        quoted = ", in quotes if it starts with #" if path[-1] == "markdown" else ""
        return f"{subject} needs the option `{path[-1]}`. Add it{quoted}."
    cause = detail["msg"].removeprefix("Value error, ")
    if not path:
        return f"{subject}: {cause}"
    if kind == "value_error":
        return f"`{path[0]}` {cause}{'.' * (not cause.endswith('?'))}"
    if given is None:
        return f"`{path[0]}` is empty. Give it a value, in quotes if it starts with #."
    if kind in ("too_short", "too_long", "missing"):
        return f"`{path[0]}` has the wrong number of values: {cause.lower()}."
    expected = _EXPECTED.get(kind.split("_")[0]) if "pattern" not in kind else None
    cause = f"must be {expected}" if expected else cause.replace("Input should", "must")
    found = "a list" if isinstance(given, list) else "a mapping"
    return (
        f"`{path[0]}` {cause}, not {found if isinstance(given, list | dict) else repr(str(given))}."
    )


def _names(model: type[BaseModel], path: Sequence[object]) -> list[str]:
    """The options of the model, possibly a nested one, in which `path` ends."""
    for part in path[:-1]:
        if isinstance(part, str) and part in model.model_fields:
            model = next(_models(model.model_fields[part].annotation), model)
    unused = () if getattr(model, "needs", True) else ("of",)
    return [field.alias or name for name, field in model.model_fields.items() if name not in unused]


def _models(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models(argument)
