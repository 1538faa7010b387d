"""Decides which column of a table is the index, and which are variables and annotations."""

from collections.abc import Iterable, Mapping

import numpy as np

from reportgen._support import column_names, dates
from reportgen._support.arrays import Labels, as_labels
from reportgen._support.formatting import counted
from reportgen._support.messages import listed, say
from reportgen.dataset import Dataset
from reportgen.errors import Problems, ReportError, unknown
from reportgen.readers.cells.columns import FrameColumns
from reportgen.readers.cells.date_numbers import are_dates, starts_like_dates
from reportgen.readers.cells.frame import Frame
from reportgen.readers.cells.labels import (
    first_repeat,
    made_unique,
    numbered,
    texts_of,
    unique_labels,
)
from reportgen.readers.cells.numbering import numbering_columns
from reportgen.readers.cells.numbers import any_value, mixed_units, split_flag
from reportgen.readers.cells.value_labels import rating_scales
from reportgen.readers.log import ReadLog
from reportgen.readers.options import ReadOptions

_MOST_REPORTED = 10


def require_known(options: ReadOptions, known: Iterable[str], source: str) -> None:
    """Check the columns that the options name."""
    problems, names = Problems(), dict.fromkeys(known)
    given = {
        "index": [options.index] if options.index else [],
        "variables": options.variables or (),
        "annotations": options.annotations,
        "categorical": options.categorical,
        "dates": options.dates or (),
    }
    for option, wanted in given.items():
        for name in [name for name in wanted if name not in names][:_MOST_REPORTED]:
            problems.add(f"in {source}, {_absent(name, names)}", option=option)
    others = {options.index or "", *options.annotations, *options.categorical}
    for name in others.intersection(options.variables or ()):
        message = f"'{name}' cannot be both a variable and a label. List it once."
        problems.add(message, option="variables")
    problems.raise_any()


def _absent(name: str, known: Iterable[str]) -> str:
    if "*" not in name:
        return unknown("column", name, known)
    advice = unknown("column", name, known).rpartition(f"'{name}'")[2]
    return f"no column fits the pattern '{name}'{advice}"


def assign_roles(frame: Frame, options: ReadOptions, log: ReadLog) -> Dataset:
    if not frame.height:
        raise ReportError(f"{log.name} has no rows. Check that it was saved whole.")
    columns = FrameColumns(frame, reads_limits=options.below_limit is not None)
    present = [at for at, name in enumerate(frame.names) if name or not columns.is_empty(at)]
    fallbacks = (name or f"V{at + 1}" for at, name in enumerate(frame.names))
    names = dict(enumerate(made_unique(list(fallbacks))[0]))
    positions = {names[at]: at for at in present}
    require_known(options, positions, log.name)

    given = {*(options.variables or ()), *options.annotations, *options.categorical}
    index: int | None
    if options.index:
        index, why = positions[options.index], "option"
    else:
        index, why = _find_index(columns, [at for at in present if names[at] not in given], options)
    individuals = _labels(columns, index, names, options, log)
    index_name = "" if index is None else frame.names[index]
    log.state("index", say("index-reason", name=index_name, why=why))

    others = [at for at in present if at != index]
    options = options.annotating({names[at] for at in others})
    given.update(options.annotations)
    # Beside chosen samples, an empty column is a flag that no variable happens to have.
    describes = options.transpose and options.variables is not None
    unlisted = [] if describes else [at for at in others if names[at] not in given]
    if empty := {at: names[at] for at in unlisted if columns.is_empty(at)}:
        log.leave_out("left-out-empty-columns", count=len(empty), names=listed(empty.values()))
    filled = [at for at in others if at not in empty]
    columns.fetch(list(frame.labelled))
    scales = rating_scales(frame.labelled)
    reasons = {at: _why_annotation(columns, at, names[at], options, given, scales) for at in filled}
    columns.fetch([at for at, reason in reasons.items() if reason])
    numbering = []
    if options.variables is None and not options.transpose:
        numbering = numbering_columns(columns, reasons)
        reasons |= dict.fromkeys(numbering, "numbering")
    variables = [at for at, reason in reasons.items() if not reason]
    if options.variables is not None:
        variables = [positions[name] for name in dict.fromkeys(options.variables)]
    _require_numbers(columns, variables, names, individuals, log.name)
    if items := [names[at] for at in variables if at in scales and names[at] not in given]:
        log.announce("value-labels", say("read-scales", source=log.name, names=listed(items, 3)))
    for at in () if options.transpose else frame.texts:
        if names[at] not in {*given, options.index} and (cell := columns.with_unit(at)):
            log.announce("units", say("read-units-in-cells", name=names[at], cell=cell))
    categorical = {
        *options.categorical,
        *(names[at] for at in numbering if not column_names.is_moment(names[at])),
    }
    aside = [at for at, reason in reasons.items() if reason]
    grouping = {at: names[at] in categorical or column_names.is_group(names[at]) for at in aside}
    if options.transpose:
        grouping |= {at: True for at in aside if columns.is_empty(at)}
    annotations = {names[at]: columns.annotation(at, grouping[at]) for at in aside}
    described = (say("annotation-reason", name=names[at], why=reasons[at]) for at in aside)
    log.state("annotations", listed(described, 20) or say("no-annotations"))
    labels = as_labels([names[at] for at in variables])
    matrix, descriptions = columns.matrix(variables), columns.descriptions(variables)
    return Dataset(matrix, individuals, labels, annotations, index_name, descriptions)


