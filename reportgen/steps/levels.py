"""What `--each` puts in the place of a `read`: one reading for all reports, then one level's rows.

Neither step has a `kind` of its own, so no spec can name them.
"""

from collections.abc import Iterable
from decimal import Decimal, InvalidOperation

from reportgen._support.messages import say
from reportgen.errors import ReportError, unknown
from reportgen.hints import Dataset, Mask
from reportgen.kinds import Context, Step
from reportgen.steps.read import Read


class ReadForLevels(Read):
    split_by: str

    def split_column(self, names: Iterable[str]) -> str | None:
        return _column_for(self.split_by, names)


class KeepLevel(Step[Dataset]):
    """Keeps the rows whose `column` is `level`. `levels` are all those of the spec's first data."""

    needs_variables = False

    column: str
    level: str
    levels: tuple[str, ...]
    is_first: bool = True

    def run(self, source: Dataset, context: Context) -> Dataset:
        if self.level not in self.levels:
            raise ReportError(unknown(self.column, self.level, self.levels))
        if (column := _column_for(self.column, source.column_names)) is None:
            context.note(say("level-absent", column=self.column))
            return source
        kept = self._is_at_level(source, column)
        rows = {"kept": kept.sum(), "total": len(kept), "column": self.column, "level": self.level}
        context.note(say("level-note", first=self.is_first, **rows))
        context.describe(say("level-method", **rows))
        fact = say("fact", subject="kept"), say("level-fact", **rows)
        return source.rows(kept).derive(facts=(*source.facts, fact))

    def _is_at_level(self, data: Dataset, name: str) -> Mask:
        """Another file may have 1.0 for 01, or OSLO for Oslo."""
        import numpy as np

        from reportgen.columns import Categories

        column, level = data.column(name), self.level
        groups = column if isinstance(column, Categories) else Categories.of(data.texts(name))
        alike = [
            code
            for code, each in enumerate(groups.levels)
            if each == level or (_meaning(each) == _meaning(level) and each not in self.levels)
        ]
        return np.isin(groups.codes, alike)


def sizes_of_levels(data: Dataset, name: str) -> dict[str, int]:
    from reportgen.columns import Categories

    if name not in data.annotations:
        raise ReportError(unknown("parameter or annotation", name, data.annotations))
    if not isinstance(groups := data.annotations[name], Categories):
        raise ReportError(f"'{name}' holds quantities. List it under `categorical` in `data`.")
    return dict(zip(groups.levels, groups.sizes.tolist(), strict=True))


def _column_for(wanted: str, names: Iterable[str]) -> str | None:
    """The column of this name or, since files differ in their capitals, of one much like it."""
    alike = [name for name in names if name.casefold() == wanted.casefold()]
    return wanted if wanted in alike else next(iter(alike), None)


def _meaning(level: str) -> Decimal | str:
    try:
        return Decimal(level) if level[-1:].isdigit() else level.casefold()
    except InvalidOperation:
        return level.casefold()
