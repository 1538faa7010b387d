"""What the operators and filters of an expression do to whole columns. A gap gives a gap."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from operator import methodcaller
from typing import Any

import numpy as np

from reportgen._support import dates
from reportgen._support.arrays import Floats, Integers, Mask, as_labels
from reportgen.columns import Annotation, Categories, Dates, Quantities, with_dates
from reportgen.errors import ReportError
from reportgen.matrix.block import DenseBlock, RowBlock
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.matrix.moments import Moments, quantiles
from reportgen.prose.values import as_text

SECONDS_A_DAY = 86_400
_TRUTHS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_OF_MOMENTS: dict[str, Callable[[Moments], Floats]] = {
    "sum": lambda moments: np.where(moments.weight > 0, moments.total, np.nan),
    "mean": lambda moments: moments.mean,
    "sd": lambda moments: np.sqrt(moments.variance),
    "min": lambda moments: moments.minimum,
    "max": lambda moments: moments.maximum,
    "length": lambda moments: moments.weight,
}
STATISTICS = (*_OF_MOMENTS, "median")


class Truths(Quantities):
    """1 for true, 0 for false, and a gap where it cannot be told."""

    def as_categories(self) -> Categories:
        return Categories(np.nan_to_num(self.values, nan=-1).astype(np.int32), ("no", "yes"))


@dataclass(frozen=True)
class Cells:
    """Several numbers for each row, or with `by_variable` for each variable, in blocks."""

    matrix: BlockMatrix
    by_variable: bool = False

    def mapped(self, function: Callable[[Floats], Floats]) -> "Cells":
        return Cells(self.matrix.apply(methodcaller("elementwise", function)), self.by_variable)

    def reduced(self, statistic: str) -> Floats:
        if not self.by_variable:
            return self.matrix.stack(partial(_along_rows, statistic=statistic))
        if statistic == "median":
            return _along_rows(DenseBlock(self.matrix.dense().T), statistic)
        return _OF_MOMENTS[statistic](self.matrix.moments())


def _along_rows(block: RowBlock, statistic: str) -> Floats:
    # A plain total keeps a sparse block sparse, and is what is asked of large data.
    if statistic in ("sum", "mean") and not np.isnan(sums := block.row_sums()).any():
        return sums if statistic == "sum" else sums / block.shape[1]
    return np.concatenate([_of_columns(values.T, statistic) for _, values in block.pieces()])


def _of_columns(values: Floats, statistic: str) -> Floats:
    if statistic == "median":
        return np.asarray(quantiles(values, np.array([0.5]))[0])
    return _OF_MOMENTS[statistic](DenseBlock(values).moments())


def statistic_of(column: Annotation, statistic: str) -> float:
    if statistic == "length":
        return float((~column.gaps).sum())
    return float(_of_columns(np.asarray(numbers(column))[:, None], statistic)[0])


def numbers(value: Any) -> Any:
    """A column as an array, even if it was read as groups, or a single number."""
    if isinstance(value, Quantities):
        return value.values
    if isinstance(value, Cells):
        raise ReportError("this takes several values at once. Combine them first, as with `| sum`.")
    if isinstance(value, Categories):
        return np.array([*map(numbers, value.levels), np.nan])[value.codes]
    try:
        return np.nan if value is None else float(value)
    except (TypeError, ValueError):
        raise ReportError(
            f"'{as_text(value)[:40]}' is not a number. Compare text with ==, join it with ~, or "
            "turn it into numbers with `recode`."
        ) from None


def days(value: Any) -> Any:
    """A column of dates, or one date, as days since 1970."""
    if isinstance(value, Dates):
        found, example = [each.values for each in value.readings], value.levels[0]
    else:
        example = "a column of other values" if isinstance(value, Annotation) else as_text(value)
        found = [np.array(each[0]) for each in dates.readings([example])]
    if len(found) > 1:
        raise ReportError(
            f"in dates such as '{example}', day and month could swap. Set `day_first` under `data`."
        )
    if not found:
        raise ReportError(f"this needs dates throughout, such as 2024-03-31, not '{example}'.")
    return found[0] / SECONDS_A_DAY


def whole_days(column: Annotation) -> Categories:
    """Dates as 2024-03-31, in order. Only the whole column can tell day from month."""
    found = groups(Quantities(np.floor(days(column))))
    texts = np.array(found.levels, float).astype("datetime64[D]").astype(str)
    return Categories(found.codes, tuple(texts.tolist()))


def truths(value: Any) -> Any:
    """A condition as 1, 0 or a gap."""
    if isinstance(value, Categories) and all(each.lower() in _TRUTHS for each in value.levels):
        return np.array([*(_TRUTHS[each.lower()] for each in value.levels), np.nan])[value.codes]
    if isinstance(value, Truths | bool):
        return numbers(value)
    if isinstance(value, Quantities) and np.isin(value.values[~value.gaps], (0, 1)).all():
        return value.values
    raise ReportError("this is not true or false. Compare it with a value, as in `mass > 3`.")


def elementwise(function: Callable[..., Any], *operands: Any) -> Annotation | Cells:
    """`function` of numbers, at least one of which is a column or `Cells`."""
    at = next((at for at, each in enumerate(operands) if isinstance(each, Cells)), None)
    if at is None:
        found = _with_gaps(function, *map(numbers, operands))
        return (
            Truths(found) if function(*np.ones(len(operands))).dtype == bool else Quantities(found)
        )
    if sum(isinstance(each, Annotation | Cells) for each in operands) > 1:
        numbers(operands[at])
    others = [numbers(each) for each in operands if each is not operands[at]]
    cells: Cells = operands[at]
    return cells.mapped(partial(_in_place_of, function, others[:at], others[at:]))


def _in_place_of(
    function: Callable[..., Any], before: list[float], after: list[float], values: Floats
) -> Floats:
    return _with_gaps(function, *before, values, *after)


def _with_gaps(function: Callable[..., Any], *operands: Any) -> Floats:
    """What has no finite value, such as 1 / 0, is a gap too."""
    with np.errstate(all="ignore"):
        found = np.array(function(*operands), float, copy=None)
    lost = reduce(np.logical_or, map(np.isnan, operands), np.isinf(found))
    return np.where(lost, np.nan, found) if lost.any() else found


def groups(value: Any, count: int = 0) -> Categories:
    """Any column as groups, or one value `count` times. Numbers come in rising order."""
    if isinstance(value, Truths):
        return value.as_categories()
    if isinstance(value, Categories):
        return value
    if isinstance(value, Quantities | Cells):
        return Quantities(numbers(value)).as_groups()
    return _merged(np.zeros(count, np.int32), [None if value is None else as_text(value)])


def _merged(codes: Integers, texts: Sequence[str | None], first: Iterable[str] = ()) -> Categories:
    """Groups from texts that may repeat. The levels `first` lead, if they are among the texts."""
    leading = [each for each in first if each in texts]
    found = Categories.of([*leading, *texts, None])
    return Categories(found.codes[len(leading) :][codes], found.levels)


def by_level(
    function: Callable[..., Any], *columns: Annotation, first: Iterable[str] = ()
) -> Annotation:
    """`function` of each distinct value, or of each distinct combination in several columns."""
    each, *others = map(groups, columns)
    codes, values = each.codes, [(level,) for level in each.levels]
    for other in others:
        known, width = (codes >= 0) & ~other.gaps, len(other.levels)
        pairs, at = np.unique((codes * np.int64(width) + other.codes)[known], return_inverse=True)
        values = [(*values[pair // width], other.levels[pair % width]) for pair in pairs.tolist()]
        codes = np.full(len(codes), -1)
        codes[known] = at
    found = [function(*texts) for texts in values]
    kinds = {type(result) for result in found} - {type(None)}
    if kinds and all(issubclass(kind, int | float) for kind in kinds):
        column = Truths if kinds == {bool} else Quantities
        return column(np.array([*map(numbers, found), np.nan])[codes])
    texts = [None if result is None else as_text(result) for result in found]
    return with_dates(_merged(codes, texts, first))


def chosen(test: Floats, if_true: Any, if_false: Any) -> Annotation:
    sides: list[tuple[Mask, Any]] = [(test == 1, if_true), (test == 0, if_false)]
    if not any(isinstance(value, str | Categories) for _, value in sides):
        found = np.select([rows for rows, _ in sides], [numbers(v) for _, v in sides], np.nan)
        are_truths = all(isinstance(value, Truths | bool | None) for _, value in sides)
        return Truths(found) if are_truths else Quantities(found)
    first, second = (groups(value, len(test)) for _, value in sides)
    later = np.where(second.gaps, -1, second.codes + len(first.levels))
    codes = np.select([rows for rows, _ in sides], [first.codes, later], -1)
    return with_dates(_merged(codes, as_labels([*first.levels, *second.levels]).tolist()))