def _find_index(
    columns: FrameColumns, candidates: list[int], options: ReadOptions
) -> tuple[int | None, str]:
    frame = columns.frame
    if frame.index is not None:
        return frame.index, "own"
    first = candidates[0] if candidates else 0
    if candidates and not any(frame.names[:first]):
        if not frame.names[first] or frame.names[first] == "Unnamed: 0":
            return first, "unnamed"
        if not frame.headed and columns.is_clean(first) and _rises(columns, first):
            return first, "rising"
        if options.transpose and (
            column_names.is_label_name(frame.names[first]) or not columns.is_numeric(first)
        ):
            return first, "first"
    for at in candidates:
        named = column_names.is_identifier(frame.names[at]) or column_names.is_time(frame.names[at])
        if not (columns.is_clean(at) if named else columns.is_numeric(at)):
            texts = columns.texts(at)
            if not texts.gaps.any() and "" not in texts.levels and texts.sizes.max() == 1:
                return at, "text"
    return None, "number"


def _rises(columns: FrameColumns, at: int, by_one: bool = False) -> bool:
    def rise(values: np.ndarray) -> bool:
        if by_one:
            return values[0] in (0, 1) and bool((np.diff(values) == 1).all())
        return bool((np.diff(values) > 0).all() and (values == np.round(values)).all())

    head = columns.head(at)
    return (
        len(head) > 2 and bool(np.isfinite(head).all()) and rise(head) and rise(columns.values(at))
    )


def _labels(
    columns: FrameColumns,
    index: int | None,
    names: Mapping[int, str],
    options: ReadOptions,
    log: ReadLog,
) -> Labels:
    frame = columns.frame
    if index is None:
        return numbered(frame.height)
    texts = columns.texts(index)
    labels = as_labels([*texts.levels, ""])[texts.codes]
    if len(blank := np.flatnonzero(labels == "")):
        raise ReportError(
            f"{log.name}, {frame.place(blank[0]) or f'row {blank[0] + 1}'}: the index, column "
            f"'{names[index]}', is empty. Give the row a label, or choose another `index`."
        )
    if texts.sizes.max() == 1:
        return labels
    groups = np.zeros(frame.height, int)
    if not options.transpose and (split := options.split_column(frame.names)):
        groups = columns.texts(frame.names.index(split)).codes
    if not (repeat := first_repeat(zip(labels, groups.tolist(), strict=True))):
        return labels
    if options.index and not options.transpose:
        places = " and ".join(frame.place(row) or f"row {row + 1}" for row in repeat)
        raise ReportError(
            f"{log.name}, {places}: both have the label '{labels[repeat[0]]}' in column "
            f"'{names[index]}'. Make the labels differ, or choose another `index`.",
            option="index",
        )
    return unique_labels(labels.tolist(), "label", log)


