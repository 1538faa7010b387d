"""The option `dates`, and numbers such as 201901 or 20010630, which are dates without marks."""

import math
from collections.abc import Sequence

import numpy as np

from reportgen._support import column_names, dates
from reportgen._support.arrays import Floats, as_labels
from reportgen._support.messages import listed, say
from reportgen.columns import Annotation, Categories, Dates, Quantities, with_dates
from reportgen.dataset import Dataset
from reportgen.errors import ReportError
from reportgen.readers.cells.labels import texts_of, written
from reportgen.readers.log import ReadLog
from reportgen.readers.options import ReadOptions

# One number in eight ends like a month, so six that all do are no accident.
_FEWEST_IF_UNNAMED = 6
_EARLIEST = 180001


def starts_like_dates(values: Floats) -> bool:
    """A quick look, since a table may have many columns. A year alone stays a number."""
    if math.isnan(first := float(values[0])):
        first = float(np.fmin.reduce(values))
    return first >= _EARLIEST and bool(dates.of_digits([written(first)]))


def are_dates(name: str, values: Floats) -> bool:
    """Whether the numbers leave no doubt."""
    if not starts_like_dates(values) or column_names.is_identifier(name):
        return False
    levels = texts_of(values).levels
    is_enough = len(levels) >= _FEWEST_IF_UNNAMED or column_names.is_moment(name)
    return is_enough and bool(dates.of_digits(levels))


def with_dated_annotations(data: Dataset, options: ReadOptions, log: ReadLog) -> Dataset:
    annotations: dict[str, Annotation] = {}
    found = []
    for name, column in data.annotations.items():
        if name in (options.dates or ()):
            annotations[name] = _declared(name, column, data, log.name)
        elif (
            options.dates is None
            and isinstance(column, Quantities)
            and are_dates(name, column.values)
        ):
            annotations[name] = _as_dates(column)
            found.append(name)
        else:
            annotations[name] = with_dates(column)
    if found:
        log.state("dates", say("read-dates", names=listed(found)))
    data = data.derive(annotations=annotations)
    return data if options.day_first is None else _one_way_round(data, options.day_first)


def _one_way_round(data: Dataset, day_first: bool) -> Dataset:
    """Dates that could be read both ways are written again as 2024-04-03, in the labels too."""

    def rewritten(texts: Sequence[str]) -> tuple[str, ...]:
        if len(found := dates.readings(texts)) < 2:
            return tuple(texts)
        times = np.array(found[0 if day_first else 1]).astype("datetime64[s]")
        return tuple(time.replace("T", " ") for time in np.datetime_as_string(times, "auto"))

    annotations = dict(data.annotations)
    for name, column in annotations.items():
        if isinstance(column, Dates):
            merged = Categories.of([*rewritten(column.levels), None])
            annotations[name] = Dates(merged.codes[column.codes], merged.levels)
    labels = as_labels(rewritten(data.individuals.tolist()))
    return data.derive(annotations=annotations, individuals=labels)


def _as_dates(column: Annotation) -> Dates:
    texts = column if isinstance(column, Categories) else texts_of(column.values)
    return Dates(texts.codes, texts.levels)


def _declared(name: str, column: Annotation, data: Dataset, source: str) -> Dates:
    if (dated := _as_dates(column)).readings or not dated.levels:
        return dated
    fault = "the dates are not all written alike"
    for code, level in enumerate(dated.levels):
        if not (dates.of_digits([level]) or dates.readings([level])):
            row = data.individuals[np.argmax(dated.codes == code)]
            fault = f"'{level}' in row '{row}' is not a date such as 2019-01-31, 20190131 or 201901"
            break
    raise ReportError(
        f"in {source}, column '{name}', {fault}. Correct it, list a mark for a gap under `na`, or "
        "remove the column from `dates`.",
        option="dates",
    )
