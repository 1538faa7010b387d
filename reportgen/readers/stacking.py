"""Several files as one table, whose columns are matched by name."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import PurePath

import numpy as np

from reportgen._support import arrays
from reportgen._support.messages import listed, say
from reportgen.columns import Annotation, Categories, Quantities
from reportgen.dataset import Dataset
from reportgen.errors import ReportError, listing
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.matrix.sparse import SparseBlock
from reportgen.readers.cells.columns import FrameColumns
from reportgen.readers.cells.frame import Frame, WordCells
from reportgen.readers.cells.labels import (
    as_categories,
    stored_categories,
    texts_of,
    unique_labels,
)
from reportgen.readers.cells.numbers import Notation
from reportgen.readers.cells.value_labels import ValueLabels
from reportgen.readers.log import ReadLog

SOURCE = "source"
_OTHER_MARKS = str.maketrans(",.", ".,")


def stacked_frames(frames: Mapping[str, Frame], may_differ: bool, log: ReadLog) -> Frame:
    """Tables, by their files' names. If they `may_differ`, a column that one lacks has gaps."""
    places = {file: _places(frame) for file, frame in frames.items()}
    _require_no_source(places)
    keys = list(dict.fromkeys(key for own in places.values() for key in own))
    if not may_differ:
        remedy = "Make them agree with `rename`, or set `variables` to read what is absent as gaps."
        _require_same(places, "column", remedy)
    elif partial := [key for key in keys if any(key not in own for own in places.values())]:
        log.announce("gaps", say("read-unshared-columns", names=listed(partial)))
    parts = [(FrameColumns(frames[file]), places[file]) for file in frames]
    first = parts[0][0].frame
    texts: dict[int, Categories] = {}
    typed: dict[int, Annotation] = {}
    stored = []
    for at, key in enumerate(keys):
        if all(own.get(key) in columns.stored for columns, own in parts):
            stored.append(key)
            continue
        column = _joined([_texts(columns, own.get(key), first.notation) for columns, own in parts])
        are_typed = [own.get(key) in columns.frame.typed for columns, own in parts]
        if any(are_typed):
            typed[at] = column if all(are_typed) else as_categories(column)
        else:
            texts[at] = column
    matrices = [
        columns.frame.numbers.columns(np.array([columns.stored[own[key]] for key in stored], int))
        for columns, own in parts
    ]
    heights = [frame.height for frame in frames.values()]
    typed[len(keys)] = _sources(list(frames), heights)
    positions = {key: at for at, key in enumerate(keys)}
    words: list[WordCells] = []
    labelled: dict[int, ValueLabels] = {}
    for (file, frame), above in zip(frames.items(), accumulate([0, *heights]), strict=False):
        moved = {at: positions[key] for key, at in places[file].items()}
        own_words = (cells for cells in frame.words if moved[cells.column] not in texts)
        words += [WordCells(moved[each.column], each.word, each.rows + above) for each in own_words]
        for at, labels in frame.labelled.items():
            _add_labels(labelled, moved[at], labels, f"'{frame.names[at]}' in {file}")
    return replace(
        first,
        names=[*(key if isinstance(key, str) else "" for key in keys), SOURCE],
        numbers=_stacked(matrices),
        texts=texts,
        typed=typed,
        finite=all(frame.finite for frame in frames.values()),
        place=place_among(frames),
        remarks=[remark for frame in frames.values() for remark in frame.remarks],
        words=words,
        labelled={at: labels for at, labels in labelled.items() if keys[at] in stored},
        descriptions={
            name: [*cells, *[""] * (len(keys) + 1 - len(cells))]
            for name, cells in first.descriptions.items()
        },
    )


def place_among(frames: Mapping[str, Frame]) -> Callable[[int], str]:
    """Says where a row is, if the rows are numbered through all the files."""
    starts = [0, *accumulate(frame.height for frame in frames.values())]

    def place(row: int) -> str:
        at = bisect_right(starts, row) - 1
        file, frame = list(frames.items())[at]
        return f"{frame.place(row - starts[at]) or f'row {row - starts[at] + 1}'} of {file}"

    return place


def _places(frame: Frame) -> dict[str | int, int]:
    """Each column's position by its name. Those with no name are matched in their order."""
    unnamed = iter(range(len(frame.names)))
    return {name or next(unnamed): at for at, name in enumerate(frame.names)}


def _texts(columns: FrameColumns, at: int | None, notation: Notation) -> Categories:
    """A column as text, with its numbers written in `notation`."""
    frame = columns.frame
    if at is None:
        return Categories(np.zeros(frame.height, np.int32), ("",))
    if at in frame.labelled and frame.labelled[at].name_most(columns.values(at)):
        return frame.labelled[at].levels(columns.values(at))
    column = columns.texts(at)
    if at in columns.stored:
        codes, levels = (
            column.codes.copy(),
            [n.replace(".", notation.decimal) for n in column.levels],
        )
        for cells in (cells for cells in frame.words if cells.column == at):
            codes[cells.rows[cells.rows < len(codes)]] = len(levels)
            levels.append(cells.word)
        return stored_categories(codes, levels)
    if frame.notation.decimal == notation.decimal or not columns.is_numeric(at):
        return column
    levels = [
        cell.translate(_OTHER_MARKS) if any(map(str.isdigit, cell)) else cell
        for cell in column.levels
    ]
    return stored_categories(column.codes, levels)


