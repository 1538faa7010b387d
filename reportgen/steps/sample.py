import hashlib
import unicodedata

from reportgen._support.formatting import counted
from reportgen._support.messages import say
from reportgen.errors import ReportError
from reportgen.hints import Dataset
from reportgen.kinds import Context, Step
from reportgen.options import Count


class Sample(Step[Dataset]):
    """Keeps rows drawn at random, in their own order. One seed always gives the same rows."""

    kind = "sample"
    main = "rows"
    example = "sample: {rows: 50, seed: Ada}"
    needs_variables = False

    rows: Count
    """How many to keep."""
    seed: str = "0"
    """Any text or number, such as a student's name."""

    def run(self, source: Dataset, context: Context) -> Dataset:
        import numpy as np

        if self.rows > (total := len(source.individuals)):
            message = f"there are only {counted(total, 'row')} to draw from. Lower `rows`."
            raise ReportError(message, option="rows")
        seed = hashlib.sha256(unicodedata.normalize("NFC", self.seed).encode(errors="replace"))
        # NumPy promises these raw numbers for all its versions, but not the draws of `choice`.
        lots = np.random.PCG64(int.from_bytes(seed.digest())).random_raw(total)
        context.note(say("sample-note", count=self.rows, total=total))
        context.describe(say("sample-method", count=self.rows, total=total))
        return source.rows(lots <= np.partition(lots, self.rows - 1)[self.rows - 1])
