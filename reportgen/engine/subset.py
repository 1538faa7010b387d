"""The rows of one level of an annotation, for a report on each."""

from collections.abc import Collection
from decimal import Decimal, InvalidOperation
from typing import TYPE_CHECKING, Any, TypeVar

from reportgen.engine.session import Remarks
from reportgen.errors import ReportError, unknown
from reportgen.formatting import counted

if TYPE_CHECKING:
    from reportgen.arrays import Mask
    from reportgen.dataset import Categories, Dataset

T = TypeVar("T")


def _groups(data: "Dataset", name: str) -> "Categories":
    from reportgen.dataset import Categories

    if name not in data.annotations:
        raise ReportError(unknown("parameter or annotation", name, data.annotations))
    if not isinstance(groups := data.annotations[name], Categories):
        raise ReportError(f"'{name}' holds quantities. List it under `categorical` in `data`.")
    return groups


def levels(data: Any, name: str) -> list[str]:
    groups = _groups(data, name)
    return [level for level, size in zip(groups.levels, groups.sizes, strict=True) if size]


def restricted(
    data: Any, remarks: Remarks, name: str, level: str, first: Any
) -> tuple[Any, Remarks]:
    """What a step has read, without the other levels' rows. `first` is what `data:` read."""
    from reportgen.dataset import Dataset
    from reportgen.readers.request import column_for

    is_first = data is first
    if level not in (groups := _groups(first, name)).levels:
        raise ReportError(unknown(name, level, groups.levels))
    if not isinstance(data, Dataset):
        return data, remarks
    if (column := column_for(name, data.column_names)) is None:
        whole = f"These data have no column '{name}', so each report has all of their rows."
        return data, Remarks([*remarks.notices, (whole, False)], remarks.sentences)
    kept = _is_at_level(data, column, level, groups.levels)
    rows = f"{int(kept.sum()):,} of {counted(len(kept), 'row')} whose {name} is {level}"
    note = f"This report is on the {rows}." if is_first else f"This step keeps the {rows}."
    said = Remarks(
        [*remarks.notices, (note, False)], [*remarks.sentences, f"Only the {rows} were kept."]
    )
    return data.rows(kept).derive(facts=(*data.facts, ("Kept", f"the {rows}"))), said


def _is_at_level(data: "Dataset", name: str, level: str, levels: Collection[str]) -> "Mask":
    """Another file may have 1.0 for 01, or OSLO for Oslo. `levels` are those of the first."""
    import numpy as np

    from reportgen.dataset import Categories

    column = data.column(name)
    groups = column if isinstance(column, Categories) else Categories.of(data.texts(name))
    alike = [
        code
        for code, each in enumerate(groups.levels)
        if each == level or (_meaning(each) == _meaning(level) and each not in levels)
    ]
    return np.isin(groups.codes, alike)


def _meaning(level: str) -> Decimal | str:
    try:
        return Decimal(level) if level[-1:].isdigit() else level.casefold()
    except InvalidOperation:
        return level.casefold()


def require_rows(result: T, step: str) -> T:
    """A table of no rows can be shown, but nothing can be computed from it."""
    from reportgen.dataset import Dataset

    if isinstance(result, Dataset) and not len(result.individuals):
        raise ReportError(f"'{step}' has no row for this report. Leave this level out of --each.")
    return result