def _why_annotation(
    columns: FrameColumns,
    at: int,
    name: str,
    options: ReadOptions,
    given: set[str],
    scales: set[int],
) -> str:
    """One of the reasons of the message `annotation-reason`, or nothing for a variable."""
    if name in given:
        return "option" if name in options.annotations or name in options.categorical else ""
    if not columns.is_numeric(at):
        return "text"
    if options.variables is not None:
        return "unlisted"
    if not columns.frame.names[at]:
        return "unnamed"
    if at in columns.frame.aside:
        return "format"
    labels = columns.frame.labelled.get(at)
    if labels and at not in scales and labels.name_most(columns.values(at)):
        return "labelled"
    if options.transpose:
        return "genes" if column_names.describes_gene(name) else ""
    for is_named, what in (
        (column_names.is_group, "group"),
        (column_names.is_time, "date"),
        (column_names.is_identifier, "id"),
    ):
        if is_named(name) and _is_discrete(columns, at):
            return what
    if options.dates is None and _holds_dates(columns, at, name):
        return "digits"
    return "counter" if _rises(columns, at, by_one=True) else ""


def _holds_dates(columns: FrameColumns, at: int, name: str) -> bool:
    """The first rows cost no pass over a large file, but may all be of one month."""
    head = columns.head(at)
    if not starts_like_dates(head) or not dates.of_digits(texts_of(head).levels):
        return False
    return are_dates(name, columns.values(at))


def _is_discrete(columns: FrameColumns, at: int) -> bool:
    """A column with fractions is a measurement, whatever its name."""
    values = columns.head(at)
    values = values[np.isfinite(values)]
    is_date = column_names.is_time(columns.frame.names[at]) and bool((values > 1000).all())
    return is_date or bool((values == np.round(values)).all())


def _require_numbers(
    columns: FrameColumns, variables: list[int], names: Mapping[int, str], rows: Labels, source: str
) -> None:
    frame, problems = columns.frame, Problems()
    for at in variables:
        if len(problems.found) == _MOST_REPORTED:
            break
        if at in frame.typed:
            message = f"in {source}, column '{names[at]}' does not hold numbers. Unlist it."
            problems.add(message, option="variables")
        elif at in frame.texts and len(strays := columns.parsed(at).strays):
            texts, row = columns.texts(at), int(strays[0])
            cell = texts.levels[texts.codes[row]]
            fault = "not a number"
            if frame.notation.value(cell) is not None:
                fault = "infinite"
            elif any_value(cell) is not None:
                fault = f"not a number with a decimal {frame.notation}"
            hint = ""
            if split_flag(cell)[1]:
                hint = " If the letters are a flag, and not a unit, set `flags` to true."
            elif row == 0 and not any(map(str.isdigit, cell)):
                hint = " If that row describes the columns, set `annotation_rows`."
            more = f", like {counted(len(strays) - 1, 'other cell')} there" * (len(strays) > 1)
            problems.add(
                f"{', '.join(filter(None, [source, frame.place(row)]))}: '{cell[:60]}' in row "
                f"'{rows[row]}', column '{names[at]}', is {fault}{more}. Correct it, list it "
                "under `na` if it marks a gap, or list the column under `annotations`." + hint
            )
        elif at in frame.texts and (pair := mixed_units(columns.texts(at).levels)):
            problems.add(
                f"in {source}, column '{names[at]}' mixes units, as in '{pair[0]}' and "
                f"'{pair[1]}'. Write them alike, or list the column under `annotations`."
            )
    problems.raise_any()
