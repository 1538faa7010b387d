from reportgen.blocks.base import Axes
from reportgen.document import Prose, Shown
from reportgen.hints import Analysis, Evidence
from reportgen.kinds import Block, Context
from reportgen.options import Count


class Interpretation(Block[Analysis]):
    """Says what each axis contrasts, who lies at its ends, and how far to trust it.

    It draws on the `component_tests`, `associations`, `bootstrap` and `cluster` steps of the same
    analysis, and makes quick tests of its own where they are absent.
    """

    kind = "interpretation"
    main = "axes"
    example = "interpretation"
    needs = "analysis"

    axes: Axes | None = None
    """The axes to describe, even if they may be noise. By default, those that the data support."""
    most: Count = 5
    """The most axes to describe when `axes` is not given."""
    top: Count = 4
    """How many variables to name at each end of an axis, unless two more would be all."""

    def show(self, source: Analysis, context: Context) -> Shown:
        from reportgen.results.method_words import wording_for

        evidence = _evidence(source, context)
        wording = wording_for(evidence, self.top)
        leading = 0 if self.axes else min(evidence.retained, self.most)
        axes = source.axes(self.axes).tolist() if self.axes else range(leading)
        return [Prose.of("%s", wording.overview(leading)), *map(wording.paragraph, axes)]


def _evidence(analysis: Analysis, context: Context) -> Evidence:
    from reportgen.numerics.shuffling import affordable_shuffles
    from reportgen.results.associations import Associations, usual_annotations
    from reportgen.results.axes import Evidence
    from reportgen.results.retention import noise_of

    if tests := analysis.own(context.latest("component_tests")):
        noise = tests.noise
    else:
        noise = noise_of(
            analysis, analysis.fit.count, affordable_shuffles(*analysis.fit.shape, effort=0.5)
        )
    associations = analysis.own(context.latest("associations")) or Associations.of(
        analysis, usual_annotations(analysis, context.latest("dataset"))
    )
    clustered = context.latest("clusters")
    clusters = analysis.own(clustered and clustered.clusters)
    return Evidence(
        analysis, noise, associations, analysis.own(context.latest("bootstrap")), clusters
    )
