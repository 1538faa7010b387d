"""The treatment of `bin`: groups from a column of numbers."""

from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from reportgen._support.arrays import Labels, as_labels
from reportgen.columns import Categories
from reportgen.dataset import Dataset, Note, Treatment
from reportgen.errors import ReportError


@dataclass(frozen=True, eq=False)
class Binning(Treatment):
    kind, makes_gaps, annotates = "bin", True, True

    column: str
    into: str
    breaks: tuple[float, ...]
    labels: tuple[str, ...]

    def groups(self, data: Dataset) -> Categories:
        values = data.numbers(self.column)
        codes = np.where(np.isnan(values), -1, np.digitize(values, self.breaks))
        return Categories(codes, self.labels)

    def only(self, variables: Labels, present: Container[str] = ()) -> Self:
        is_extra = self.column in self.variables and self.column not in variables
        extra = [self.column] if is_extra and self.column in present else []
        return replace(self, variables=as_labels([*variables, *extra]))

    def change(self, data: Dataset, note: Note) -> Dataset:
        """New rows may lack such a column. If that matters, a later use says so."""
        if self.into in data.column_names:
            return data
        with suppress(ReportError):
            return data.derive(annotations={**data.annotations, self.into: self.groups(data)})
        return data
