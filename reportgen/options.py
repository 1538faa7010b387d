"""The types of options. Scalars arrive as the text that was typed, and these convert them."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, WrapValidator

from reportgen.errors import Location

T = TypeVar("T")


class Options(BaseModel):
    """A mapping in a spec. The docstring under each field is its documentation."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        arbitrary_types_allowed=True,
        defer_build=True,
    )


class Scalar(str):
    """A scalar as it was typed, and where. `plain` means that it had no quotes.

    `folded` has the lines of one that YAML has joined, as it does under `>`.
    """

    where: Location | None
    plain: bool
    folded: str = ""

    def __new__(cls, text: str, where: Location | None = None, plain: bool = True) -> Self:
        scalar = super().__new__(cls, text)
        scalar.where, scalar.plain = where, plain
        return scalar


@dataclass(frozen=True)
class Refers:
    """Marks an option that names a step with this type of result, or any result's `table`."""

    to: str


def _whole(value: object) -> object:
    try:
        return float(value) if isinstance(value, str) and "e" in value.lower() else value
    except ValueError:
        return value


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def beside_its_spec(value: object) -> Any:
    if not isinstance(value, str):
        return value
    if not value or "\0" in value:
        raise ValueError("must be the path of a file")
    where = getattr(value, "where", None)
    # Path.expanduser raises on a name such as ~draft.csv, which is nobody's home.
    path = Path(where.file if where else "").parent / os.path.expanduser(value)  # noqa: PTH111
    try:
        path.exists()
    except OSError as error:
        raise ValueError(f"must be a path that can be opened ({error.strerror})") from None
    return path


def colour(value: str) -> str:
    from tinycss2.color3 import RGBA, parse_color

    if not isinstance(colour := parse_color(value), RGBA):
        raise ValueError(f"must be a colour such as '#0072B2' or teal, not '{value}'")
    return "#" + "".join(f"{round(255 * min(max(part, 0), 1)):02x}" for part in colour[:3])


def _identifier(value: str) -> str:
    if not (value[:1].isalpha() and value.replace("-", "").replace("_", "").isalnum()):
        raise ValueError(f"must be letters, digits and hyphens, such as fig-map, not '{value}'")
    return value


Integer = Annotated[int, BeforeValidator(_whole)]
Count = Annotated[Integer, Field(ge=1)]
Seed = Annotated[Integer, Field(ge=0)]
Positive = Annotated[float, Field(gt=0)]
Several = Annotated[tuple[T, ...], BeforeValidator(_listed)]
"""A list, or one value that stands for a list of one."""
FilePath = Annotated[Path, BeforeValidator(beside_its_spec)]
"""A path from the spec's folder. The cache and `serve` notice when that file changes."""
ColumnName = Annotated[str, WrapValidator(lambda name, checked: checked(name) and name)]
"""A key that keeps its line. Validation would make a plain string of it."""
Colour = Annotated[str, AfterValidator(colour)]
Identifier = Annotated[str, AfterValidator(_identifier)]
