"""The rows of one level of an annotation, for a report on each."""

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
    data: Any, remarks: Remarks, name: str, level: str, is_first: bool
) -> tuple[Any, Remarks]:
    """What a step has read, without the other levels' rows. Only the first must have the level."""
    from reportgen.dataset import Dataset
    from reportgen.readers.request import column_for

    if is_first and level not in (groups := _groups(data, name)).levels:
        raise ReportError(unknown(name, level, groups.levels))
    if not isinstance(data, Dataset):
        return data, remarks
    if (column := column_for(name, data.column_names)) is None:
        whole = f"These data have no column '{name}', so each report has all of their rows."
        return data, Remarks([*remarks.notices, (whole, False)], remarks.sentences)
    kept = _is_at_level(data, column, level)
    rows = f"{int(kept.sum()):,} of {counted(len(kept), 'row')} whose {name} is {level}"
    note = f"This report is on the {rows}." if is_first else f"This step keeps the {rows}."
    said = Remarks(
        [*remarks.notices, (note, False)], [*remarks.sentences, f"Only the {rows} were kept."]
    )
    return data.rows(kept).derive(facts=(*data.facts, ("Kept", f"the {rows}"))), said


def _is_at_level(data: "Dataset", name: str, level: str) -> "Mask":
    from reportgen.dataset import Categories

    column = data.column(name)
    groups = column if isinstance(column, Categories) else Categories.of(data.texts(name))
    # A spreadsheet may have saved the 01 of another file as 1.
    alike = [at for at, each in enumerate(groups.levels) if each.lstrip("0") == level.lstrip("0")]
    code = groups.levels.index(level) if level in groups.levels else [*alike, -2][0]
    return groups.codes == code  # type: ignore[no-any-return]


def require_rows(result: T, step: str) -> T:
    """A table of no rows can be shown, but nothing can be computed from it."""
    from reportgen.dataset import Dataset

    if isinstance(result, Dataset) and not len(result.individuals):
        raise ReportError(f"'{step}' has no row for this report. Leave this level out of --each.")
    return result
