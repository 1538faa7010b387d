"""Joins a sample sheet to a dataset, by label and never by position."""

import numpy as np

from reportgen._support.arrays import Labels, as_labels
from reportgen._support.column_names import is_group
from reportgen._support.formatting import counted
from reportgen._support.messages import listed, say
from reportgen.columns import Categories
from reportgen.dataset import Dataset
from reportgen.errors import ReportError, listing
from reportgen.readers.cells.columns import FrameColumns
from reportgen.readers.cells.frame import Frame
from reportgen.readers.cells.labels import first_repeat, made_unique, numbered, texts_of
from reportgen.readers.log import ReadLog
from reportgen.readers.options import ReadOptions


def join_sheet(
    dataset: Dataset, sheet: Frame, name: str, options: ReadOptions, log: ReadLog
) -> Dataset:
    columns = FrameColumns(sheet)
    present = [at for at in range(len(sheet.names)) if not columns.is_empty(at)]
    if not present:
        raise ReportError(f"{name} is empty. Check that it was saved whole.")
    chosen = bool(options.index or options.transpose)
    key_name, labels = _keys(dataset, chosen, [sheet.names[at] for at in present], name, log)
    wanted = set(labels)

    def merit(at: int) -> tuple[bool, int]:
        return sheet.names[at] == key_name != "", len(wanted.intersection(columns.texts(at).levels))

    key = max(present, key=merit)
    keys = _as_written(columns.texts(key)).tolist()
    if repeat := first_repeat(k if k in wanted else f"\0{at}" for at, k in enumerate(keys)):
        raise ReportError(
            f"{name}, {sheet.place(repeat[0])} and {sheet.place(repeat[1])}: both describe "
            f"'{keys[repeat[0]]}'. Keep one."
        )
    positions = {label: position for position, label in enumerate(keys)}
    extra = [label for label in keys if label not in wanted]
    if lacking := [label for label in dict.fromkeys(labels) if label not in positions]:
        unused = f" Its own unmatched labels are {listing(extra, 5)}." if extra else ""
        raise ReportError(
            f"{name} lacks {counted(len(lacking), 'row')} of {log.name}: "
            f"{listing(lacking, 5)}.{unused} Add a line for each, with its label spelt the same."
        )
    rows = np.fromiter(map(positions.__getitem__, labels), np.intp, len(labels))
    joined = [at for at in present if at != key]
    taken = dataset.column_names
    names = made_unique([*taken, *(sheet.names[at] or f"V{at + 1}" for at in joined)])[0]
    added = {
        new: columns.annotation(at, new in options.categorical or is_group(new)).rows(rows)
        for at, new in zip(joined, names[len(taken) :], strict=True)
    }
    fact = say("sample-sheet", sheet=name, key=sheet.names[key], added=listed(added))
    log.state("sample-sheet", fact)
    if extra:
        note = say("sample-sheet-unused", sheet=name, count=len(extra), names=listed(extra, 5))
        log.announce("sample-sheet", note)
    return dataset.derive(annotations={**dataset.annotations, **added})


def _as_written(texts: Categories) -> Labels:
    return as_labels([*texts.levels, ""])[texts.codes]


def _keys(
    dataset: Dataset, chosen: bool, offered: list[str], name: str, log: ReadLog
) -> tuple[str, Labels]:
    """The index or, where that only counts the rows, a column that both tables have."""
    labels = dataset.individuals
    numbers = not (dataset.index_name or chosen) and all(map(str.isdigit, labels))
    for shared in offered if numbers else ():
        if (column := dataset.annotations.get(shared)) is not None:
            texts = column if isinstance(column, Categories) else texts_of(column.values)
            return shared, _as_written(texts)
    # R and pandas write row numbers as if they were labels.
    if not numbers or not np.array_equal(
        labels, numbered(len(labels), start=int(labels[0] != "0"))
    ):
        return dataset.index_name, labels
    raise ReportError(
        f"the rows of {log.name} have only numbers, and no labels by which to join {name}. "
        "Name the column that holds them with `index`."
    )
