"""Takes the effect of annotations out of every variable."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np

from reportgen._support.arrays import Floats, Integers, Mask, as_labels, positions
from reportgen._support.formatting import counted
from reportgen.columns import Categories, Dates, Quantities
from reportgen.dataset import Dataset, Note, Treatment
from reportgen.errors import ReportError, listing
from reportgen.matrix.block import DenseBlock, RowBlock
from reportgen.matrix.design import Design, as_sparse
from reportgen.preprocessing.blockwise import in_short_blocks

MOST_EFFECTS = 2000
# A share of variance under this is what solving the equations leaves of nothing.
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Term:
    """An annotation in the model: its `levels`, or else a straight line in standardised values."""

    name: str
    levels: tuple[str, ...] = ()
    center: float = 0
    scale: float = 1

    @classmethod
    def of(cls, data: Dataset, name: str) -> "Term":
        column = _complete(data, name)
        if isinstance(column, Categories):
            levels = tuple(as_labels(column.levels)[column.sizes > 0])
            # Dates that mostly have one row are moments in a drift, not batches.
            if not (isinstance(column, Dates) and 2 * len(levels) > len(column.codes)):
                return cls(name, levels)
        values = _line(data, name)
        return cls(name, (), values.mean(), values.std() or 1)

    @property
    def width(self) -> int:
        """The first level is the baseline, and needs no column."""
        return max(len(self.levels) - 1, 1)

    def design(self, data: Dataset) -> Design:
        column = _complete(data, self.name)
        if not self.levels:
            return Design.of_numbers((_line(data, self.name) - self.center) / self.scale)
        if not isinstance(column, Categories):
            column = Categories.of(data.texts(self.name))
        codes = positions(as_labels(self.levels), as_labels(column.levels))[column.codes]
        if (codes < 0).any():
            raise ReportError(
                f"'{self.name}' is '{column.values[codes.argmin()]}' in some of these rows, and "
                f"`regress` only knows the effects of {listing(self.levels)}. Fit it to these "
                "rows too, or leave them out."
            )
        return Design.of_groups(codes - 1, self.width)


def _complete(data: Dataset, name: str) -> Categories | Quantities:
    if name in data.variables:
        raise ReportError(f"'{name}' is a variable. List it under `annotations` in `data`.")
    if (column := data.column(name)).gaps.any():
        raise ReportError(
            f"'{name}' has {counted(int(column.gaps.sum()), 'gap')}, as in row "
            f"'{data.individuals[column.gaps.argmax()]}'. Fill it in, or leave such rows out "
            f"with `select: {{where: {{{name}: {{}}}}}}`."
        )
    return column


def _line(data: Dataset, name: str) -> Floats:
    if not isinstance(column := data.column(name), Dates):
        return data.numbers(name)
    if len(column.readings) != 1:
        raise ReportError(f"the dates in '{name}' are not clear. Write them as 2024-03-31.")
    return column.readings[0].values


@dataclass(frozen=True, eq=False)
class Regression(Treatment):
    """Subtracts a row's design times `effects`, and adds `offsets` so that no mean changes.

    A variable that the terms explain wholly becomes its entry of `constants`, which is otherwise
    NaN. Its rounding errors would be scaled up to a variable.
    """

    kind, separable, keeps_units = "regress", True, True

    terms: tuple[Term, ...]
    effects: Floats
    offsets: Floats
    constants: Floats

    def change(self, data: Dataset, note: Note) -> Dataset:
        design = Design.side_by_side([term.design(data) for term in self.terms])
        adjust = partial(_adjusted, regression=self)
        return data.derive(
            matrix=in_short_blocks(data.matrix).apply(adjust, design.places, design.entries)
        )


def _adjusted(
    block: RowBlock, places: Integers, entries: Floats, regression: Regression
) -> RowBlock:
    effects, constants = regression.effects, regression.constants
    values = as_sparse(places, entries, effects.shape[1]) @ -effects.T
    values += regression.offsets
    values += block.dense()
    values[:, constants == constants] = constants[constants == constants]
    return DenseBlock(values)


def fit(data: Dataset, remove: Sequence[Term], keep: Sequence[Term]) -> tuple[Regression, Design]:
    """Least squares on `remove` and `keep` together. `data` must have no gap."""
    terms = [*remove, *keep]
    owners = np.repeat(np.arange(len(terms)), [term.width for term in terms])
    _require_room(terms, len(owners), len(data.individuals))
    design = Design.side_by_side([term.design(data) for term in terms])
    gram, moments = design.centred_gram(), data.moments
    _require_distinct(terms, owners, gram)
    inverse, removed = np.linalg.inv(gram), owners < len(remove)
    products = design.products(data.matrix.standardize(moments.mean, np.ones(len(moments.mean))))
    effects = inverse[removed] @ products
    left = moments.squares + (
        effects * (gram[np.ix_(removed, removed)] @ effects - 2 * products[removed])
    ).sum(axis=0)
    flat = moments.constant | (left <= _ROUNDING * moments.squares)
    offsets, constants = design.means[removed] @ effects, np.where(flat, moments.mean, np.nan)
    regression = Regression(data.variables, tuple(remove), effects.T, offsets, constants)
    taken = inverse * removed[:, None]
    return regression, replace(design, distortion=taken * removed - taken - taken.T)


def _require_room(terms: Sequence[Term], effects: int, rows: int) -> None:
    if effects > (most := min(rows - 2, MOST_EFFECTS)):
        widest = max(terms, key=lambda term: term.width)
        limit = f"the limit is {most:,}" if most == MOST_EFFECTS else f"there are {rows:,} rows"
        remedy = f"Leave out '{widest.name}'" + f", which has {len(widest.levels):,} levels" * (
            widest.width > 1
        )
        raise ReportError(
            f"this fits {counted(effects, 'effect')} and a mean, but {limit}. {remedy}."
        )


def _require_distinct(terms: Sequence[Term], owners: Integers, gram: Floats) -> None:
    def blur(columns: Mask) -> bool:
        part = gram[np.ix_(columns, columns)]
        sizes = np.sqrt(np.diag(part))
        return bool(np.linalg.eigvalsh(part / np.outer(sizes, sizes))[0] < 1e-9)

    if (constant := np.diag(gram) <= 0).any():
        name = terms[owners[constant.argmax()]].name
        raise ReportError(f"'{name}' is the same in every row, so it has no effect. Remove it.")
    if blur(owners >= 0):
        pairs = combinations(range(len(terms)), 2)
        culprits = next((pair for pair in pairs if blur(np.isin(owners, pair))), range(len(terms)))
        names = listing(f"'{terms[at].name}'" for at in culprits)
        raise ReportError(
            f"the effects of {names} cannot be told apart in these rows, since one follows from "
            "the rest. Taking one out would take the other with it. Remove one from this step."
        )
