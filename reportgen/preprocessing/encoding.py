"""What the analyses of categories and counts make of a dataset before their geometry."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from operator import methodcaller

import numpy as np

from reportgen._support.arrays import Floats, Integers, as_labels, positions
from reportgen._support.formatting import general
from reportgen._support.messages import listed, say
from reportgen.columns import Categories
from reportgen.dataset import Dataset, Note, Treatment
from reportgen.errors import ReportError
from reportgen.matrix.block import RowBlock
from reportgen.matrix.block_matrix import BlockMatrix, Part, row_spans
from reportgen.matrix.sparse import SparseBlock

_MOST_SUPPLEMENTARY = 200


class CountsCheck(Treatment):
    """Refuses what is no count, and leaves out a row with none, which has no profile."""

    kind, keeps_units = "counts", True

    def change(self, data: Dataset, note: Note) -> Dataset:
        totals = data.matrix.stack(methodcaller("row_sums"))
        if np.isnan(totals).any():
            data.require_complete(
                "If an empty cell means none, write 0 there, or set `fill: 0` in a `pivot`. "
                "Otherwise add the line `- missing: drop` before this step."
            )
        if data.matrix.minimum() < 0:
            column = int((data.moments.minimum < 0).argmax())
            row, value = data.first_cell(column, lambda values: values < 0)
            raise ReportError(
                f"row '{row}', column '{data.variables[column]}' is {general(value)}, and a count "
                "cannot be negative. Correct it, or use `pca` for measurements."
            )
        if (empty := totals == 0).all():
            raise ReportError(
                "every count is zero, so there is nothing to analyse. Check the data."
            )
        if empty.any():
            names = listed(data.individuals[empty])
            note(say("normalize-note", count=empty.sum(), total=len(empty), names=names))
        return data.rows(~empty) if empty.any() else data


@dataclass(frozen=True)
class Question:
    """A column of categories. `levels` get an indicator and `rare` ones none. None is the gap."""

    name: str
    levels: tuple[str | None, ...]
    rare: tuple[str | None, ...] = ()

    def labels(self, levels: Sequence[str | None] | None = None) -> list[str]:
        names = self.levels if levels is None else levels
        texts = (say("level-gap") if level is None else level for level in names)
        return [say("level-label", name=self.name, level=text) for text in texts]

    def codes(self, answers: Categories) -> tuple[Integers, list[str]]:
        """Each row's place among `levels`, or −1, and the labels of answers that the fit lacked."""
        given = as_labels([*answers.levels, None])
        places = positions(as_labels(self.levels), given).astype(np.int32)
        codes = places[answers.codes]
        if (places >= 0).all() or (codes >= 0).all():
            return codes, []
        unknown = given[np.unique(answers.codes[codes < 0])]
        return codes, self.labels([level for level in unknown if level not in self.rare])


@dataclass(frozen=True, eq=False)
class Encoding(Treatment):
    """Gives the `numbers`, and then an indicator for each level, which stay sparse.

    `variables` are those that it reads. The questions become annotations, as the others do.
    """

    kind, makes_gaps, keeps_units = "indicators", True, True

    numbers: tuple[str, ...]
    questions: tuple[Question, ...]

    def change(self, data: Dataset, note: Note) -> Dataset:
        answers = {each.name: data.groups(each.name) for each in self.questions}
        numbers = data.as_variables(self.numbers)
        if self.numbers:
            numbers.require_complete()
        spare = [name for name in data.variables if name not in (*self.numbers, *answers)]
        others = data.as_variables(spare if len(spare) <= _MOST_SUPPLEMENTARY else []).as_columns()
        names = [*self.numbers, *(label for each in self.questions for label in each.labels())]
        matrix, columns, start = numbers.matrix, [], len(self.numbers)
        for question in self.questions:
            codes, unknown = question.codes(answers[question.name])
            if unknown:
                note(say("levels-unknown", names=listed(unknown)))
            columns.append(np.where(codes < 0, -1, codes + start))
            start += len(question.levels)
        if columns:
            matrix = _with_indicators(numbers.matrix.dense(), np.array(columns).T, len(names))
        annotations = {**data.annotations, **others, **answers}
        return data.derive(matrix=matrix, variables=as_labels(names), annotations=annotations)


def _with_indicators(numbers: Floats, places: Integers, width: int) -> BlockMatrix:
    spans = row_spans(np.arange(len(places) + 1) * (numbers.shape[1] + places.shape[1]))
    blocks = (_block(numbers[a:b], places[a:b], width) for a, b in spans)
    return BlockMatrix(tuple(Part(partial(_given, each), each.shape[0]) for each in blocks), width)


def _given(block: RowBlock) -> RowBlock:
    return block


def _block(numbers: Floats, places: Integers, width: int) -> RowBlock:
    from scipy.sparse import csr_array

    height, count = numbers.shape
    columns = np.hstack([np.broadcast_to(np.arange(count, dtype=np.int32), numbers.shape), places])
    values = np.ones(columns.shape, float if count else np.int8)
    values[:, :count] = numbers
    stored = columns >= 0
    starts = np.append(0, np.cumsum(stored.sum(axis=1))).astype(np.int32)
    return SparseBlock(csr_array((values[stored], columns[stored], starts), (height, width)))
