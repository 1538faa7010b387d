from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from reportgen.errors import ReportError, listing
from reportgen.formatting import counted
from reportgen.kinds import Context, Step

if TYPE_CHECKING:
    from reportgen.dataset import Dataset


class Missing(Step):
    """Deals with gaps in the variables. Gaps in annotations are left as they are."""

    kind = "missing"
    main = "method"
    example = "missing: drop"

    method: Literal["drop"] = "drop"
    """`drop` leaves out every row that has a gap."""

    def run(self, source: Dataset, context: Context) -> Dataset:
        from operator import methodcaller

        import numpy as np

        gaps = np.isnan(source.matrix.stack(methodcaller("row_sums")))
        if gaps.all():
            worst = source.variables[source.moments.missing.argmax()]
            raise ReportError(
                f"every row has a gap, most often in '{worst}'. Leave that column out with "
                "`select: {drop: …}`."
            )
        if gaps.any():
            context.note(
                f"Left out for missing values, {int(gaps.sum()):,} of {counted(len(gaps), 'row')}: "
                f"{listing(source.individuals[gaps])}."
            )
        return source.rows(~gaps)
