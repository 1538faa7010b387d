"""The pages under docs/reference."""

import re
from collections.abc import Iterable, Mapping, Sequence

from reportgen.blocks.base import Captioned
from reportgen.kinds import DATASET_RESULTS, Kind, Step
from reportgen.reference import entries, fields
from reportgen.reference.entries import Entry, OptionRow
from reportgen.registry import block_kinds, is_built_in, step_kinds

_GENERATED = "<!-- Written from the source by `python -m reportgen.reference docs/reference`. -->"
_GRAMMAR = (
    "An entry of `{}` is `- kind`, `- kind: {{options}}`, or `- kind: value` for the kind's main "
    "option. Any value may be an expression. `reportgen explain KIND` prints one in the terminal."
)


def pages() -> dict[str, str]:
    """Each file's name and text. Plugins are left out."""
    parts = {
        "steps.md": _steps(),
        "blocks.md": _blocks(),
        "keys.md": _keys(),
        "filters.md": _filters(),
    }
    return {name: "\n\n".join([_GENERATED, *texts]) + "\n" for name, texts in parts.items()}


def _steps() -> list[str]:
    found = _entries(step_kinds())
    return [
        "# Steps",
        "Steps compute. " + _GRAMMAR.format("steps"),
        _contents("Step", found),
        "## What steps share",
        _options(map(entries.row, fields.options_of(Step))),
        "`step.table` names a result, and a step's name alone stands for its first. "
        "Every dataset has these:",
        _results(DATASET_RESULTS),
        *(text for entry in found for text in _section(entry)),
    ]


def _blocks() -> list[str]:
    found = _entries(block_kinds())
    return [
        "# Blocks",
        "Blocks show. " + _GRAMMAR.format("report"),
        _contents("Block", found),
        "## What blocks share",
        _options(map(entries.row, fields.options_of(Captioned))),
        *(text for entry in found for text in _section(entry)),
    ]


def _keys() -> list[str]:
    found = entries.keys()
    sections = [(f"`{entry.name}`", entry.about) for entry in found if not entry.options]
    return [
        "# Top-level keys",
        "A spec is a mapping with these keys. See also [steps](steps.md) and [blocks](blocks.md).",
        _table(("Key", "Meaning"), sections),
        "## The document",
        _options((row for entry in found for row in entry.options), "Key"),
    ]


def _filters() -> list[str]:
    rows = [(f"`{call}`", text) for call, text in fields.filters().values()]
    return [
        "# Filters",
        "A filter follows a value in an expression: `{{ pca.variance.percent.PC1 | round(1) }}`.",
        _table(("Filter", "Result"), rows),
    ]


def _entries(kinds: Mapping[str, type[Kind]]) -> list[Entry]:
    steps = list(filter(is_built_in, step_kinds().values()))
    return [entries.of_kind(model, steps) for model in kinds.values() if is_built_in(model)]


def _contents(what: str, found: Sequence[Entry]) -> str:
    rows = [(f"[`{entry.name}`](#{entry.name})", entry.summary) for entry in found]
    return _table((what, "Purpose"), rows)


def _section(entry: Entry) -> list[str]:
    common = ", ".join(f"`{row.name}`" for row in entry.options if row.common)
    own = [row for row in entry.options if not row.common]
    results = {k: text for k, text in entry.results.items() if DATASET_RESULTS.get(k) != text}
    usage = [*entry.usage, f"It also takes {common}." if common else ""]
    if DATASET_RESULTS.items() <= entry.results.items():
        usage.append("It gives a dataset.")
    else:
        results = dict(entry.results)
    texts = [
        f"## {entry.name}",
        entry.about,
        f"```yaml\n{entry.example}\n```",
        " ".join(filter(None, usage)),
        _options(own) if own else "",
        _results(results) if results else "",
    ]
    return list(filter(None, texts))


def _options(rows: Iterable[OptionRow], what: str = "Option") -> str:
    cells = [(f"`{row.name}`", row.takes, row.default, row.about) for row in rows]
    return _table((what, "Takes", "Default", "Meaning"), cells)


def _results(results: Mapping[str, str]) -> str:
    return _table(("Result", "Holds"), [(f"`{name}`", text) for name, text in results.items()])


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = [[re.sub(r"\s+", " ", cell).replace("|", r"\|") for cell in line] for line in lines]
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)