def _add_labels(found: dict[int, ValueLabels], at: int, labels: ValueLabels, where: str) -> None:
    known = found.get(at, labels)
    for code, name in labels.names.items():
        if known.names.get(code, name).casefold() != name.casefold():
            raise ReportError(
                f"the code {code:g} of {where} means '{name}', but '{known.names[code]}' in an "
                "earlier file. Code the files alike."
            )
    found[at] = replace(known, names={**labels.names, **known.names})


def stacked_datasets(datasets: Mapping[str, Dataset], log: ReadLog) -> Dataset:
    """Matrices, or tables that have been transposed. They must have the same variables."""
    first, *others = every = list(datasets.values())
    _require_no_source({file: data.annotations for file, data in datasets.items()})
    if not all(np.array_equal(data.variables, first.variables) for data in others):
        names = {file: dict.fromkeys(data.variables) for file, data in datasets.items()}
        _require_same(names, "variable", "Give files with the same variables.")
        every = [data.columns(arrays.positions(data.variables, first.variables)) for data in every]
    if len({isinstance(data.matrix.parts[0].load(), SparseBlock) for data in every}) > 1:
        raise ReportError(f"of {log.name}, only some are sparse. Save them all in one way.")
    heights = [len(data.individuals) for data in every]
    labels = [label for data in every for label in data.individuals.tolist()]
    if max(heights) == 1 and len(set(labels)) < len(labels):
        labels = _short_names(list(datasets))
        log.state("repeated-labels", say("read-labels-from-files"))
    keys = dict.fromkeys(name for data in every for name in data.annotations)
    if partial := [key for key in keys if any(key not in data.annotations for data in every)]:
        log.announce("gaps", say("read-unshared-columns", names=listed(partial)))
    annotations = {
        key: _concatenated([data.annotations.get(key) for data in every], heights) for key in keys
    }
    shared = {
        name: column
        for name, column in first.variable_annotations.items()
        if all(_agree(column, data.variable_annotations.get(name)) for data in every[1:])
    }
    described = dict.fromkeys(name for data in every for name in data.variable_annotations)
    if differing := [name for name in described if name not in shared]:
        log.leave_out("left-out-differing-descriptions", names=listed(differing))
    return Dataset(
        _stacked([data.matrix for data in every]),
        unique_labels(labels, "label", log),
        first.variables,
        {**annotations, SOURCE: _sources(list(datasets), heights)},
        first.index_name,
        shared,
    )


def _short_names(files: list[str]) -> list[str]:
    """`S1` for `S1.counts.txt` or for `S1/quant.sf`, as long as that tells the files apart."""
    short = [PurePath(file).parts[0].partition(".")[0] for file in files]
    return short if len(set(short) - {""}) == len(files) else files


def _agree(column: Annotation, other: Annotation | None) -> bool:
    if isinstance(column, Quantities) and isinstance(other, Quantities):
        return np.array_equal(column.values, other.values, equal_nan=True)
    return other is not None and np.array_equal(column.values, other.values)


def _concatenated(columns: Sequence[Annotation | None], heights: Sequence[int]) -> Annotation:
    whole = [
        Quantities(np.full(height, np.nan)) if column is None else column
        for column, height in zip(columns, heights, strict=True)
    ]
    if all(isinstance(column, Quantities) for column in whole):
        return Quantities(np.concatenate([column.values for column in whole]))
    texts = [each if isinstance(each, Categories) else texts_of(each.values) for each in whole]
    joined = _joined(texts)
    return joined if joined.levels == texts[0].levels else as_categories(joined)


def _joined(columns: Sequence[Categories]) -> Categories:
    starts = accumulate([0, *(len(column.levels) for column in columns)])
    codes = [
        np.where(column.gaps, -1, column.codes.astype(np.int32) + start)
        for column, start in zip(columns, starts, strict=False)
    ]
    return stored_categories(np.concatenate(codes), [n for each in columns for n in each.levels])


def _stacked(matrices: Sequence[BlockMatrix]) -> BlockMatrix:
    return BlockMatrix(tuple(part for each in matrices for part in each.parts), matrices[0].width)


def _sources(files: Sequence[str], heights: Sequence[int]) -> Categories:
    return Categories(np.repeat(np.arange(len(files), dtype=np.int32), heights), tuple(files))


def _require_no_source(names: Mapping[str, Collection[object]]) -> None:
    for file in (file for file, own in names.items() if SOURCE in own):
        raise ReportError(
            f"{file} has a column '{SOURCE}', which is the name for each row's file. Give it "
            f"another, as in `rename: {{{SOURCE}: origin}}`."
        )


def _require_same(names: Mapping[str, Collection[object]], noun: str, remedy: str) -> None:
    (first, expected), *others = names.items()
    for file, own in others:
        # An unnamed column is often just a separator at the end of each line.
        faults = [
            f"only {which} has {listing(alone, 5)}"
            for which, has, lacks in ((first, expected, own), (file, own, expected))
            if (alone := [f"'{key}'" for key in has if key not in lacks and isinstance(key, str)])
        ]
        if faults:
            message = f"{first} and {file} differ in their {noun}s: {', and '.join(faults)}."
            raise ReportError(f"{message} {remedy}", option="path")
