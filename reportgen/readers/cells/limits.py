"""What stands for the limit of detection where a cell such as `ND` gives none."""

from collections.abc import Sequence

import numpy as np

from reportgen._support.arrays import Floats, Integers
from reportgen.columns import Categories, Quantities
from reportgen.dataset import Dataset
from reportgen.errors import ReportError, located

# A table with more variables than this has a column for each analyte.
_WIDEST_LONG_TABLE = 3


def limits_of(
    data: Dataset,
    by: Sequence[str] | None,
    name: str,
    values: Floats,
    given: Floats,
    rows: Integers,
) -> Floats:
    """For these `rows` of the column `name`. `given` has the limits that its other cells state."""

    def least(groups: Integers) -> Floats:
        found = np.full((2, groups.max() + 1), np.nan)
        for lowest, numbers in zip(found, (values, given), strict=True):
            np.fmin.at(lowest, groups, numbers)
        return np.asarray(np.where(np.isnan(found[0]), found[1], found[0])[groups[rows]])

    overall = least(np.zeros(len(values), int))
    if by is None and len(data.variables) <= _WIDEST_LONG_TABLE:
        ratios = {
            other: np.fmax.reduce(least(column.codes + 1) / np.fmax(overall, 1e-300))
            for other, column in data.annotations.items()
            if isinstance(column, Categories) and 2 * len(column.levels) <= len(values)
        }
        if suspects := [other for other, ratio in ratios.items() if ratio > 2]:
            likely = max(suspects, key=ratios.__getitem__)
            raise ReportError(
                f"some low readings in '{name}' give no limit, and its least value depends on "
                f"'{likely}'. Under `data`, set `limits: {likely}` for the least of each, or name "
                "a column of limits there. `limits: []` takes the least of the whole column.",
                option="below_limit",
            )
    with located(option="limits"):
        columns = [data.column(each) for each in by or ()]
    if len(columns) == 1 and isinstance(columns[0], Quantities):
        return columns[0].values[rows]
    if not by:
        return overall
    codes = np.column_stack([data.groups(each).codes for each in by])
    return least(np.unique(codes, axis=0, return_inverse=True)[1].ravel())
