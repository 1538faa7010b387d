"""The steps of the automatic spec."""

from collections.abc import Iterator
from typing import Literal

from reportgen._support.formatting import counted
from reportgen.building.automatic.lines import comment, entry
from reportgen.building.automatic.survey import Survey

TOP_FEATURES = 2000

_MOST_ROWS_DROPPED = 0.05
_MOST_CELLS_PREDICTED = 200_000
_MOST_CELLS_RESAMPLED = 20_000
_LEAST_ROWS_TESTED = 10
_MANY_FEATURES = 500
# More rows of so many features are cells of many kinds, for which one set of limits means nothing.
_MOST_LIBRARIES_TESTED = 200


def fitting(found: Survey) -> Iterator[str]:
    """The lines of the steps that lead from the data to the PCA."""
    if found.gappy:
        yield comment("Over half of the values of these variables are missing.")
        yield entry("select", drop=found.gappy)
    if method := gap_method(found):
        yield comment(
            f"Of {counted(found.rows, 'row')}, {counted(found.incomplete, 'has', 'have')} a gap. "
            "`drop` leaves such rows out, `mean` fills a gap with its variable's mean, and `pca` "
            "predicts it from the rest of its row."
        )
        yield entry("missing", method=method)
    if found.nature == "counts":
        yield from _counts(found)
    else:
        if found.nature == "spectra":
            yield comment("To remove each spectrum's own offset and scatter first:")
            yield comment("- transform: snv")
        yield comment(
            "Each variable is centred and scaled to unit variance. If they share a unit and their "
            "sizes matter, write `pca: {scale: false}`."
        )
        yield entry("pca")


def gap_method(found: Survey) -> Literal["drop", "mean", "pca"] | None:
    """A few rows can be spared. Otherwise gaps are predicted, where that is quick and possible."""
    if not found.incomplete:
        return None
    if found.incomplete <= _MOST_ROWS_DROPPED * found.rows:
        return "drop"
    possible = found.nature != "counts" and found.varying >= 3 and found.rows >= 8
    return "pca" if possible and found.cells <= _MOST_CELLS_PREDICTED else "mean"


def total(found: Survey) -> int:
    """About a usual row's own, so that log(1 + x) neither inflates nor flattens single counts."""
    return min(_rounded(found.depth), 1_000_000)


def least_total(found: Survey) -> int:
    return _rounded(found.depth / 10)


def _rounded(number: float) -> int:
    return int(float(f"{max(number, 1):.0e}"))


def _counts(found: Survey) -> Iterator[str]:
    if found.mostly_empty:
        yield comment("Most rows hold next to nothing, as empty droplets do.")
        yield entry("select", min_row_total=least_total(found))
    yield comment(
        "The values are counts. Rows are brought to one total, so that their depth does not "
        "count, and logged, so that the commonest variables do not rule."
    )
    yield entry("normalize", total=total(found))
    yield entry("transform", method="log1p")
    if found.columns > TOP_FEATURES:
        yield entry("variable_features", top=TOP_FEATURES, method="variance")
    yield comment("Scaling would give rare, noisy variables as much weight as the others.")
    yield entry("pca", scale=False)


def findings(found: Survey, rows: int, rank: int) -> Iterator[str]:
    """What is asked of a PCA of so many rows and components."""
    counts = found.nature == "counts"
    yield comment("To place a second file's rows on these axes, with nothing fitted again:")
    yield comment("- read: {name: batch2, path: FILE}")
    yield comment("- project: {rows: batch2}")
    yield comment("Warns of what could mislead, and changes nothing.")
    yield entry("diagnose", counts="data" if counts else None)
    yield comment("How many components stand out from noise.")
    yield entry("component_tests")
    if found.annotated:
        yield comment("Which annotations go with which components.")
        yield entry("associations")
    if rank > 1 and rows >= _LEAST_ROWS_TESTED:
        if found.cells <= _MOST_CELLS_RESAMPLED:
            yield comment("Whether another sample would give the same axes.")
            yield entry("bootstrap", resamples=200, components=min(rank, 3))
        features = counts or (found.nature == "table" and found.columns >= _MANY_FEATURES)
        if not features or rows <= _MOST_LIBRARIES_TESTED:
            yield comment("Flags unusual rows, and removes none.")
            yield entry("outliers", level=0.99)
    yield entry("reconstruct")
