"""The blocks of the automatic spec, chosen once the PCA is known."""

from collections.abc import Iterator

from reportgen.building.automatic import steps
from reportgen.building.automatic.choices import Choices
from reportgen.building.automatic.lines import entry, literal, prose
from reportgen.building.automatic.survey import LEAST_FEATURES, Survey
from reportgen.errors import listing

_MANY_ROWS = 100_000
_MOST_CELLS_SOLVED_TWICE = 1_000_000
_LONG_NAME = 25
_MOST_LISTED = 40
_MOST_PAIRED = 6
_MOST_BOXES = 20
_MOST_BOXED_ROWS = 20_000
_GAPS = {
    "drop": "The few rows with a missing value were left out.",
    "mean": "Too many rows have a missing value to leave them out, so each gap was filled with its "
    "variable's mean. That weakens correlations.",
    "pca": "Too many rows have a missing value to leave them out, so each gap was predicted from "
    "the rest of its row. That makes the first axes look somewhat stronger than they are.",
}


def blocks(found: Survey, choices: Choices) -> Iterator[str]:
    for section in (_reading, _findings, _components, _unusual, _variables, _verification):
        if lines := list(section(found, choices)):
            yield from (*lines, "")


def _reading(found: Survey, choices: Choices) -> Iterator[str]:
    yield prose("# What was read")
    yield entry("reading", of="data")
    yield prose(" ".join(_preparation(found)))
    yield entry("notices")


def _preparation(found: Survey) -> Iterator[str]:
    yield from found.reasons
    if found.gappy:
        yield f"Left out for being mostly gaps: {literal(listing(found.gappy, 5))}."
    if method := steps.gap_method(found):
        yield _GAPS[method]
    if found.nature == "counts":
        yield "The values were taken to be counts."
        if found.mostly_empty:
            yield f"Rows with fewer than {steps.least_total(found):,} were left out as empty."
        yield f"Each row was scaled to a total of {steps.total(found):,} and logged."
        if found.columns > steps.TOP_FEATURES:
            yield "The variables that vary most were then kept."
    elif found.nature == "spectra":
        yield "The rows were taken to be curves, such as spectra."
        if found.strays:
            names = literal(listing(found.strays, 3))
            yield f"Kept as annotations, being by name no part of the curve: {names}."
    elif found.columns >= LEAST_FEATURES:
        yield "The values do not look like raw counts, so they were neither normalised nor logged."
    yield (
        "The analysis covers {{ pca.scores.shape[0] | thousands }} individuals (rows) and "
        "{{ pca.loadings.shape[0] | thousands }} "
        + ("variables, each centred" if found.varying > 1 else "variable, centred")
        + ("." if found.nature == "counts" else " and scaled to unit variance.")
    )


def _findings(found: Survey, choices: Choices) -> Iterator[str]:
    yield prose("# Findings")
    yield entry("interpretation", most=3, top=2 if choices.name_length > _LONG_NAME else None)
    if choices.rank > 1:
        yield _map(found, choices, 2)
    if choices.third_axis_matters and choices.rows <= _MANY_ROWS:
        yield _map(found, choices, 3)
    if choices.associations and len(choices.associations.links) > 1:
        yield entry("associations", axes=[*range(1, 7)] if choices.rank > 6 else None)


def _map(found: Survey, choices: Choices, up: int) -> str:
    colour = choices.colour(1, 2) if up == 2 else choices.colour(up)
    if colour is None and found.nature == "counts" and choices.rows <= _MANY_ROWS:
        colour = choices.leader(up)
    if colour is None:
        colour = next(iter(found.strays), None)
    return entry(
        "individuals",
        axes=None if up == 2 else [1, up],
        color=colour,
        ellipses="data" if choices.has_ellipses(colour, up) else None,
        labels=choices.label_count(),
    )


