"""The analyses of categories, alone or with numbers. They differ only in the columns' weights."""

from abc import abstractmethod
from collections import Counter
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from reportgen._support.formatting import counted
from reportgen._support.messages import listed, say, sentences
from reportgen.errors import ReportError, listing, located
from reportgen.hints import Analysis, Dataset, Floats
from reportgen.kinds import Context
from reportgen.options import ColumnName, Several
from reportgen.steps.analysis import ANALYSIS_RESULTS, Analyse, kept_in_words

if TYPE_CHECKING:
    from reportgen.numerics.fit import Fit
    from reportgen.preprocessing.questions import Choice

_RESULTS = ANALYSIS_RESULTS | {
    "coordinates": "The position of each level, such as `sex=male`, and of each number.",
    "categories": "The mean scores of each level.",
    "eta2": "For each column of categories, the share of each component between its levels.",
}
_WITH_NUMBERS = _RESULTS | {"correlations": "The correlation of each number with each component."}
Names = Annotated[Several[str], Field(min_length=1)]


class AnalyseLevels(Analyse):
    needs_variables = False

    rare: Annotated[float, Field(ge=0, lt=0.5)] | None = None
    """A level with a smaller share of the rows takes no part in the fit. By default 0.02, or less
    in a column of over ten levels. 0 keeps them all."""

    @abstractmethod
    def choose(self, data: Dataset) -> "Choice":
        """The columns to analyse."""

    @abstractmethod
    def analyse(self, data: Dataset, choice: "Choice", context: Context) -> Analysis:
        """The fit of the encoded `data`."""

    def run(self, source: Dataset, context: Context) -> Analysis:
        if len(source.individuals) < 2:
            raise ReportError("this needs at least two rows. Check the data and the steps above.")
        data = source.held()
        choice = self.choose(data)
        for remark in choice.remarks:
            context.note(remark)
        if (count := len(choice.names)) < 2:
            raise ReportError(
                f"only {counted(count, 'column')} can take part, so there is nothing to analyse. "
                "It takes two that vary and are not identifiers. Check the data, or name them."
            )
        data = data.treat(choice.encoding(data), context.note)
        result = self.finished(self.analyse(data, choice, context), context)
        size = {"rows": len(data.individuals), "levels": len(data.variables) - len(choice.numbers)}
        columns = {"numbers": len(choice.numbers), "questions": len(choice.questions)}
        solver = say("solver", solver=result.fit.solver)
        context.describe(
            sentences(
                say("mixed-method", kind=self.kind, solver=solver, **size, **columns),
                choice.gaps and say("levels-gaps-method", names=listed(choice.gaps)),
                choice.rare and say("levels-rare-method", count=len(choice.rare)),
                kept_in_words(result),
                say("analysis-signs"),
            )
        )
        return result

    def fit(
        self, data: Dataset, choice: "Choice", weights: "Floats | float", context: Context
    ) -> "Fit":
        from reportgen.numerics.fit import decompose

        geometry = choice.geometry(weights)
        columns = counted(len(choice.names), "such column")
        self.require_room(len(data.individuals), columns, geometry.dimensions)
        z = geometry.encode(data.matrix).held()
        return context.remember(decompose, z, geometry, None, self.components)


class AnalyseColumns(AnalyseLevels):
    columns: Names | None = None
    """The columns that take part, by name or by a pattern such as `Q*`. By default every one that
    suits, except identifiers and dates."""
    supplementary: Several[str] = ()
    """Columns that take no part. Maps and `associations` can still use them."""

    def names(self, data: Dataset) -> tuple[list[str] | None, list[str]]:
        from reportgen.results.clusters import found_in

        with located(option="supplementary"):
            aside = [
                *data.names_fitting(self.supplementary),
                *(() if self.columns else found_in(data)),
            ]
        with located(option="columns"):
            return data.names_fitting(self.columns) if self.columns else None, aside


