"""Finds columns that number subjects or visits, where their names do not make them annotations."""

from collections.abc import Mapping

import numpy as np

from reportgen._support.arrays import Floats, Integers
from reportgen._support.column_names import is_moment, is_quantity
from reportgen.readers.cells.columns import FrameColumns

# A wider table holds genes or channels, and looking at each would slow its reading.
_MOST_COLUMNS = 500
# More columns of one kind are the questions of a survey.
_MOST_SUSPECTS = 10
# Fewer numbers are as likely to be the levels of a factor, or the answers on a scale.
_FEWEST_NUMBERS = 6
_FEWEST_IF_NOT_FROM_ONE = 10
# In smaller groups, chance alone could make the sizes tie or an annotation constant.
_LEAST_TELLING_SIZE = 5
_CHANCE = 0.001


def numbering_columns(columns: FrameColumns, reasons: Mapping[int, str]) -> list[int]:
    """`reasons` says why each column is an annotation, and is empty for a variable."""
    if len(reasons) > _MOST_COLUMNS:
        return []
    counting = [at for at in reasons if not reasons[at] and _counts_up(columns, at)]
    annotations = (columns.texts(at) for at, reason in reasons.items() if counting and reason)
    groupings = [each.codes for each in annotations if len(each.levels) > 1]
    names = columns.frame.names
    # The first rows cost no pass over a large file.
    suspects = [
        at
        for at in counting
        if is_moment(names[at]) or any(_is_constant(each, columns.head(at)) for each in groupings)
    ]
    if len(suspects) > _MOST_SUSPECTS:
        return []
    columns.fetch(suspects)
    return [at for at in suspects if _numbers_groups(names[at], columns.values(at), groupings)]


def _numbers_groups(name: str, values: Floats, groupings: list[Integers]) -> bool:
    numbers, first, sizes = np.unique(values, return_index=True, return_counts=True)
    fewest = _FEWEST_NUMBERS if numbers[0] % 100 <= 1 else _FEWEST_IF_NOT_FROM_ONE
    if len(numbers) < fewest or np.median(sizes) < 2:
        return False
    is_even = _are_set_by_design(sizes)
    if is_moment(name) or not (is_even or np.median(sizes) >= _LEAST_TELLING_SIZE):
        return is_even
    for groups in groupings:
        count = len(np.unique(groups[first]))
        # The bands of a measurement follow its order, and treatments drawn by lot do not.
        by_lot = np.count_nonzero(np.diff(groups[first])) > count
        if count < len(numbers) and (is_even or by_lot) and _is_constant(groups, values):
            return True
    return False


def _is_constant(groups: Integers, values: Floats) -> bool:
    """Whether rows of one value are always of one group. `values` may be only the first."""
    _, first, codes = np.unique(values, return_index=True, return_inverse=True)
    return bool((groups[: len(values)] == groups[first][codes]).all())


def _counts_up(columns: FrameColumns, at: int) -> bool:
    """Whole numbers that mostly follow each other, as 101 to 106 and 201 to 206 do."""
    if is_quantity(columns.frame.names[at]) or not columns.is_clean(at):
        return False
    numbers = np.unique(columns.head(at))
    in_turn = np.count_nonzero(np.diff(numbers) == 1) >= 0.7 * (len(numbers) - 1)
    return bool(in_turn and (numbers == np.rint(numbers)).all())


def _are_set_by_design(sizes: Integers) -> bool:
    """Whether most groups are full, or all are more alike than chance would make them."""
    if sizes.max() >= _LEAST_TELLING_SIZE and np.median(sizes) == sizes.max():
        return True
    if (dispersion := sizes.var() / sizes.mean()) > 1:
        return False
    from scipy.special import chdtr

    return bool(chdtr(len(sizes) - 1, len(sizes) * dispersion) < _CHANCE)
