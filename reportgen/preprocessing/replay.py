"""Puts new rows through what was done to the rows of a fit.

Only changes of value are recorded. Choices of columns need no record, because each change knows
its variables by name, and choices of rows are never repeated.
"""

from collections.abc import Sequence

from reportgen._support.arrays import Labels, positions
from reportgen._support.formatting import counted
from reportgen._support.messages import say
from reportgen.dataset import Dataset, Note, Treatment
from reportgen.errors import ReportError, listing
from reportgen.preprocessing.filling import without_blank_rows

FILL_OR_DROP = (
    "Leave such rows out with a named `missing` step that takes these rows, or put `missing: pca` "
    "before the analysis to fill them."
)


def replay(new: Dataset, history: Sequence[Treatment], variables: Labels, note: Note) -> Dataset:
    """`new` with exactly `variables`, after the part of `history` that it has not been through.

    It may still have gaps, which projecting shows without a pass of its own.
    """
    pending = _pending(new, history)
    pending, needed = _narrowed(pending, variables, set((new.pool or new).variables))
    if (positions(new.variables, needed) < 0).any():
        new = new.unchosen()
    if not pending:
        return _with_variables(new, needed)
    data = _with_variables(new, needed).held()
    if not any(treatment.fills or treatment.makes_gaps for treatment in pending):
        data.require_complete(FILL_OR_DROP)
    for treatment in pending:
        data = _with_variables(data, treatment.variables)
        if treatment.fills and data.moments.missing.any():
            data = without_blank_rows(data, note)
            if count := data.moments.missing.sum():
                note(say("replay-filled", count=count))
        data = data.treat(treatment, note)
    return _with_variables(data, variables).held()


def _pending(new: Dataset, history: Sequence[Treatment]) -> list[Treatment]:
    """The two may differ in what leaves the scale of the values alone, such as filling gaps."""
    pending, labels = list(history), {treatment.label for treatment in history}
    for done in new.history:
        if done.fills or done.annotates or not (done.rescales or done.label in labels):
            continue
        while pending and (pending[0].fills or pending[0].annotates):
            del pending[0]
        if not pending or not done.same_as(pending[0]):
            alike = pending and done.label == pending[0].label
            raise ReportError(
                f"these rows went through `{done.label}`"
                f"{' on their own' if alike else ''}, unlike the fitted ones. Project them as "
                "they were before that step: the fit's own preprocessing is then applied to them."
            )
        del pending[0]
    may_need_filling = any(treatment.makes_gaps for treatment in pending)
    if any(each.fills for each in pending) and not (may_need_filling or new.moments.missing.any()):
        return [treatment for treatment in pending if not treatment.fills]
    return pending


def _narrowed(
    pending: list[Treatment], needed: Labels, present: set[str]
) -> tuple[list[Treatment], Labels]:
    """The treatments on only the variables that bear on the result, and those they start from."""
    narrowed: list[Treatment] = []
    for treatment in reversed(pending):
        narrowed.insert(0, treatment.only(needed, present))
        needed = narrowed[0].variables
    return narrowed, needed


def _with_variables(data: Dataset, wanted: Labels) -> Dataset:
    if data.variables.tolist() == wanted.tolist():
        return data
    kept = positions(data.variables, wanted)
    if not len(absent := wanted[kept < 0]):
        return data.columns(kept)
    remedy = "Variables are matched by name: add or rename them, or fit without them."
    if aside := [name for name in absent if name in data.annotations]:
        remedy = f"They have {listing(aside)} among their annotations: list it under `variables`."
    raise ReportError(
        f"these rows lack {len(absent):,} of the {counted(len(wanted), 'variable')} that the fit "
        f"and its preprocessing use: {listing(absent)}. {remedy}"
    )