def _components(found: Survey, choices: Choices) -> Iterator[str]:
    yield prose(
        "# The components",
        "Each component, or axis, is the weighted sum of the variables that varies most while "
        "being uncorrelated with those before it. The weights are its *loadings*.",
    )
    yield entry("table", result="pca.variance", head=5, caption="The variance of each component.")
    shown, rules = 10 if choices.rank > 10 else None, None if choices.rank > 3 else False
    yield entry("scree", components=shown, rules=rules)
    if choices.has("bootstrap"):
        yield entry("stability")
    if found.nature == "spectra":
        yield entry("loadings", style="curves")
    elif choices.name_length > _LONG_NAME and choices.width <= _MOST_LISTED:
        caption = "Loadings of the variables on the first components."
        yield entry("table", result="pca.loadings", columns="1:4", digits=2, caption=caption)
    elif choices.width > 1:
        yield entry("loadings", axes=choices.panels())
    if found.nature == "counts" and choices.rows <= _MANY_ROWS:
        yield entry("top_variables", axes=choices.panels())
    elif choices.rank > 1 and found.nature == "table":
        yield entry("correlation_circle", top=12 if choices.width > 20 else None)


def _unusual(found: Survey, choices: Choices) -> Iterator[str]:
    if not choices.has("outliers"):
        return
    misfit = choices.result("outliers").misfit
    verdict = (
        "Far more individuals exceed the usual limits than chance allows, so the limits do not fit "
        "these data and cannot single out outliers. The furthest are listed only as extremes."
        if misfit
        else "By chance alone, about 1 in 100 exceeds each limit."
    )
    yield prose(
        "# The most extreme individuals" if misfit else "# Unusual individuals",
        "T² is how far out an individual lies on the main axes, and Q how far it lies from them. "
        f"{verdict} None was removed.",
    )
    yield entry("outlier_table", top=8)
    if choices.rows <= _MANY_ROWS and not misfit and len(choices.result("outliers").flagged):
        yield entry("outliers")
        if found.nature == "spectra":
            yield entry("outlier_contributions", style="curves")


def _variables(found: Survey, choices: Choices) -> Iterator[str]:
    yield prose("# The variables")
    if found.nature == "spectra":
        yield entry("profile", of="data")
    elif choices.has("variable_features"):
        caption = "The variables that vary most, after normalising and logging."
        ranking = {"result": "variable_features.ranking", "columns": ["mean", "variance"]}
        yield entry("table", **ranking, head=10, caption=caption)
    elif found.columns <= _MOST_LISTED:
        caption, digits = "The variables, as they were read.", choices.summary_digits()
        yield entry("table", result="data.summary", digits=digits, caption=caption)
    else:
        caption = "The variables as they were read, those that vary most first."
        yield entry("table", result="data.summary", sort="sd", head=10, caption=caption)
    if found.nature != "table" or choices.width < 2:
        return
    everything, colour = len(choices.analysis.dataset.variables), choices.colour(1, 2)
    varying = None if choices.width == everything else list(choices.analysis.variables)
    if choices.width <= _MOST_PAIRED:
        yield entry("pairs", color=colour, variables=varying)
    elif choices.width <= _MOST_LISTED:
        if choices.width <= _MOST_BOXES and choices.rows <= _MOST_BOXED_ROWS:
            points = None if choices.rows <= 200 else False
            yield entry("boxplot", standardize=True, points=points, variables=varying)
        yield entry("correlation_matrix", order="cluster", variables=varying)
    else:
        caption = "Correlations between the variables that weigh most on the first axes."
        leading = choices.leading_variables(24)
        yield entry("correlation_matrix", order="cluster", caption=caption, variables=leading)


def _verification(found: Survey, choices: Choices) -> Iterator[str]:
    yield prose("# Methods and verification")
    yield entry("methods")
    quick = choices.rows * choices.width <= _MOST_CELLS_SOLVED_TWICE
    yield entry("identities", second_solver=None if quick else False)
    yield entry("reconstruction_error")
