"""Numbers that a file explains, such as 1 for "agree": when they are groups, and when a scale."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from reportgen._support.arrays import Floats
from reportgen.columns import Categories
from reportgen.readers.cells.labels import stored_categories, texts_of

_FEWEST_ITEMS = 3
_FEWEST_POINTS = 4


@dataclass(frozen=True)
class ValueLabels:
    """`nominal` says that the file declares the codes to have no order."""

    names: Mapping[float, str]
    nominal: bool = False

    def name_most(self, values: Floats) -> bool:
        """Labels for the ends of a scale alone, or for 99 among ages, leave the numbers numbers."""
        present = np.unique(values[~np.isnan(values)])
        return bool(3 * np.isin(present, list(self.names)).sum() > 2 * len(present))

    def levels(self, values: Floats) -> Categories:
        """In the order of the codes. A code with no label stands for itself."""
        codes = texts_of(values)
        names = [self.names.get(float(level)) or level for level in codes.levels]
        return stored_categories(codes.codes, names)


def rating_scales(labelled: Mapping[int, ValueLabels]) -> set[int]:
    """The columns that are items of a questionnaire: several, answered on one graded scale."""
    scales = {
        at: frozenset((code, name.casefold()) for code, name in labels.names.items())
        for at, labels in labelled.items()
        if not labels.nominal and len(labels.names) >= _FEWEST_POINTS
    }
    items = Counter(scales.values())
    return {at for at, scale in scales.items() if items[scale] >= _FEWEST_ITEMS}
