"""How much each component carries."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from reportgen.blocks.base import Captioned
from reportgen.document import Node
from reportgen.errors import listing
from reportgen.formatting import fixed
from reportgen.kinds import Context
from reportgen.options import Count

if TYPE_CHECKING:
    from reportgen.results.pca import Pca


class Scree(Captioned):
    """The share of the variance that each component carries."""

    kind = "scree"
    main = "components"
    example = "scree"
    needs = "pca"

    components: Count | None = None
    """How many to show. By default, all that the PCA kept."""
    labels: bool = True
    """Whether to write each percentage above its bar."""

    def show(self, source: Pca, context: Context) -> Sequence[Node]:
        from reportgen.plots import scree

        percent = source.fit.percent[: self.components]
        leading = listing(source.axis_title(axis) for axis in range(min(len(percent), 3)))
        figure = self.figure(
            partial(scree.scree, percent=percent, labelled=self.labels),
            "The share of the total variance that each component carries.",
            f"Bars for {len(percent)} components, led by {leading}. "
            f"Together they carry {fixed(percent.sum(), 1)}%.",
            height=190,
            width=max(260, 120 + 32 * len(percent)),
            data=source.tables()["variance"](),
        )
        return [figure]
