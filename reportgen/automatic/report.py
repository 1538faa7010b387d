"""The blocks of the automatic spec, chosen once the PCA is known."""

from collections.abc import Iterator

from reportgen.automatic.lines import entry, prose
from reportgen.automatic.survey import Survey
from reportgen.results.pca import Pca


def blocks(found: Survey, pca: Pca) -> Iterator[str]:
    yield prose("# The data")
    yield entry("reading", of="data")
    yield entry("notices")
    yield entry("table", result="data.summary")
    yield prose("# The components")
    yield entry("scree")
    yield entry("loadings", style="curves" if found.nature == "spectra" else None)
    if pca.fit.count > 1:
        yield entry("individuals")
        yield entry("correlation_circle")
    yield entry("reconstruction_error")
    yield entry("identities")
