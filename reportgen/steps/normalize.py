from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from reportgen.errors import ReportError, listing
from reportgen.formatting import counted, general
from reportgen.kinds import Context, Step
from reportgen.options import Positive

if TYPE_CHECKING:
    from reportgen.dataset import Dataset


class Normalize(Step):
    """Scales each row to the same total. Rows that sum to zero are left out and named."""

    kind = "normalize"
    main = "total"
    example = "normalize: {total: 100}"

    total: Positive = 1e4
    """What each row sums to afterwards."""

    def run(self, source: Dataset, context: Context) -> Dataset:
        from operator import methodcaller

        import numpy as np

        from reportgen.numerics import transforms

        sums = source.matrix.stack(methodcaller("row_sums"))
        if np.isnan(sums).any():
            source.require_complete()
        empty = sums == 0
        if sums.min() < 0 or empty.all():
            row = int(sums.argmin())
            raise ReportError(
                f"row '{source.individuals[row]}' sums to {general(sums[row])}, so these are not "
                "counts or amounts. Remove `normalize` if the data are already scaled."
            )
        if empty.any():
            context.note(
                f"Left out for a total of zero, {int(empty.sum()):,} of "
                f"{counted(len(sums), 'row')}: {listing(source.individuals[empty])}."
            )
        return source.rows(~empty).apply(partial(transforms.normalize, total=self.total))
