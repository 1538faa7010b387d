"""The rows of one level of an annotation, for a report on each."""

from typing import TYPE_CHECKING, Any

from reportgen.engine.session import Remarks
from reportgen.errors import ReportError, unknown
from reportgen.formatting import counted

if TYPE_CHECKING:
    from reportgen.dataset import Categories, Dataset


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


def restricted(data: Any, remarks: Remarks, name: str, level: str) -> tuple["Dataset", Remarks]:
    groups = _groups(data, name)
    if level not in groups.levels:
        raise ReportError(unknown(name, level, groups.levels))
    kept = groups.codes == groups.levels.index(level)
    rows = f"{int(kept.sum()):,} of {counted(len(kept), 'row')} whose {name} is {level}"
    said = Remarks(
        [*remarks.notices, (f"This report is on the {rows}.", False)],
        [*remarks.sentences, f"Only the {rows} were kept."],
    )
    return data.rows(kept).derive(facts=(*data.facts, ("Kept", f"the {rows}"))), said
