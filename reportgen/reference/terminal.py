"""The reference as plain text."""

import textwrap
from collections.abc import Mapping

from reportgen.errors import ReportError, unknown
from reportgen.reference.entries import Entry, OptionRow, everything

_HEADINGS = {"step": "Steps", "block": "Blocks", "key": "Top-level keys", "filter": "Filters"}


def names() -> list[str]:
    return sorted({entry.name for found in everything().values() for entry in found})


def overview(width: int) -> str:
    parts = [
        f"{_HEADINGS[what]}\n{_aligned({entry.name: entry.summary for entry in found}, width)}"
        for what, found in everything().items()
    ]
    return "\n\n".join([*parts, "`reportgen explain NAME` tells more of each."])


def explanation(name: str, width: int) -> str:
    """Everything of that name, since a step and a block may share one."""
    parts = [
        _explained(entry, what, width)
        for what, found in everything().items()
        for entry in found
        if entry.name == name
    ]
    if not parts:
        raise ReportError(unknown("step, block, key or filter", name, names()))
    return "\n\n".join(parts)


def _explained(entry: Entry, what: str, width: int) -> str:
    parts = [f"{entry.name}, a {what}"]
    if what == "key" and entry.options:
        return f"{parts[0]}\n\n{_filled(_meaning(entry.options[0]), width)}"
    paragraphs = filter(None, [*entry.about.split("\n\n"), " ".join(entry.usage)])
    parts += [_filled(paragraph, width) for paragraph in paragraphs]
    if entry.example:
        parts.append(textwrap.indent(entry.example, "  "))
    if entry.options:
        parts.append("Options\n" + _aligned({r.name: _meaning(r) for r in entry.options}, width))
    if entry.results:
        parts.append("Results\n" + _aligned(entry.results, width))
    return "\n\n".join(parts)


def _meaning(row: OptionRow) -> str:
    default = f"default {row.default}" if row.default.startswith("`") else row.default
    return f"{row.about} ({'; '.join(filter(None, [row.takes, default]))})".strip()


def _filled(text: str, width: int, first: str = "") -> str:
    rest = " " * len(first)
    return textwrap.fill(
        text, width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def _aligned(texts: Mapping[str, str], width: int) -> str:
    column = max(map(len, texts))
    return "\n".join(
        _filled(text, max(width, column + 30), f"  {name:{column}}  ")
        for name, text in texts.items()
    )
