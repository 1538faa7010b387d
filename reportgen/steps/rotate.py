from typing import Annotated

from pydantic import Field

from reportgen._support.messages import say
from reportgen.errors import ReportError
from reportgen.hints import Analysis, Rotation
from reportgen.kinds import Context, Step
from reportgen.options import Count

_MOST_COMPONENTS = 50


class Rotate(Step[Analysis]):
    """Turns a PCA's first axes by varimax, so that each variable leans on few of them."""

    kind = "rotate"
    main = "components"
    example = "rotate: {components: 2}"
    needs = "pca"
    because = "varimax works on the loadings of numbers that all weigh the same"
    gives = ("rotation",)
    results = {
        "coordinates": "The variables' coordinates on the rotated components `RC1`, `RC2`, …",
        "correlations": "The correlation of each variable with each rotated component.",
        "variance": "For each rotated component: `variance`, `percent` and `cumulative`.",
        "scores": "The individuals' positions, uncorrelated and with a variance of 1.",
        "rotation": "The orthogonal matrix that takes the components to the rotated ones.",
    }

    components: Annotated[Count, Field(ge=2, le=_MOST_COMPONENTS)] | None = None
    """How many to rotate. By default, those whose eigenvalue is above the mean, and at least 2."""
    normalize: bool = True
    """Whether every variable counts alike, however well those components represent it (Kaiser)."""

    def run(self, source: Analysis, context: Context) -> Rotation:
        from reportgen.numerics.rotation import varimax
        from reportgen.results.rotation import Rotation

        count = self.components or min(max(2, source.fit.count_above_mean), _MOST_COMPONENTS)
        source.axes([count], "components")
        if (rank := source.fit.rank) < count:
            raise ReportError(
                f"the data have rank {rank}, so {count} components cannot be rotated. "
                f"{'Lower `components`' if rank > 1 else 'Remove this step'}.",
                option="components",
            )
        matrix, converged = varimax(source.fit.coordinates[:, :count], normalize=self.normalize)
        if not converged:
            context.warn(say("rotate-unsettled"))
        result = Rotation(source, matrix)
        percent = result.percent.sum()
        context.describe(
            say("rotate-method", count=count, percent=percent, normalize=self.normalize)
        )
        return result
