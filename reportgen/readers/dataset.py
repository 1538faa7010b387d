"""The one door to the readers: a path or a Python object goes in, and a dataset comes out."""

import operator
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from reportgen.dataset import FILE_ORDER, Dataset, Sampling
from reportgen.errors import ReportError, listing, located, unknown
from reportgen.formatting import counted
from reportgen.readers import arrange, below_limit, gaps
from reportgen.readers.files import size_of
from reportgen.readers.formats import locate, read_file
from reportgen.readers.frame import Frame
from reportgen.readers.metadata import join_sheet
from reportgen.readers.request import Account, ReadOptions, Undeclared, ignore
from reportgen.readers.roles import assign_roles
from reportgen.readers.totals import without_totals


def read_dataset(
    source: Path | object,
    options: ReadOptions = ReadOptions(),  # noqa: B008
    note: Callable[[str], None] = ignore,
    describe: Callable[[str], None] = ignore,
    remember: Callable[[Callable[[], Any]], Any] = operator.call,
) -> Dataset:
    """`note` hears what the reader of any report must know; the dataset's facts hold it all.

    `describe` hears the sentences for the methods, and `remember` may spare a pass over the data.
    """
    account = Account("the data", note, describe, remember)
    marks = gaps.GapMarks.of(options)
    stored = _read(source, options, account)
    low: list[below_limit.LowReadings] = []
    if isinstance(stored, Frame):
        stored = without_totals(gaps.without_marked_text(stored, marks), account)
        dataset = assign_roles(stored, _for_table(stored, options), account)
        low = below_limit.low_readings(stored, dataset)
    elif options.index:
        dataset = arrange.with_index(stored, options.index, options, account.name)
    else:
        dataset = stored
    _require_values(dataset, account)
    if not (isinstance(stored, Frame) and stored.finite):
        dataset = arrange.refusing_infinities(dataset, account.name)
    later = replace(options, index=None)
    if options.transpose:
        others = tuple(name for name in options.annotations if name not in dataset.annotations)
        low = below_limit.transposed(low, dataset)
        dataset, later = arrange.transposed(dataset, account), replace(later, annotations=others)
    if options.metadata:
        with located(option="metadata"):
            sheet = _read_sheet(options.metadata, options.categorical, account)
            sheet = gaps.without_marked_text(sheet, marks)
            dataset = join_sheet(dataset, sheet, options.metadata.name, options, account)
    in_file = stored.names if isinstance(stored, Frame) and not options.transpose else ()
    gaps.require_marked_columns(marks, [*dataset.column_names, *in_file], account.name)
    dataset = arrange.with_roles(dataset, later.annotating(dataset.variables), account.name)
    _require_values(dataset, account)
    dataset = _with_declared_gaps(dataset, marks, low, stored, options, account)
    height, width = dataset.matrix.shape
    account.state("Size", f"{counted(height, 'individual')} and {counted(width, 'variable')}")
    account.facts.setdefault("Annotations", listing(dataset.annotations, 20) or "none")
    return dataset.derive(facts=account.in_order(), sampling=_sampling(dataset, options, account))


def _sampling(dataset: Dataset, options: ReadOptions, account: Account) -> Sampling:
    for option, name in (("subject", options.subject), ("time", options.time)):
        if name and name not in dataset.column_names and (option, name) != ("time", FILE_ORDER):
            message = f"in {account.name}, {unknown('column', name, dataset.column_names)}"
            raise ReportError(message, option=option)
    return Sampling(options.subject, options.time, bool(options.independent))


def _with_declared_gaps(
    dataset: Dataset,
    marks: gaps.GapMarks,
    low: list[below_limit.LowReadings],
    stored: Frame | Dataset,
    options: ReadOptions,
    account: Account,
) -> Dataset:
    """Apply `na` and `below_limit`, and stop at all the cells that need one of them and lack it."""
    dataset = gaps.without_marks(dataset, marks)
    marks.state(account)
    problems: list[Undeclared] = []
    if options.na is None or options.na:
        problems += gaps.unlisted_codes(dataset, marks, account)
    if options.below_limit is None and isinstance(stored, Frame):
        problems += below_limit.undeclared_readings(low, dataset, stored, account)
    if problems:
        raise ReportError.of(problems)
    if options.below_limit:
        dataset = below_limit.with_low_readings(dataset, low, options.below_limit, account)
    if (marks.emptied or low) and options.variables is None:
        dataset = arrange.without_empty_variables(dataset, account)
    return dataset


def _read(source: object, options: ReadOptions, account: Account) -> Frame | Dataset:
    if not isinstance(source, str | Path):
        from reportgen.readers.objects import read_object

        return read_object(source, options, account)
    given = Path(source)
    path, found = locate(given, options.member)
    account.name = path.name or path.resolve().name
    described = f"{account.name} ({size_of(path)})" if path.is_file() else account.name
    account.state("File", described if path.name == given.name else f"{described}, in {given.name}")
    return read_file(path, found, options, account)


def _for_table(frame: Frame, options: ReadOptions) -> ReadOptions:
    """Without the names that only transposing, or the sample sheet, will bring."""
    if not options.transpose and not options.metadata:
        return options
    return replace(
        options,
        variables=None if options.transpose else options.variables,
        annotations=tuple(name for name in options.annotations if name in frame.names),
        categorical=tuple(name for name in options.categorical if name in frame.names),
    )


def _read_sheet(path: Path, categorical: tuple[str, ...], account: Account) -> Frame:
    file, found = locate(path, None)
    # Rows are looked up by label, so those that a filter hides are needed and can do no harm.
    hidden = "read" if found == "workbook" else None
    options = ReadOptions(header=True, categorical=categorical, hidden=hidden)
    sheet = read_file(file, found, options, Account(path.name, account.note))
    if not isinstance(sheet, Frame):
        raise ReportError(f"{path.name} is not a sample sheet. Give a table with a row per label.")
    return sheet


def _require_values(dataset: Dataset, account: Account) -> None:
    if not len(dataset.individuals):
        raise ReportError(f"{account.name} has no rows. Check that it was saved whole.")
    if not len(dataset.variables):
        found = listing(dataset.column_names, 5) or "nothing"
        remedy = "Set `variables`, or check `separator` and `decimal`, under `data`."
        if "Sheet" in account.facts:
            remedy = f"Choose another `sheet` under `data`. {account.facts['Sheet']}"
        raise ReportError(f"{account.name} has no column of numbers, only {found}. {remedy}")
