import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from operator import methodcaller
from typing import Annotated

from reportgen._support.messages import listed, say, sentences
from reportgen.errors import ReportError
from reportgen.hints import Analysis, Dataset, Floats, Integers, Table
from reportgen.kinds import Context, Step
from reportgen.options import Count, Refers

_GENE_ID = re.compile(r"ENS[A-Z]*[GT]\d{6,}|FBgn\d+|WBGene\d+|AT[1-5CM]G\d{5}|(ASV|OTU)_?\d+")
_FEATURE_NAME = re.compile(r"gene|transcript|probe|\botu|\basv|wavelength|wavenumber", re.I)
_FOLLOWS_SIZE = 0.7
_MOST_BLOCKS = 40
_MANY_CHANNELS = 30


@dataclass(frozen=True)
class Diagnosis:
    axes: Table

    def tables(self) -> Mapping[str, Callable[[], Table]]:
        return {"axes": self.axes.take}


class Diagnose(Step[Analysis]):
    """Warns of what makes a PCA mislead, and changes nothing.

    It looks for a table that seems transposed, duplicated variables, rows with a constant sum,
    one variable or row that makes most of an axis, and an axis that follows library size.
    """

    kind = "diagnose"
    main = "components"
    example = "diagnose"
    needs = "pca"
    because = "it looks for faults of measurements, such as their units"
    gives = ("diagnosis",)
    results = {
        "axes": "For each component: the greatest contributions, in percent, of one `variable` and "
        "of one `individual`; with `counts`, its correlation with log `library_size`."
    }

    components: Count | None = None
    """How many axes to examine. By default, the first two."""
    counts: Annotated[str | None, Refers("dataset")] = None
    """The step that holds the counts before they were normalised, such as `data`. Of over
    40 million values, evenly spaced blocks of rows are read."""

    def run(self, source: Analysis, context: Context) -> Diagnosis:
        import numpy as np

        from reportgen.table import Table

        fit = source.fit
        (last,) = source.axes([self.components or min(fit.count, 2)], "components")
        axes = np.arange(last + 1)
        variables = fit.variable_contributions[:, axes]
        rows = fit.individual_contributions(np.arange(len(fit.scores)), axes)
        columns = {"variable": variables.max(axis=0), "individual": rows.max(axis=0)}
        if self.counts:
            counts = context.result(self.counts).unchosen()
            columns["library_size"] = _with_size(counts, source, axes)
            warnings = [*_library_size(source, columns["library_size"])]
        else:
            # Normalised counts have equal sums by design, and rare genes are often twins.
            warnings = [*_transposed(source.dataset), *_twins(source)]
            for message, are_shares in _constant_sum(source):
                (context.warn if are_shares else context.note)(message)
        # Among tied eigenvalues the axes could lie anywhere, so their make-up says nothing.
        apart = fit.separated()
        defined = (apart & np.append(True, apart[:-1]))[axes]
        for message in _dominant_variables(source, variables * defined):
            # Where units play no part, a variable with an axis to itself is a finding, not a fault.
            if fit.geometry.scaled or self.counts:
                context.note(message)
            else:
                warnings.append(sentences(message, say("diagnose-units")))
        warnings += _dominant_rows(source, rows * defined)
        for warning in warnings:
            context.warn(warning)
        return Diagnosis(Table.of_columns(source.components[axes], columns))


def _transposed(data: Dataset) -> Iterator[str]:
    from reportgen.numerics import patterns

    first = data.individuals[:20]
    if all(map(_GENE_ID.match, first)) or (
        _FEATURE_NAME.match(data.index_name.removeprefix("ens"))
        and len(data.individuals) > len(data.variables)
    ):
        example = first[0]
    elif patterns.rows_differ_in_scale(patterns.sample(patterns.some_blocks(data.matrix))):
        example = None
    else:
        return
    yield say("diagnose-transposed", example=example, columns=listed(data.variables, 3))


def _twins(analysis: Analysis) -> Iterator[str]:
    from reportgen.numerics import patterns

    # Any two columns of two rows, and many of three, lie on a line.
    if len(analysis.dataset.individuals) > 3 and (pairs := patterns.twins(analysis.fit)):
        names = analysis.variables
        named = listed((say("diagnose-twin", copy=names[b], name=names[a]) for a, b in pairs), 5)
        yield say("diagnose-twins", count=len(pairs), pairs=named)


def _constant_sum(analysis: Analysis) -> Iterator[tuple[str, bool]]:
    """What to say, and whether the rows came as shares of a whole, which has a remedy."""
    import numpy as np

    from reportgen.numerics import patterns

    if len(analysis.active) > 1 and patterns.sum_is_constant(analysis.fit):
        means, spread = analysis.dataset.moments.mean, analysis.fit.geometry.scale.max()
        total = means.sum() if abs(means.sum()) > 1e-3 * spread else np.float64(0)
        if not total and len(analysis.active) >= _MANY_CHANNELS:
            return  # Such rows were centred on purpose, as `snv` does, and it costs little.
        message = say("diagnose-constant-sum", total=total)
        normalized = any(each.kind == "normalize" for each in analysis.dataset.history)
        if analysis.dataset.moments.minimum.min() >= 0 and not normalized:
            yield sentences(message, say("diagnose-shares")), True
        else:
            yield message, False


def _dominant_variables(analysis: Analysis, contributions: Floats) -> Iterator[str]:
    if len(contributions) < 4:
        return
    limit = max(50, 300 / len(contributions))
    for axis, shares in enumerate(contributions.T):
        if shares.max() > limit:
            name = analysis.variables[shares.argmax()]
            title = analysis.axis_name(axis)
            yield say("diagnose-one-variable", name=name, percent=shares.max(), axis=title)


def _dominant_rows(analysis: Analysis, contributions: Floats) -> Iterator[str]:
    # Among few rows, chance alone gives one of them a large share.
    if (count := len(contributions)) < 6:
        return
    limit = max(25, min(75, 1200 / count))
    for axis, shares in enumerate(contributions.T):
        if shares.max() > limit:
            name = analysis.dataset.individuals[shares.argmax()]
            yield say(
                "diagnose-one-row", name=name, percent=shares.max(), axis=analysis.axis_name(axis)
            )


def _with_size(counts: Dataset, analysis: Analysis, axes: Integers) -> Floats:
    """Each axis's correlation with the logarithm of the rows' total counts."""
    import numpy as np

    from reportgen.numerics.describe import correlation

    heights = [part.height for part in counts.matrix.parts]
    read = np.repeat(np.arange(len(heights)) % -(-len(heights) // _MOST_BLOCKS) == 0, heights)
    sums = counts.matrix.rows(read).stack(methodcaller("row_sums"))
    sizes = np.append(sums, 0)[counts.rows(read).find_rows(analysis.dataset)]
    if not (known := sizes > 0).any():
        message = "these counts have none of the PCA's rows. Name the step that it came from."
        raise ReportError(message, option="counts")
    scores = analysis.fit.scores[known][:, axes]
    return np.array([correlation(np.log(sizes[known]), column) for column in scores.T])


def _library_size(analysis: Analysis, correlations: Floats) -> Iterator[str]:
    rows = len(analysis.dataset.individuals)
    for axis, r in enumerate(correlations):
        # Three standard errors, so that a handful of samples does not set it off by chance.
        if abs(r) > _FOLLOWS_SIZE and r**2 * (rows - 2) > 9 * (1 - r**2):
            yield say("diagnose-library-size", axis=analysis.axis_name(axis), r=r)
