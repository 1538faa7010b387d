"""What the reference says of each step, block, top-level key and filter."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from reportgen.errors import listing
from reportgen.kinds import AnyStep, Kind, Step
from reportgen.reference import fields
from reportgen.reference.fields import Option, about, options_of
from reportgen.reference.shapes import shape_for
from reportgen.registry import block_kinds, step_kinds
from reportgen.spec.settings import Settings


@dataclass(frozen=True)
class OptionRow:
    """An option in words."""

    name: str
    takes: str
    default: str
    about: str
    common: bool = False


@dataclass(frozen=True)
class Entry:
    """`usage` are short sentences on how it is written and what it takes as input."""

    name: str
    about: str
    usage: tuple[str, ...] = ()
    example: str = ""
    options: tuple[OptionRow, ...] = ()
    results: Mapping[str, str] = field(default_factory=dict)

    @property
    def summary(self) -> str:
        return self.about.partition("\n")[0].partition(". ")[0].rstrip(".") + "."


def row(option: Option) -> OptionRow:
    default = option.default
    typed = default if isinstance(default, str) else json.dumps(default, ensure_ascii=False)
    typed = typed.removesuffix(".0") if isinstance(default, float) else typed
    stated = "required" if option.field.is_required() else "" if default is None else f"`{typed}`"
    return OptionRow(option.name, shape_for(option).words, stated, option.about, option.common)


def of_kind(model: type[Kind], steps: Iterable[type[AnyStep]]) -> Entry:
    usage = []
    if model.needs == "dataset":
        usage.append("Input: a dataset.")
    elif model.needs:
        kinds = [f"`{step.kind}`" for step in steps if model.needs in step.gives]
        givers = listing(kinds).replace(" and ", " or ")
        usage.append(f"Input: the result of {givers or model.needs}.")
    if model.main:
        usage.append(f"`{model.kind}: value` sets `{model.main}`.")
    example = getattr(model, "example", "")
    return Entry(
        model.kind,
        about(model),
        tuple(usage),
        example and "- " + example.strip().replace("\n", "\n  "),
        tuple(map(row, options_of(model))),
        model.results if issubclass(model, Step) else {},
    )


def keys() -> list[Entry]:
    settings = [
        Entry(each.name, each.about, options=(each,)) for each in map(row, options_of(Settings))
    ]
    return [*(Entry(name, text) for name, text in fields.SECTIONS.items()), *settings]


def everything() -> dict[str, list[Entry]]:
    """Under `step`, `block`, `key` and `filter`, with the kinds of plugins."""
    steps = list(step_kinds().values())
    return {
        "step": [of_kind(model, steps) for model in steps],
        "block": [of_kind(model, steps) for model in block_kinds().values()],
        "key": keys(),
        "filter": [
            Entry(name, text, example=f"{{{{ value | {call} }}}}")
            for name, (call, text) in fields.filters().items()
        ],
    }
