"""The steps of the automatic spec."""

from collections.abc import Iterator

from reportgen.automatic.lines import comment, entry
from reportgen.automatic.survey import Survey

TOP_FEATURES = 2000


def fitting(found: Survey) -> Iterator[str]:
    """From the data to the PCA."""
    yield from _gaps(found)
    if found.nature == "counts":
        yield from _counts(found)
    else:
        yield comment(
            "Each variable is centred and scaled to unit variance. If they share a unit and their "
            "sizes matter, write `pca: {scale: false}`."
        )
        yield entry("pca")


def _gaps(found: Survey) -> Iterator[str]:
    if found.incomplete:
        yield comment("Rows with a gap are left out, and named in the report.")
        yield entry("missing", method="drop")


def _counts(found: Survey) -> Iterator[str]:
    yield comment(
        "The values are counts. Rows are brought to one total, so that depth does not count, and "
        "logged, so that the commonest features do not rule."
    )
    yield entry("normalize", total=10_000)
    if found.columns > TOP_FEATURES:
        yield entry("variable_features", top=TOP_FEATURES)
    yield entry("transform", method="log1p")
    yield entry("pca")


def findings(found: Survey, rank: int) -> Iterator[str]:
    """What is asked of a PCA that has `rank` components."""
    yield comment("Warns of what could mislead, and changes nothing.")
    yield entry("diagnose", counts="data" if found.nature == "counts" else None)
    yield entry("reconstruct")
