from reportgen._support.messages import listed, say
from reportgen.errors import ReportError, located
from reportgen.hints import Analysis, Associations, Dataset, Pair
from reportgen.kinds import Context, Step
from reportgen.options import Several

_INSEPARABLE_FROM = 0.9
_MOST_LEVELS_OF_A_FACTOR = 4


class Associate(Step[Analysis]):
    """Tests every annotation against every component, and warns of confounded annotations."""

    kind = "associations"
    main = "annotations"
    example = "associations: [species, sex]"
    needs = "analysis"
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
        from reportgen.results.associations import Associations, usual_annotations
        from reportgen.results.clusters import found_in

        if self.annotations is None:
            result = Associations.of(source, usual_annotations(source, context.latest("dataset")))
        else:
            with located(option="annotations"):
                holders = {name: _holder(name, source, context) for name in self.annotations}
                columns = {name: holder.column(name) for name, holder in holders.items()}
                result = Associations.of(source, columns)
                for name, reason in result.untested.items():
                    if name in result.ambiguous:
                        raise ReportError(say("associations-ambiguous-dates", names=name))
                    raise ReportError(f"'{name}' has {reason}, so it cannot be tested. Remove it.")
            if circular := [
                name
                for name in self.annotations
                if name in (*found_in(holders[name]), *source.used)
            ]:
                context.warn(say("associations-circular", names=listed(circular)))
        for reason in dict.fromkeys(result.untested.values()):
            names = listed(name for name, why in result.untested.items() if why == reason)
            context.note(say("associations-untested", obstacle=reason, names=names))
        if result.ambiguous:
            context.note(say("associations-ambiguous-dates", names=listed(result.ambiguous)))
        _warn_of_confounding(result, context)
        if result.links:
            _describe(result, context)
        return result


def _describe(result: Associations, context: Context) -> None:
    dependence, tested = result.analysis.dependence, set(map(result.type_of, result.links))
    kinds = [kind for kind in ("number", "date", "category") if kind in tested]
    tests = listed(say("associations-test", type=kind, usual=not dependence) for kind in kinds)
    together = result.p_values[[name != result.subject for name in result.links]].size
    count = together or result.p_values.size
    context.describe(say("associations-method", tests=tests, count=count))
    if lost := result.analysis.fit.lost_rows:
        context.describe(say("regress-allowed", count=lost))
    if dependence:
        context.note(dependence.note)
        for method in ("between", "within", "waves", "rows"):
            if names := listed(name for name, used in result.methods.items() if used == method):
                context.describe(say("associations-dependent-test", names=names, method=method))
        if 0 < together < result.p_values.size:
            context.describe(say("associations-adjusted-apart", name=result.subject))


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
        context.warn(say("confounded-warning", pairs=_in_words(serious)))
    if others := [pair for pair in pairs if pair not in serious]:
        context.note(say("confounded-note", pairs=_in_words(others)))
    if len(result.links) > MOST_COMPARED:
        context.note(say("confounded-checked", total=len(result.links), count=MOST_COMPARED))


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
    return listed((say("confounded-pair", **vars(pair)) for pair in pairs), 5)
