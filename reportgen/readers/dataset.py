"""The one door to the readers: paths or a Python object go in, and a dataset comes out."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

from reportgen._support.messages import listed, say
from reportgen.dataset import FILE_ORDER, Dataset, Sampling
from reportgen.errors import ReportError, located, unknown
from reportgen.readers import arrange, sources, stacking
from reportgen.readers.cells import below_limit, gaps, naming
from reportgen.readers.cells.columns import FrameColumns
from reportgen.readers.cells.date_numbers import with_dated_annotations
from reportgen.readers.cells.flags import without_flags
from reportgen.readers.cells.frame import Frame
from reportgen.readers.cells.roles import assign_roles
from reportgen.readers.cells.totals import without_totals
from reportgen.readers.log import ReadLog, Undeclared, ignore
from reportgen.readers.metadata import join_sheet, read_sheet
from reportgen.readers.options import DEFAULTS, ReadOptions


@dataclass(frozen=True)
class _Oriented:
    """A dataset with its individuals in rows, the table that it came from, and its low readings.

    `later` has the options that name columns, less those that the table has settled.
    """

    dataset: Dataset
    frame: Frame | None
    low: list[below_limit.LowReadings]
    later: ReadOptions


def read_dataset(
    source: Path | object,
    options: ReadOptions = DEFAULTS,
    note: Callable[[str], None] = ignore,
    describe: Callable[[str], None] = ignore,
    remember: Callable[[Callable[[], object]], object] = operator.call,
) -> Dataset:
    """`note` hears what the reader of any report must know; the dataset's facts hold it all.

    `describe` hears the sentences for the methods, and `remember` may spare a pass over the data.
    """
    log = ReadLog(say("the-data"), note, describe, remember)
    stages = _Stages(options, gaps.GapMarks.of(options), naming.Renaming(options.rename or {}))
    if files := sources.several_files(source):
        read = stages.of_several(files, log)
    else:
        read = stages.oriented(stages.stored(source, log), log)
    dataset, marks = read.dataset, stages.marks
    if options.metadata:
        with located(option="metadata"):
            sheet = read_sheet(options.metadata, options.categorical, log)
            sheet = gaps.without_marked_text(sheet, marks)
            dataset = join_sheet(dataset, sheet, options.metadata.name, options, log)
    waiting = stages.renaming.waiting
    low = [replace(each, column=waiting.get(each.column, each.column)) for each in read.low]
    dataset = arrange.renamed(dataset, stages.renaming, log.name)
    in_file = read.frame.names if read.frame else ()
    stages.renaming.require_met([*in_file, *dataset.column_names], log.name)
    known = [*dataset.column_names, *(() if options.transpose else in_file)]
    gaps.require_marked_columns(marks, known, log.name)
    later, _ = naming.expanded(read.later, dataset.column_names)
    dataset = arrange.with_roles(dataset, later.annotating(dataset.variables), log)
    dataset = _with_declared_gaps(dataset, marks, low, read.frame, later, log)
    dataset = with_dated_annotations(dataset, later, log)
    if options.variable_names:
        dataset = arrange.with_variable_names(dataset, options.variable_names, log)
    height, width = dataset.matrix.shape
    log.state("size", say("read-size", rows=height, columns=width))
    log.facts.setdefault("annotations", listed(dataset.annotations, 20) or say("no-annotations"))
    if dataset.variable_annotations:
        log.state("variable-annotations", listed(dataset.variable_annotations, 20))
    return dataset.derive(
        source_name=log.name, facts=log.in_order(), sampling=_sampling(dataset, options, log)
    )


@dataclass(frozen=True)
class _Stages:
    """The stages that each file goes through, with what they count across all the files."""

    options: ReadOptions
    marks: gaps.GapMarks
    renaming: naming.Renaming

    def stored(self, source: object, log: ReadLog) -> Frame | Dataset:
        stored = sources.read_source(source, self.options, log)
        if isinstance(stored, Dataset):
            return arrange.renamed(stored, self.renaming, log.name, again=True)
        frame = replace(stored, names=self.renaming.apply(stored.names, log.name, again=True))
        frame = without_flags(frame, self.options, log)
        return without_totals(gaps.without_marked_text(frame, self.marks), log)

    def oriented(self, stored: Frame | Dataset, log: ReadLog) -> _Oriented:
        options, frame, low = self.options, None, []
        if isinstance(stored, Frame):
            frame, options = naming.with_patterns(stored, options, self.renaming, log)
            now, options = _divided(frame, options, self.options.variables or ())
            dataset = assign_roles(frame, now, log)
            low = below_limit.low_readings(frame, dataset)
        elif options.index:
            dataset = arrange.with_index(stored, options.index, options, log.name)
        else:
            dataset = stored
        if not len(dataset.individuals):
            raise ReportError(f"{log.name} has no rows. Check that it was saved whole.")
        if not (frame and frame.finite):
            dataset = arrange.refusing_infinities(dataset, log.name)
        if options.transpose:
            dataset.derive(source_name=log.name, facts=log.in_order()).require_variables()
            others = tuple(name for name in options.annotations if name not in dataset.annotations)
            low = below_limit.transposed(low, dataset)
            options = options.changed(annotations=others)
            dataset = arrange.transposed(dataset, log)
        return _Oriented(dataset, frame, low, options.changed(index=None))

    def of_several(self, files: dict[str, Path], log: ReadLog) -> _Oriented:
        """Tables are stacked before their columns get roles, which one small file may not show."""
        frames: dict[str, Frame] = {}
        parts: dict[str, _Oriented] = {}
        for own in sources.logs_of(list(files), log):
            stored = self.stored(files[own.name], own)
            if isinstance(stored, Frame) and not self.options.transpose:
                frames[own.name] = stored
            else:
                parts[own.name] = self.oriented(stored, own)
        if frames and parts:
            message = f"{next(iter(frames))} is a table, and {next(iter(parts))} a matrix."
            raise ReportError(f"{message} Give files of one kind.", option="path")
        if frames:
            may_differ = self.options.variables is not None
            return self.oriented(stacking.stacked_frames(frames, may_differ, log), log)
        return _stacked(parts, log)


def _stacked(parts: dict[str, _Oriented], log: ReadLog) -> _Oriented:
    dataset = stacking.stacked_datasets({file: each.dataset for file, each in parts.items()}, log)
    frames = {file: each.frame for file, each in parts.items() if each.frame}
    individuals = accumulate([0, *(len(each.dataset.individuals) for each in parts.values())])
    lines = accumulate([0, *(each.frame.height if each.frame else 0 for each in parts.values())])
    low = [
        replace(each, rows=each.rows + before, first_in_file=each.first_in_file + above)
        for part, before, above in zip(parts.values(), individuals, lines, strict=False)
        for each in part.low
    ]
    frame = next((replace(f, place=stacking.place_among(frames)) for f in frames.values()), None)
    return _Oriented(dataset, frame, low, next(iter(parts.values())).later)


def _divided(
    frame: Frame, options: ReadOptions, typed: tuple[str, ...]
) -> tuple[ReadOptions, ReadOptions]:
    """The options for a table's own columns, and those for what comes of it.

    Transposing and the sample sheet bring more names. `typed` are the `variables` as they stand
    in the spec, before any pattern was expanded.
    """
    if not options.transpose and not options.metadata:
        return options, options
    own = set(frame.names)
    now = options.changed(
        annotations=tuple(filter(own.__contains__, options.annotations)),
        categorical=tuple(filter(own.__contains__, options.categorical)),
        dates=options.dates and tuple(filter(own.__contains__, options.dates)),
    )
    if not options.transpose:
        return now, options
    # A name that is both a column's and a row's, as in a square table, means the row.
    columns = own.intersection(options.variables or ())
    if doubtful := columns.intersection(typed):
        index = frame.names.index(options.index) if options.index in own else frame.index or 0
        columns -= doubtful.intersection(FrameColumns(frame).texts(index).levels)
    chosen = [name for name in options.variables or () if name in columns]
    rows = [name for name in options.variables or () if name not in columns]
    later = options.changed(
        variables=tuple(rows) or None,
        categorical=tuple(name for name in options.categorical if name not in own),
        dates=options.dates and tuple(name for name in options.dates if name not in own),
    )
    return now.changed(variables=tuple(chosen) or None), later


def _sampling(dataset: Dataset, options: ReadOptions, log: ReadLog) -> Sampling:
    for option, name in (("subject", options.subject), ("time", options.time)):
        if name and name not in dataset.column_names and (option, name) != ("time", FILE_ORDER):
            message = f"in {log.name}, {unknown('column', name, dataset.column_names)}"
            raise ReportError(message, option=option)
    return Sampling(options.subject, options.time, bool(options.independent))


def _with_declared_gaps(
    dataset: Dataset,
    marks: gaps.GapMarks,
    low: list[below_limit.LowReadings],
    frame: Frame | None,
    options: ReadOptions,
    log: ReadLog,
) -> Dataset:
    """Apply `na` and `below_limit`, and stop at all the cells that need one of them and lack it."""
    dataset = gaps.without_marks(dataset, marks)
    marks.state(log)
    problems: list[Undeclared] = []
    if options.na is None or options.na:
        problems += gaps.unlisted_codes(dataset, marks, log)
    if options.below_limit is None and frame:
        problems += below_limit.undeclared_readings(low, dataset, frame, log)
    if problems:
        raise ReportError.of(problems)
    if options.below_limit:
        dataset = below_limit.with_low_readings(dataset, low, options, log)
    if (marks.emptied or low) and options.variables is None:
        dataset = arrange.without_empty_variables(dataset, log)
    return dataset
