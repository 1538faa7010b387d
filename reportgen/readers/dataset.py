"""The one door to the readers: a path or a Python object goes in, and a dataset comes out."""

import operator
from collections.abc import Callable
from pathlib import Path

from reportgen._support.messages import listed, say
from reportgen.columns import with_dates
from reportgen.dataset import FILE_ORDER, Dataset, Sampling
from reportgen.errors import ReportError, located, unknown
from reportgen.readers import arrange
from reportgen.readers.cells import below_limit, gaps
from reportgen.readers.cells.frame import Frame
from reportgen.readers.cells.roles import assign_roles
from reportgen.readers.cells.totals import without_totals
from reportgen.readers.files.opening import size_of
from reportgen.readers.formats import locate, read_file
from reportgen.readers.log import ReadLog, Undeclared, ignore
from reportgen.readers.metadata import join_sheet
from reportgen.readers.options import DEFAULTS, ReadOptions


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
    marks = gaps.GapMarks.of(options)
    stored = _read(source, options, log)
    low: list[below_limit.LowReadings] = []
    if isinstance(stored, Frame):
        stored = without_totals(gaps.without_marked_text(stored, marks), log)
        dataset = assign_roles(stored, _for_table(stored, options), log)
        low = below_limit.low_readings(stored, dataset)
    elif options.index:
        dataset = arrange.with_index(stored, options.index, options, log.name)
    else:
        dataset = stored
    if not len(dataset.individuals):
        raise ReportError(f"{log.name} has no rows. Check that it was saved whole.")
    if not (isinstance(stored, Frame) and stored.finite):
        dataset = arrange.refusing_infinities(dataset, log.name)
    later = options.changed(index=None)
    if options.transpose:
        dataset.derive(source_name=log.name, facts=log.in_order()).require_variables()
        others = tuple(name for name in options.annotations if name not in dataset.annotations)
        low = below_limit.transposed(low, dataset)
        dataset, later = arrange.transposed(dataset, log), later.changed(annotations=others)
    if options.metadata:
        with located(option="metadata"):
            sheet = _read_sheet(options.metadata, options.categorical, log)
            sheet = gaps.without_marked_text(sheet, marks)
            dataset = join_sheet(dataset, sheet, options.metadata.name, options, log)
    in_file = stored.names if isinstance(stored, Frame) and not options.transpose else ()
    gaps.require_marked_columns(marks, [*dataset.column_names, *in_file], log.name)
    dataset = arrange.with_roles(dataset, later.annotating(dataset.variables), log.name)
    dataset = _with_declared_gaps(dataset, marks, low, stored, options, log)
    height, width = dataset.matrix.shape
    log.state("size", say("read-size", rows=height, columns=width))
    log.facts.setdefault("annotations", listed(dataset.annotations, 20) or say("no-annotations"))
    return dataset.derive(
        annotations={name: with_dates(each) for name, each in dataset.annotations.items()},
        source_name=log.name,
        facts=log.in_order(),
        sampling=_sampling(dataset, options, log),
    )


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
    stored: Frame | Dataset,
    options: ReadOptions,
    log: ReadLog,
) -> Dataset:
    """Apply `na` and `below_limit`, and stop at all the cells that need one of them and lack it."""
    dataset = gaps.without_marks(dataset, marks)
    marks.state(log)
    problems: list[Undeclared] = []
    if options.na is None or options.na:
        problems += gaps.unlisted_codes(dataset, marks, log)
    if options.below_limit is None and isinstance(stored, Frame):
        problems += below_limit.undeclared_readings(low, dataset, stored, log)
    if problems:
        raise ReportError.of(problems)
    if options.below_limit:
        dataset = below_limit.with_low_readings(dataset, low, options.below_limit, log)
    if (marks.emptied or low) and options.variables is None:
        dataset = arrange.without_empty_variables(dataset, log)
    return dataset


def _read(source: object, options: ReadOptions, log: ReadLog) -> Frame | Dataset:
    if not isinstance(source, str | Path):
        from reportgen.readers.objects import read_object

        return read_object(source, options, log)
    given = Path(source)
    path, found = locate(given, options.member)
    log.name = path.name or path.resolve().name
    size, archive = path.is_file() and size_of(path), path.name != given.name and given.name
    log.state("file", say("read-file", name=log.name, size=size, archive=archive))
    return read_file(path, found, options, log)


def _for_table(frame: Frame, options: ReadOptions) -> ReadOptions:
    """`options` without the names that only transposing, or the sample sheet, will bring."""
    if not options.transpose and not options.metadata:
        return options
    return options.changed(
        variables=None if options.transpose else options.variables,
        annotations=tuple(name for name in options.annotations if name in frame.names),
        categorical=tuple(name for name in options.categorical if name in frame.names),
    )


def _read_sheet(path: Path, categorical: tuple[str, ...], log: ReadLog) -> Frame:
    file, found = locate(path, None)
    # Rows are looked up by label, so those that a filter hides are needed and can do no harm.
    hidden = "read" if found == "workbook" else None
    options = DEFAULTS.changed(header=True, categorical=categorical, hidden=hidden)
    sheet = read_file(file, found, options, ReadLog(path.name, log.note))
    if not isinstance(sheet, Frame):
        raise ReportError(f"{path.name} is not a sample sheet. Give a table with a row per label.")
    return sheet
