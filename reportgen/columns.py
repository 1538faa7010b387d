"""The types of an annotation: categories, dates and quantities."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from reportgen._support import dates
from reportgen._support.arrays import Floats, Integers, Labels, Mask, Selection, as_labels


@dataclass(frozen=True, eq=False)
class Categories:
    """Each row's position among `levels`, or −1 for a gap.

    Levels outlive the removal of their rows, so that a group keeps its colour.
    """

    codes: Integers
    levels: tuple[str, ...]

    @classmethod
    def of(cls, texts: Iterable[str | None]) -> "Categories":
        """Levels in the order in which they first appear."""
        found: dict[str, int] = {}
        codes = [-1 if text is None else found.setdefault(text, len(found)) for text in texts]
        return cls(np.array(codes, np.int32), tuple(found))

    @property
    def values(self) -> Labels:
        return as_labels([*self.levels, None])[self.codes]

    @property
    def gaps(self) -> Mask:
        return self.codes < 0

    @property
    def sizes(self) -> Integers:
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.levels))

    def rows(self, kept: Selection) -> Self:
        return replace(self, codes=self.codes[kept])

    def as_groups(self) -> Self:
        return self

    def extended(self, texts: Iterable[str | None]) -> "Categories":
        """With more rows at the end. Levels keep their positions, and new ones follow them."""
        more = Categories.of([*self.levels, *texts])
        return Categories(np.append(self.codes, more.codes[len(self.levels) :]), more.levels)


@dataclass(frozen=True, eq=False)
class Dates(Categories):
    """Dates or times. Each is a group, named as it was written, and has a place in time too."""

    @cached_property
    def readings(self) -> list["Quantities"]:
        """Each row's seconds since 1970, in each way that the dates can be read.

        There are two ways if day and month could swap, and none if a stray level is no date.
        """
        found = dates.of_digits(self.levels) or dates.readings(self.levels)
        return [Quantities(np.append(seconds, np.nan)[self.codes]) for seconds in found]


@dataclass(frozen=True, eq=False)
class Quantities:
    """A number for each row, or NaN for a gap."""

    values: Floats

    @property
    def gaps(self) -> Mask:
        return np.isnan(self.values)

    def rows(self, kept: Selection) -> "Quantities":
        return Quantities(self.values[kept])

    def as_groups(self) -> Categories:
        """A group for each distinct number, such as a year or a dose, in rising order."""
        distinct, codes = np.unique(self.values, return_inverse=True)
        found = Categories.of(f"{n:z.15g}" if n == n else None for n in distinct.tolist())
        return Categories(found.codes[codes], found.levels)


Annotation = Categories | Quantities


def with_dates(column: Annotation) -> Annotation:
    """Categories become `Dates` if their first level is one. Any other column is unchanged."""
    if isinstance(column, Categories) and dates.readings(column.levels[:1]):
        return Dates(column.codes, column.levels)
    return column
