from reportgen._support.messages import say
from reportgen.hints import Dataset
from reportgen.kinds import Context, Step
from reportgen.options import Positive


class Normalize(Step[Dataset]):
    """Scales each row to the same total. Rows that sum to zero are left out and named.

    A row's total includes the variables that `variable_features` did not choose.
    """

    kind = "normalize"
    main = "total"
    example = "normalize: {total: 100}"

    total: Positive = 1e4
    """What each row sums to afterwards."""

    def run(self, source: Dataset, context: Context) -> Dataset:
        from reportgen.preprocessing.transforms import Normalization

        result = source.over_whole_rows(
            lambda data: data.treat(Normalization(data.variables, self.total), context.note)
        )
        empty = len(source.individuals) - len(result.individuals)
        context.describe(say("normalize-method", total=self.total, empty=empty))
        if source.pool:
            context.describe(say("normalize-whole-rows"))
        return result
