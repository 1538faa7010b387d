from reportgen._support.messages import say
from reportgen.hints import Analysis, Reconstruction
from reportgen.kinds import Context, Step
from reportgen.options import Count


class Reconstruct(Step[Analysis]):
    """Rebuilds the data from the first components of an analysis."""

    kind = "reconstruct"
    main = "components"
    example = "reconstruct: {components: 2}"
    needs = "analysis"
    gives = ("reconstruction",)
    results = {
        "values": "The approximation, with the analysis's scaling and centring undone.",
        "standardized": "The approximation of the analysis's table `standardized`.",
        "errors": "For 0, 1, 2, … components, in the units of `standardized`: `squared_error`, "
        "`rmse`, and the `percent` of variance left out.",
    }

    components: Count | None = None
    """How many to use. By default, all that were kept."""

    def run(self, source: Analysis, context: Context) -> Reconstruction:
        from reportgen.results.reconstruction import Reconstruction

        count = self.components or source.fit.count
        source.axes([count], "components")
        # With every component, the reconstruction is the data, and there is nothing to tell.
        if source.fit.spectrum[count] > 0:
            context.describe(say("reconstruct-method", count=count))
        return Reconstruction(source, count)