class MultipleCorrespondence(AnalyseColumns):
    """Multiple correspondence analysis of a survey: which answers go together.

    Numbers are taken as answers if `columns` names them, or if they are up to ten whole values.
    """

    kind = "mca"
    example = "mca: {columns: [species, island, sex]}"
    gives = ("mca", "analysis", "levels")
    results = _RESULTS | {
        "variance": "For each component: `eigenvalue`, `percent`, `cumulative`, and the adjusted "
        "percentages `benzecri` and `greenacre`.",
        "coordinates": "The position of each level, in rows such as `sex=male`.",
        "correlations": "The correlation of each level's indicator with each component.",
    }

    def choose(self, data: Dataset) -> "Choice":
        from reportgen.preprocessing.questions import choose

        choice = partial(choose, rare=self.rare, with_numbers=False)
        if (before := data.unfilled) is not None:
            (wanted, aside), gappy = self.names(data), before.variables[before.moments.missing > 0]
            answers = wanted or choice(before, None, aside).names
            if filled := [n for n in gappy if n in answers and n in data.variables]:
                raise ReportError(
                    f"the gaps in {listing(filled)} were filled with numbers that are no answers. "
                    "Use `missing: drop`, or no such step: a gap is then a level of its own."
                )
        return choice(data, *self.names(data))

    def analyse(self, data: Dataset, choice: "Choice", context: Context) -> Analysis:
        from reportgen.results.mixed import Mca

        return Mca.of(data, self.fit(data, choice, 1 / len(choice.questions), context), choice)


class MixedData(AnalyseColumns):
    """Factor analysis of mixed data: numbers and categories together, each with an equal say."""

    kind = "famd"
    example = "famd: {components: 3}"
    gives = ("famd", "analysis", "levels", "correlations")
    results = _WITH_NUMBERS

    def choose(self, data: Dataset) -> "Choice":
        from reportgen.preprocessing.questions import choose

        return choose(data, *self.names(data), self.rare)

    def analyse(self, data: Dataset, choice: "Choice", context: Context) -> Analysis:
        from reportgen.results.mixed import Famd

        return Famd.of(data, self.fit(data, choice, 1, context), choice)


class MultipleFactor(AnalyseLevels):
    """Multiple factor analysis: groups of columns, such as juries, each with an equal say."""

    kind = "mfa"
    example = "mfa: {groups: {bill: bill_*, size: [flipper_length_mm, body_mass_g], place: island}}"
    gives = ("mfa", "analysis", "levels", "correlations")
    results = _WITH_NUMBERS | {
        "groups": "How closely each group is tied to each component, from 0 to 1.",
        "partial": "Each row's scores as each group sees it, in rows such as `wine:Experts`.",
        "rv": "The RV coefficient of each two groups, from 0 to 1.",
    }

    groups: Annotated[dict[ColumnName, Names], Field(min_length=2)]
    """For each group's name, its columns of numbers or categories, or a pattern such as `*_S`."""

    def _columns(self, data: Dataset) -> dict[str, list[str]]:
        found = {}
        for group, patterns in self.groups.items():
            with located(getattr(group, "where", None)):
                found[group] = data.names_fitting(patterns)
        uses = Counter(name for names in found.values() for name in names)
        if twice := [name for name, count in uses.items() if count > 1]:
            raise ReportError(
                f"two groups have {listing(twice)}. Keep each in one.", option="groups"
            )
        return found

    def choose(self, data: Dataset) -> "Choice":
        from reportgen.preprocessing.questions import choose

        groups = self._columns(data)
        choice = choose(data, [name for each in groups.values() for name in each], [], self.rare)
        for group, names in groups.items():
            if set(choice.names).isdisjoint(names):
                message = f"no column of '{group}' varies, or can take part. Remove that group."
                raise ReportError(message, getattr(group, "where", None), "groups")
        owners = {name: str(group) for group, names in groups.items() for name in names}
        return replace(choice, groups=tuple(owners[name] for name in choice.names))

    def analyse(self, data: Dataset, choice: "Choice", context: Context) -> Analysis:
        from reportgen.results.groups import Mfa, balancing_weights

        weights = context.remember(balancing_weights, data.matrix, choice)
        return Mfa.of(
            data, self.fit(data, choice, weights, context), choice, tuple(map(str, self.groups))
        )
