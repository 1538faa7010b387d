"""The blocks of the automatic spec, chosen once the PCA is known."""

from collections.abc import Iterator

from reportgen._support.messages import listed, say
from reportgen.building.automatic import steps
from reportgen.building.automatic.choices import Choices
from reportgen.building.automatic.lines import entry, literal, prose
from reportgen.building.automatic.survey import LEAST_FEATURES, Survey

_MANY_ROWS = 100_000
_MOST_CELLS_SOLVED_TWICE = 1_000_000
_LONG_NAME = 25
_MOST_LISTED = 40
_MOST_PAIRED = 6
_MOST_BOXES = 20
_MOST_BOXED_ROWS = 20_000


def blocks(found: Survey, choices: Choices) -> Iterator[str]:
    for section in (_reading, _findings, _components, _unusual, _variables, _verification):
        if lines := list(section(found, choices)):
            yield from (*lines, "")


def _reading(found: Survey, choices: Choices) -> Iterator[str]:
    yield prose(say("automatic-read-heading"))
    yield entry("reading", of="data")
    yield prose(" ".join(_preparation(found)))
    yield entry("notices")


def _preparation(found: Survey) -> Iterator[str]:
    yield from found.reasons
    if found.gappy:
        yield say("automatic-gappy", names=literal(listed(found.gappy, 5)))
    if method := steps.gap_method(found):
        yield say("automatic-gaps", method=method)
    if found.nature == "counts":
        yield say("automatic-counts")
        if found.mostly_empty:
            yield say("automatic-empty-rows", total=steps.least_total(found))
        yield say("automatic-normalized", total=steps.total(found))
        if found.columns > steps.TOP_FEATURES:
            yield say("automatic-features")
    elif found.nature == "spectra":
        yield say("automatic-spectra")
        if found.strays:
            yield say("automatic-strays", names=literal(listed(found.strays, 3)))
    elif found.columns >= LEAST_FEATURES:
        yield say("automatic-not-counts")
    rows, columns = (
        f"{{{{ pca.{each}.shape[0] | thousands }}}}" for each in ("scores", "loadings")
    )
    several, scaled = found.varying > 1, found.nature != "counts"
    yield say("automatic-size", rows=rows, columns=columns, several=several, scaled=scaled)


def _findings(found: Survey, choices: Choices) -> Iterator[str]:
    yield prose(say("automatic-findings-heading"))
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
    axes = None if up == 2 else [1, up]
    ellipses = "data" if choices.has_ellipses(colour, up) else None
    return entry(
        "individuals", axes=axes, color=colour, ellipses=ellipses, labels=choices.label_count()
    )


def _components(found: Survey, choices: Choices) -> Iterator[str]:
    yield prose(
        say("automatic-components-heading"),
        say("automatic-components"),
    )
    yield entry("table", result="pca.variance", head=5, caption=say("automatic-variance-caption"))
    shown, rules = 10 if choices.rank > 10 else None, None if choices.rank > 3 else False
    yield entry("scree", components=shown, rules=rules)
    if choices.has("bootstrap"):
        yield entry("stability")
    if found.nature == "spectra":
        yield entry("loadings", style="curves")
    elif choices.name_length > _LONG_NAME and choices.width <= _MOST_LISTED:
        caption = say("automatic-loadings-caption")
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
    yield prose(
        say("automatic-outliers-heading", misfit=bool(misfit)),
        say("automatic-outliers", misfit=bool(misfit)),
    )
    yield entry("outlier_table", top=8)
    if choices.rows <= _MANY_ROWS and not misfit and len(choices.result("outliers").flagged):
        yield entry("outliers")
        if found.nature == "spectra":
            yield entry("outlier_contributions", style="curves")


def _variables(found: Survey, choices: Choices) -> Iterator[str]:
    yield prose(say("automatic-variables-heading"))
    if found.nature == "spectra":
        yield entry("profile", of="data")
    elif choices.has("variable_features"):
        caption = say("automatic-ranking-caption")
        ranking = {"result": "variable_features.ranking", "columns": ["mean", "variance"]}
        yield entry("table", **ranking, head=10, caption=caption)
    elif found.columns <= _MOST_LISTED:
        caption, digits = say("automatic-summary-caption"), choices.summary_digits()
        yield entry("table", result="data.summary", digits=digits, caption=caption)
    else:
        caption = say("automatic-sorted-summary-caption")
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
        caption = say("automatic-correlations-caption")
        leading = choices.leading_variables(24)
        yield entry("correlation_matrix", order="cluster", caption=caption, variables=leading)


def _verification(found: Survey, choices: Choices) -> Iterator[str]:
    yield prose(say("automatic-methods-heading"))
    yield entry("methods")
    quick = choices.rows * choices.width <= _MOST_CELLS_SOLVED_TWICE
    yield entry("identities", second_solver=None if quick else False)
    yield entry("reconstruction_error")
