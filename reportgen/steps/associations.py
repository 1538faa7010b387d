from __future__ import annotations

from typing import TYPE_CHECKING

from reportgen._support.formatting import fixed
from reportgen.errors import ReportError, listing, located
from reportgen.kinds import Context, Step
from reportgen.options import Several

if TYPE_CHECKING:
    from reportgen.dataset import Dataset
    from reportgen.results.analysis import Analysis
    from reportgen.results.associations import Associations, Pair

_INSEPARABLE_FROM = 0.9
_MOST_LEVELS_OF_A_FACTOR = 4
_AMBIGUOUS = (
    "The dates of {} cannot be tested for a drift in time, since day and month could be either way "
    "round. Write them as 2021-03-04."
)
_TESTS = {
    "number": ("numeric ones by Pearson's correlation", "t test"),
    "date": ("dates by Pearson's correlation with elapsed time", "t test"),
    "category": ("categorical ones by the between-group share of variance η²", "F test"),
}
_DEPENDENT_TESTS = {
    "between": "For {}, the test was an F test on the subjects' mean scores.",
    "within": "For {}, the test was a repeated-measures F test of the effect within each subject, "
    "with Greenhouse and Geisser's degrees of freedom.",
    "waves": "For {}, the test was by generalised least squares, allowing for the autocorrelation "
    "of the scores and for differences between any subjects.",
    "rows": "For {}, the test was the usual F test.",
}


class Associate(Step["Analysis"]):
    """Tests every annotation against every component, and warns of confounded annotations."""

    kind = "associations"
    main = "annotations"
    example = "associations: [species, sex]"
    needs = "pca"
    gives = ("associations",)
    results = {
        "summary": "For each annotation: its `type`, its `rows` without a gap, the `percent` of "
        "all variance that it explains on the kept axes, and the `component` that it explains "
        "best, with that `share` and its adjusted `p_value`.",
        "shares": "The share of each component's variance that each annotation explains: r² or η².",
        "correlations": "Pearson's r between each annotation of numbers or dates and each "
        "component.",
        "eta2": "For each categorical annotation, the between-group share of each component.",
        "p_values": "From t and F tests that allow for any subjects or order in time, adjusted "
        "over the whole table by Benjamini–Hochberg.",
        "raw_p_values": "The same before adjustment.",
        "centres": "The mean scores of each category, in rows such as `sex=male`.",
        "v_tests": "Each category's distance from the overall mean, in standard errors.",
        "confounding": "For each pair of annotations, in rows such as `batch/dose`: the `measure`, "
        "its `strength` from 0 to 1, its `p_value`, and whether the two are `confounded`.",
    }

    annotations: Several[str] | None = None
    """The columns to test. By default every annotation but clusters, and an index of numbers or
    dates. Dates are tested as groups and, in a row such as `day (trend)`, for a drift in time."""

    def run(self, source: Analysis, context: Context) -> Associations:
        from reportgen.results.associations import Associations, annotated, usual_annotations
        from reportgen.results.clusters import found_in

        if self.annotations is None:
            data = annotated(source, context.latest("dataset"))
            result = Associations.of(source, usual_annotations(data))
        else:
            with located(option="annotations"):
                holders = {name: _holder(name, source, context) for name in self.annotations}
                columns = {name: holder.column(name) for name, holder in holders.items()}
                result = Associations.of(source, columns)
                for name, reason in result.untested.items():
                    if name in result.ambiguous:
                        raise ReportError(_AMBIGUOUS.format(name))
                    raise ReportError(f"'{name}' has {reason}, so it cannot be tested. Remove it.")
            if circular := [name for name in self.annotations if name in found_in(holders[name])]:
                context.warn(
                    f"The groups of {listing(circular)} were made from the scores, so their "
                    "p-values against the components would be small even on noise. Remove them "
                    "from `annotations`."
                )
        for reason in dict.fromkeys(result.untested.values()):
            names = listing(name for name, why in result.untested.items() if why == reason)
            context.note(f"Not tested against the components, for having {reason}: {names}.")
        if result.ambiguous:
            context.note(_AMBIGUOUS.format(listing(result.ambiguous)))
        _warn_of_confounding(result, context)
        if result.links:
            _describe(result, context)
        return result


def _describe(result: Associations, context: Context) -> None:
    dependence, tested = result.analysis.dependence, {result.type_of(name) for name in result.links}
    tests = listing(
        effect if dependence else f"{effect} ({test})"
        for kind, (effect, test) in _TESTS.items()
        if kind in tested
    )
    together = result.p_values[[name != result.subject for name in result.links]].size
    context.describe(
        f"Annotations were tested against each component, {tests}, leaving out rows where the "
        f"annotation was missing; the {together or result.p_values.size:,} p-values were "
        "adjusted together by the Benjamini–Hochberg method."
    )
    if dependence:
        context.note(dependence.note)
        for method, sentence in _DEPENDENT_TESTS.items():
            if names := [name for name, used in result.methods.items() if used == method]:
                context.describe(sentence.format(listing(names)))
        if 0 < together < result.p_values.size:
            context.describe(f"The p-values of {result.subject} were adjusted apart from the rest.")


def _holder(name: str, analysis: Analysis, context: Context) -> Dataset:
    from reportgen.results.associations import annotated

    return annotated(analysis, context.holder(name, analysis.dataset))


def _warn_of_confounding(result: Associations, context: Context) -> None:
    from reportgen.results.associations import MOST_COMPARED

    index = result.analysis.dataset.index_name
    pairs = [
        pair for pair in result.pairs if pair.confounded and index not in (pair.first, pair.second)
    ]
    serious = [pair for pair in pairs if _spoils_the_design(pair, result)]
    if serious:
        context.warn(
            f"Some groupings are so confounded that their effects cannot be told apart: "
            f"{_in_words(serious)}. If that is by design, list only one of each pair under "
            "`annotations`."
        )
    if others := [pair for pair in pairs if pair not in serious]:
        context.note(
            f"Some annotations are confounded: {_in_words(others)}. A component that follows one "
            "of a pair may owe that to the other."
        )
    if len(result.links) > MOST_COMPARED:
        context.note(
            f"Of {len(result.links):,} annotations, the {MOST_COMPARED} that explain most "
            "variance were checked for confounding."
        )


def _spoils_the_design(pair: Pair, result: Associations) -> bool:
    """Two factors, such as batch and treatment, that all but coincide, and that an axis follows.

    Measures such as a cell's genes and counts always go together, as do clusters and cell types.
    """
    import numpy as np

    from reportgen.columns import Categories
    from reportgen.results.associations import LEVEL

    names = (pair.first, pair.second)
    columns = [result.annotations[name] for name in names]
    groups = [
        np.count_nonzero(column.sizes)
        if isinstance(column, Categories)
        else len(np.unique(column.values[~column.gaps]))
        for column in columns
    ]
    rows = [list(result.links).index(name) for name in names]
    return bool(
        pair.strength >= _INSEPARABLE_FROM
        and any(isinstance(column, Categories) for column in columns)
        and max(groups) <= _MOST_LEVELS_OF_A_FACTOR
        and (result.p_values[rows] < LEVEL).any()
    )


def _in_words(pairs: list[Pair]) -> str:
    return listing(
        (f"{p.first} with {p.second} ({p.measure} = {fixed(p.strength, 2)})" for p in pairs), 5
    )
