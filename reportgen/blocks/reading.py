from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from reportgen import document
from reportgen.blocks.base import Captioned
from reportgen.errors import listing
from reportgen.kinds import Context

if TYPE_CHECKING:
    from reportgen.dataset import Dataset


class Reading(Captioned):
    """What was read and decided: the size, the format, the role of each column, what was skipped.

    Give it `of: data` to describe the data before any step has changed them.
    """

    kind = "reading"
    example = "reading: {of: data}"
    needs = "dataset"

    def show(self, source: Dataset, context: Context) -> Sequence[document.Node]:
        facts = dict(source.facts)
        facts.setdefault("Variables", listing(source.variables, 20))
        columns = (tuple(facts), tuple(facts.values()))
        caption = self.caption or "What was read, and how."
        return [document.Table(("", ""), columns, (False, False), caption, id=self.id)]
