"""Sums over groups of rows, and the design of a linear model, both as sparse matrices."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from reportgen._support.arrays import Floats, Integers, Mask
from reportgen.matrix.block import RowBlock, require_room
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.matrix.sparse import SparseBlock


@dataclass(frozen=True, eq=False)
class Design:
    """A table X in which each row has one entry for each term: `entries` at the columns `places`.

    Values that were fitted on X have rows whose covariance is I + X·`distortion`·Xᵀ, X centred.
    """

    places: Integers
    entries: Floats
    width: int
    distortion: Floats | None = None

    @classmethod
    def of_groups(cls, codes: Integers, count: int) -> "Design":
        """An indicator of each group. A row with the code −1 is in none."""
        return cls(np.maximum(codes, 0)[:, None], (codes >= 0).astype(float)[:, None], count)

    @classmethod
    def of_numbers(cls, values: Floats) -> "Design":
        return cls(np.zeros((len(values), 1), np.int32), values[:, None], 1)

    @classmethod
    def side_by_side(cls, parts: Sequence["Design"]) -> "Design":
        starts = np.cumsum([0, *(part.width for part in parts)])
        places = np.hstack(
            [part.places + start for part, start in zip(parts, starts, strict=False)]
        )
        return cls(places, np.hstack([part.entries for part in parts]), int(starts[-1]))

    def rows(self, kept: Mask) -> "Design":
        return replace(self, places=self.places[kept], entries=self.entries[kept])

    @property
    def sparse(self) -> Any:
        return as_sparse(self.places, self.entries, self.width)

    @property
    def means(self) -> Floats:
        return np.bincount(self.places.ravel(), self.entries.ravel(), self.width) / len(self.places)

    def centred_gram(self) -> Floats:
        table, means = self.sparse, self.means
        return np.asarray((table.T @ table).toarray() - len(self.places) * np.outer(means, means))

    def products(self, matrix: BlockMatrix) -> Floats:
        """Xᵀ times `matrix`, which stays sparse if it is."""
        require_room(self.width, matrix.width)
        return matrix.sum(partial(_products, width=self.width), self.places, self.entries)


def as_sparse(places: Integers, entries: Floats, width: int) -> Any:
    from scipy.sparse import csr_array

    starts = np.arange(len(places) + 1) * places.shape[1]
    return csr_array((entries.ravel(), places.ravel(), starts), (len(places), width))


def _products(block: RowBlock, places: Integers, entries: Floats, width: int) -> Floats:
    left = as_sparse(places, entries, width).T
    if not isinstance(block, SparseBlock):
        return np.asarray(left @ block.dense())
    found: Floats = (left @ block.stored).toarray()
    return found if block.shift is None else found - np.outer(left.sum(axis=1), block.shift)
