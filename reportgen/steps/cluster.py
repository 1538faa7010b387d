from typing import Annotated, Literal

from pydantic import Field

from reportgen._support.messages import say
from reportgen.errors import ReportError
from reportgen.hints import Analysis, Clustered
from reportgen.kinds import DATASET_RESULTS, Annotating, Context
from reportgen.options import Count, Integer

_USUAL_WARD_ROWS = 5_000
_MOST_WARD_ROWS = 30_000


class Cluster(Annotating[Analysis]):
    """Groups the individuals by their scores. The groups, C1 the largest, become an annotation."""

    kind = "cluster"
    main = "clusters"
    example = "cluster: {clusters: 3}"
    needs = "analysis"
    gives = ("dataset", "clusters")
    results = {
        "groups": "For each cluster: its `count`, `percent` and mean `silhouette`, the variables "
        "that are `high` and `low` in it, and the categories that it `mostly` holds.",
        "markers": "Up to ten variables for each cluster, in rows such as `C1:height`: `v_test`, "
        "the cluster's `mean` and the `overall` one.",
        "categories": "Up to ten categories that are more or less common in each cluster, in rows "
        "such as `C1:sex=male`: `v_test`, their `percent` of the cluster and the `overall` one.",
        "supplementary": "As `markers`, for the annotations that hold numbers.",
        "typical": "The five rows nearest to each centre: their `cluster` and `distance`.",
        "means": "The mean of each variable in each cluster.",
        "profiles": "The same, in standard deviations from the overall mean.",
        "v_tests": "The same, in standard errors. They rank variables, and are no tests.",
        "centres": "The mean scores of each cluster.",
        "silhouettes": "The mean `silhouette` of each number of clusters that was tried.",
        **DATASET_RESULTS,
    }

    clusters: Annotated[Integer, Field(ge=2, le=100)] | None = None
    """How many. By default, from 2 to 10, by the mean silhouette and the gaps in the tree."""
    components: Count | None = None
    """How many axes to use. By default, all that were kept."""
    method: Literal["ward", "kmeans"] | None = None
    """By default, Ward's method up to 5,000 rows and k-means beyond."""
    into: Annotated[str, Field(min_length=1)] = "cluster"
    """The name of the new annotation."""

    @property
    def annotation(self) -> str:
        return self.into

    def run(self, source: Analysis, context: Context) -> Clustered:
        from reportgen.numerics.partition import partition
        from reportgen.results.associations import annotated
        from reportgen.results.clusters import Clustered, Clusters, found_in, not_from_scores

        data, fit = annotated(source, context.latest("dataset")), source.fit
        rows, components = len(fit.scores), self.components or fit.count
        source.axes([components], "components")
        # On a branch, new clusters may take the place of those that it inherited.
        if self.into in data.column_names and not (self.name and self.into in found_in(data)):
            raise ReportError(
                f"a column is already named '{self.into}'. Set `into` to another name.",
                option="into",
            )
        if self.method == "ward" and rows > _MOST_WARD_ROWS:
            raise ReportError(
                f"{rows:,} rows are over the limit of {_MOST_WARD_ROWS:,} for Ward's method. "
                "Use `method: kmeans`.",
                option="method",
            )
        exact = self.method == "ward" if self.method else rows <= _USUAL_WARD_ROWS
        found = context.remember(partition, fit, components, self.clusters, exact)
        others = not_from_scores(source, data)
        clusters = Clusters(source, found, components, exact, self.into, others)
        if clusters.weak:
            context.note(say("clusters-weak", count=found.count, silhouette=found.widths.mean()))
        most = max(found.tried) if len(found.tried) > 1 else None
        context.describe(
            say("clusters-method", ward=exact, components=components, count=found.count, most=most)
        )
        return Clustered.of(data, clusters)
