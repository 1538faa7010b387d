"""Joins a sample sheet to a dataset, by label and never by position."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np

from reportgen._support.arrays import Integers, Labels, as_labels
from reportgen._support.column_names import is_group
from reportgen._support.formatting import counted
from reportgen._support.messages import listed, say
from reportgen.columns import Annotation, Categories
from reportgen.dataset import Dataset
from reportgen.errors import ReportError, listing
from reportgen.readers.cells.columns import FrameColumns
from reportgen.readers.cells.frame import Frame
from reportgen.readers.cells.labels import made_unique, numbered, texts_of
from reportgen.readers.formats import locate, read_file
from reportgen.readers.log import ReadLog
from reportgen.readers.options import DEFAULTS, ReadOptions

# A folder, or an ending such as `.bam`.
_PATH = re.compile(r".*[/\\].*|.+\.[A-Za-z][A-Za-z0-9]{0,7}")


def read_sheet(path: Path, categorical: tuple[str, ...], log: ReadLog) -> Frame:
    file, found = locate(path, None)
    # Rows are looked up by label, so those that a filter hides are needed and can do no harm.
    hidden = "read" if found == "workbook" else None
    options = DEFAULTS.changed(header=True, categorical=categorical, hidden=hidden)
    sheet = read_file(file, found, options, ReadLog(path.name, log.note))
    if not isinstance(sheet, Frame):
        raise ReportError(f"{path.name} is not a sample sheet. Give a table with a row per label.")
    return sheet


def join_sheet(
    dataset: Dataset, sheet: Frame, name: str, options: ReadOptions, log: ReadLog
) -> Dataset:
    columns = FrameColumns(sheet)
    present = [at for at in range(len(sheet.names)) if not columns.is_empty(at)]
    if not present:
        raise ReportError(f"{name} is empty. Check that it was saved whole.")
    chosen = bool(options.index or options.transpose)
    key_name, given = _keys(dataset, chosen, [sheet.names[at] for at in present], name, log)
    key, labels = _key_column(columns, present, key_name, given)
    keys, wanted = _as_written(columns.texts(key)).tolist(), set(labels)
    extra = [label for label in dict.fromkeys(keys) if label not in wanted]
    if unmatched := wanted.difference(keys):
        lacking = [label for label in dict.fromkeys(labels) if label in unmatched]
        unused = f" Its own unmatched labels are {listing(extra, 5)}." if extra else ""
        raise ReportError(
            f"{name} lacks {counted(len(lacking), 'row')} of {log.name}: "
            f"{listing(lacking, 5)}.{unused} Add a line for each, with its label spelt the same."
        )
    samples = Categories.of([*labels, *keys]).codes
    of_rows, of_lines = samples[: len(labels)], samples[len(labels) :]
    joined = [at for at in present if at != key]
    taken = dataset.column_names
    names = made_unique([*taken, *(sheet.names[at] or f"V{at + 1}" for at in joined)])[0]
    added, differing = {}, []
    for at, new in zip(joined, names[len(taken) :], strict=True):
        column = columns.annotation(at, new in options.categorical or is_group(new))
        lines, clashes = _line_of_each(column, of_lines, len(wanted))
        if not len(clashes):
            added[new] = column.rows(lines[of_rows])
            continue
        differing.append(new)
        is_needed = options.mentions(new) or new in (options.subject, options.time)
        if is_needed or len(differing) == len(joined):
            places = (sheet.place(line) for line in (lines[of_lines[clashes[0]]], clashes[0]))
            raise ReportError(
                f"{name}, {' and '.join(places)}: both describe '{keys[clashes[0]]}', and they "
                f"differ in '{new}'. Make them agree, or keep one."
            )
    fact = say("sample-sheet", sheet=name, key=sheet.names[key], added=listed(added))
    log.state("sample-sheet", fact)
    if np.count_nonzero(of_lines < len(wanted)) > len(wanted):
        log.announce("sample-sheet", say("sample-sheet-lanes", sheet=name, names=listed(differing)))
    if extra:
        note = say("sample-sheet-unused", sheet=name, count=len(extra), names=listed(extra, 5))
        log.announce("sample-sheet", note)
    if len(changed := np.flatnonzero(labels != given)):
        old, new = given[changed[0]], labels[changed[0]]
        log.announce("sample-sheet", say("sample-sheet-paths", sheet=name, old=old, new=new))
        dataset = dataset.derive(individuals=labels) if given is dataset.individuals else dataset
    return dataset.derive(annotations={**dataset.annotations, **added})


def _key_column(
    columns: FrameColumns, present: list[int], name: str, labels: Labels
) -> tuple[int, Labels]:
    """The sheet's column of labels, and the data's labels as that column writes them."""

    def best(written: Callable[[int], set[str]]) -> int:
        def merit(at: int) -> tuple[bool, int]:
            shared = written(at).intersection(columns.texts(at).levels)
            return columns.frame.names[at] == name != "", len(shared)

        return max(present, key=merit)

    wanted = set(labels)
    key = best(lambda _: wanted)
    if wanted.issubset(columns.texts(key).levels) or not any(map(_PATH.fullmatch, wanted)):
        return key, labels
    shortened = {at: _as_samples(labels, set(columns.texts(at).levels)) for at in present}
    key = best(lambda at: set(shortened[at]))
    return key, shortened[key]


def _as_samples(labels: Labels, samples: set[str]) -> Labels:
    """Each path as the sample that it names, unless another label names that sample too."""
    found = {label: _sample_in(label, samples) for label in labels}
    claims = Counter(found.values())
    return as_labels([found[label] if claims[found[label]] == 1 else label for label in labels])


def _sample_in(label: str, samples: set[str]) -> str:
    """The longest sample that the file's name starts with, or else one that names a folder."""
    if label in samples or not _PATH.fullmatch(label):
        return label
    *folders, file = re.split(r"[/\\]", label)
    starts = [file[: mark.start()] for mark in re.finditer(r"[._-]|$", file)]
    return next(
        (name for name in [*starts[::-1], *folders[::-1]] if name and name in samples), label
    )


def _line_of_each(column: Annotation, samples: Integers, count: int) -> tuple[Integers, Integers]:
    """For each sample, its first line with a value. Then the lines that have another value.

    `samples` has the sample of each line, of which only the first `count` are wanted.
    """
    order = np.argsort(column.gaps, kind="stable")
    lines = order[np.unique(samples[order], return_index=True)[1]]
    values = column.codes if isinstance(column, Categories) else column.values
    clashes = (values != values[lines[samples]]) & ~column.gaps & (samples < count)
    return lines, np.flatnonzero(clashes)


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
