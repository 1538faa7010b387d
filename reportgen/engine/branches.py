"""What an item may draw on besides its input: its own branch first, and then the main line."""

from collections.abc import Callable
from typing import cast

from reportgen.errors import ReportError, listing
from reportgen.hints import Dataset
from reportgen.kinds import Annotating, AnyStep
from reportgen.spec.plan import Item, Plan


def latest(plan: Plan, start: int | None, gives: str, visible: int) -> int | None:
    """The main line's latest step of a type, unless the line through `start` has left it."""
    main = plan.latest(gives, visible)
    own = [at for at in plan.lineage(start) if gives in plan.steps[at].item.model.gives]
    return own[0] if own and own[0] not in plan.lineage(main) else main


def off_the_main_line(plan: Plan) -> set[Item[AnyStep]]:
    """The named steps on which no unnamed one builds."""
    unnamed = (at for at, step in enumerate(plan.steps) if not step.branch)
    main = {earlier for at in unnamed for earlier in plan.lineage(at)}
    return {step.item for at, step in enumerate(plan.steps) if at not in main}


def holder(
    plan: Plan,
    start: int | None,
    visible: int,
    column: str,
    data: Dataset,
    declare: Callable[[Item[AnyStep]], object],
    result: Callable[[int], object],
) -> Dataset:
    """See `Context.holder`. `declare` and `result` give a step's options and its result."""
    from reportgen.results.clusters import found_in

    # A branch may find clusters of its own under the name of those that it inherited.
    if column in data.column_names and column not in found_in(data):
        return data
    adding = [
        at
        for at, step in enumerate(plan.steps[:visible])
        if step.branch
        and issubclass(step.item.model, Annotating)
        and cast("Annotating[object]", declare(step.item)).annotation == column
    ]
    if len(own := _on_branch(plan, start, adding)) > 1:
        raise ReportError(
            f"'{column}' could be that of {_names(plan, own)}. Set `of` to the one that you mean."
        )
    if own:
        return cast("Dataset", result(own[0]))
    if column in data.column_names:
        return data
    main = plan.latest("dataset", visible)
    if main is not None and plan.lineage(main)[-1:] == plan.lineage(start)[-1:]:
        later = cast("Dataset", result(main))
        if column in later.annotations:
            return later
    if adding:
        raise ReportError(
            f"'{column}' is added by {_names(plan, adding)}, on another branch. To show that "
            f"branch, write `of: {plan.steps[adding[0]].name}`."
        )
    return data


def _on_branch(plan: Plan, start: int | None, adding: list[int]) -> list[int]:
    """Those of the steps `adding` that annotate the nearest named step on the way back."""
    for position in plan.lineage(start):
        step = plan.steps[position]
        if position in adding:
            return [position]
        if step.branch and (found := [at for at in adding if _annotates(plan, at, position)]):
            return found
        if issubclass(step.item.model, Annotating):
            # Whoever names one set of groups does not mean those beside it.
            return [at for at in plan.lineage(position) if at in adding][:1]
    return []


def _annotates(plan: Plan, step: int, target: int) -> bool:
    """Whether nothing but annotations were added on the way from `target` to `step`."""
    line = plan.lineage(step)
    return target in line and all(
        issubclass(plan.steps[at].item.model, Annotating) for at in line[: line.index(target)]
    )


def _names(plan: Plan, positions: list[int]) -> str:
    return listing(f"'{plan.steps[at].name}'" for at in positions)
