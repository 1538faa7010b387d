from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from reportgen.document import Node, Prose
from reportgen.errors import listing
from reportgen.kinds import Block, Context

if TYPE_CHECKING:
    from reportgen.dataset import Dataset

_DIALECT = ("Encoding", "Separator", "Decimal mark")
_MOST_LETTERS = 300


class Reading(Block["Dataset"]):
    """What was read and decided: the size, the format, the role of each column, what was skipped.

    Give it `of: data` to describe the data before any step has changed them.
    """

    kind = "reading"
    example = "reading: {of: data}"
    needs_variables = False
    needs = "dataset"

    def show(self, source: Dataset, context: Context) -> Sequence[Node]:
        facts = dict(source.facts)
        if dialect := [f"{name.lower()}: {facts.pop(name)}" for name in _DIALECT if name in facts]:
            facts["Format"] = "; ".join(filter(None, [facts.get("Format"), *dialect]))
        few = sum(map(len, source.variables[:_MOST_LETTERS])) <= _MOST_LETTERS
        most = len(source.variables) if few else 3
        facts.setdefault("Variables", listing(source.variables, most))
        values = [text for fact in facts.items() for text in fact]
        return [Prose.of("- **%s:** %s\n" * len(facts), *values)]
