"""Writes steps and blocks back as YAML, for a report to show.

The YAML is written afresh, so that neither a solution nor a comment is in it.
"""

import io
from collections.abc import Sequence
from textwrap import dedent
from typing import Any

from ruamel.yaml import YAML, nodes

from reportgen.document import Prose
from reportgen.errors import ReportError, unknown
from reportgen.kinds import Kind
from reportgen.prose.source import without_comments
from reportgen.spec.plan import Item, PlannedStep

_LONGEST_FLOW = 60


def of_block(item: Item[Kind]) -> Prose:
    return _listing([_entry(item)])


def of_steps(steps: Sequence[PlannedStep], wanted: Sequence[str]) -> Prose:
    names = [step.name for step in steps]
    for name in wanted:
        if name not in names:
            raise ReportError(unknown("step", name, names))
    chosen = [step for step in steps if step.name in (wanted or names)]
    entries = [_entry(step.written) for step in chosen if step.name != "data"]
    if not chosen or chosen[0].name != "data":
        return _listing(entries)
    return _listing({"data": _options(chosen[0].written)} | ({"steps": entries} if entries else {}))


def _entry(item: Item[Kind]) -> Any:
    options = _options(item)
    return {item.subject: options} if options else item.subject


def _options(item: Item[Kind]) -> Any:
    options = _public({k: v for k, v in item.options.items() if k != "echo"})
    main = options.get(item.model.main)
    return main if len(options) == 1 and isinstance(main, str | list) else options


def _public(value: object) -> Any:
    if isinstance(value, dict):
        return {key: _public(item) for key, item in value.items() if key != "solution"}
    return [_public(item) for item in value] if isinstance(value, list) else value


def _listing(entries: object) -> Prose:
    yaml, text = YAML(typ="safe", pure=True), io.StringIO()
    yaml.width = 80
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.serialize(_node(yaml, entries, outer=2), text)
    return Prose.of("```yaml\n%s\n```", dedent(text.getvalue()).rstrip("\n"))


def _node(yaml: YAML, value: object, outer: int) -> nodes.Node:
    """The `outer` levels take a line for each entry, and so does whatever is long."""
    flow = outer <= 0 and len(repr(value)) <= _LONGEST_FLOW and "\\n" not in repr(value)
    if isinstance(value, dict):
        pairs = [(_node(yaml, k, 0), _node(yaml, v, outer - 1)) for k, v in value.items()]
        return nodes.MappingNode("tag:yaml.org,2002:map", pairs, flow_style=flow)
    if isinstance(value, list):
        items = [_node(yaml, item, max(outer - 1, 0 if flow else 1)) for item in value]
        return nodes.SequenceNode("tag:yaml.org,2002:seq", items, flow_style=flow)
    text = "null" if value is None else without_comments(Prose(str(value))).source
    style = "|" if "\n" in text else None if getattr(value, "plain", True) else "'"
    tag = yaml.resolver.resolve(nodes.ScalarNode, text, (style is None, False))
    return nodes.ScalarNode(tag, text, style=style)
