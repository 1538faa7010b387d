"""A checked spec: every step and block with its options and the steps that it takes."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Generic, TypeVar, get_args

from pydantic import ValidationError

from reportgen.document import Prose, slot
from reportgen.errors import Location, Problems, ReportError, listing, located, unknown
from reportgen.kinds import Annotating, AnyBlock, AnyStep
from reportgen.options import Options, Scalar
from reportgen.prose import expressions
from reportgen.prose.expressions import Expression
from reportgen.prose.source import Edit, edited, without_comments
from reportgen.prose.values import Names, as_text, bounded
from reportgen.spec.messages import explain
from reportgen.spec.settings import Settings
from reportgen.spec.tree import from_python, key_of

Declared = TypeVar("Declared", bound=Options, covariant=True)
Evaluate = Callable[[Expression], Any]

PENDING: Any = object()
"""What an expression gives before there are results."""


def holds(model: type[Options], option: str, wanted: type) -> bool:
    """Whether an option is of the type `wanted`, or of that type or None."""
    declared = model.model_fields.get(option)
    return bool(declared and wanted in (declared.annotation, *get_args(declared.annotation)))


@dataclass(frozen=True, eq=False)
class Item(Generic[Declared]):
    """A step or a block as written. Its options may hold expressions that need results.

    `source` is the position of the step that it takes as input, and `visible` the number of
    steps that come before it. `checked` is the declaration, if planning has made it already.
    `named` is the step that its `of` names, which may only lead to the source: see `Plan.input`.
    """

    model: type[Declared]
    subject: str
    options: Mapping[str, Any]
    where: Location | None
    visible: int
    source: int | None = None
    checked: Declared | None = None
    named: int | None = None

    @property
    def parent(self) -> int | None:
        return self.source if self.named is None else self.named

    def place(self, option: str | None) -> Location | None:
        key = key_of(self.options, option)
        return (key and key.where) or self.where

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Put problems raised inside on this item's line, or on their option's."""
        try:
            yield
        except ReportError as error:
            raise ReportError.of(
                replace(problem, where=problem.where or self.place(problem.option))
                for problem in error.problems
            ) from None

    def resolve(self, evaluate: Evaluate, problems: Problems) -> dict[str, Any]:
        """The options with their expressions computed, or PENDING where that cannot be done."""
        resolved = {}
        for name, value in self.options.items():
            resolved[name] = PENDING
            with problems.gather(), located(self.place(name)):
                if isinstance(value, Scalar) and holds(self.model, name, Prose):
                    resolved[name] = _prose(value, evaluate, problems)
                else:
                    resolved[name] = _computed(value, evaluate)
        return resolved

    def needs_results(self) -> bool:
        names: set[str] = set()

        def note(expression: Expression) -> Any:
            names.update(name for name, _ in expression.references())
            return PENDING

        self.resolve(note, Problems())
        return not names <= {"params"}

    def validate(self, resolved: Mapping[str, object], problems: Problems) -> Declared | None:
        pending = {name for name, value in resolved.items() if value is PENDING}
        try:
            declared = self.model.model_validate(resolved)
        except ValidationError as error:
            problems.found += [
                problem
                for problem in explain(error, self.model, self.subject, resolved, self.where)
                if problem.option not in pending or problem.option not in self.model.model_fields
            ]
            return None
        return None if pending else declared

    def declare(self, evaluate: Evaluate) -> Declared:
        if self.checked is not None:
            return self.checked
        problems = Problems()
        declared = self.validate(self.resolve(evaluate, problems), problems)
        problems.raise_any()
        assert declared is not None
        return declared


def _computed(value: object, evaluate: Evaluate) -> Any:
    if type(value) is list:
        items = [_computed(item, evaluate) for item in value]
        return PENDING if any(item is PENDING for item in items) else items
    if isinstance(value, dict):
        values = _computed(list(value.values()), evaluate)
        return PENDING if values is PENDING else dict(zip(value, values, strict=True))
    if not isinstance(value, Scalar) or not (found := list(expressions.EMBEDDED.finditer(value))):
        return value
    results = [evaluate(expressions.embedded(match)) for match in found]
    if any(result is PENDING for result in results):
        return PENDING
    if found[0][0] == value.strip():
        return from_python(results[0], value.where)
    texts = iter(bounded(map(as_text, results)))
    return Scalar(expressions.EMBEDDED.sub(lambda _: next(texts), value), value.where, plain=False)


def _prose(text: Scalar, evaluate: Evaluate, problems: Problems) -> Prose:
    typed = re.sub("[\udc80-\udcff\ue000-\ue002]", "\ufffd", text)
    prose = without_comments(Prose(typed, where=text.where))
    values: list[str] = []
    slots: list[Edit] = []
    for found in expressions.EMBEDDED.finditer(prose.source):
        slots.append((*found.span(), slot(len(values))))
        values.append("0")
        with problems.gather(), located(prose.place(prose.source.count("\n", 0, found.start()))):
            if (value := evaluate(expressions.embedded(found))) is not PENDING:
                values[-1] = as_text(value)
    return replace(edited(prose, slots), values=tuple(bounded(values)))


@dataclass(frozen=True, eq=False)
class PlannedStep:
    """One step as written may be planned as two. The first is then `hidden`, so that its name
    means the second, which `stands_for` what was written.
    """

    item: Item[AnyStep]
    name: str
    branch: bool
    hidden: bool = False
    stands_for: Item[AnyStep] | None = None

    @property
    def written(self) -> Item[AnyStep]:
        return self.stands_for or self.item


@dataclass(frozen=True)
class PlannedCheck:
    test: Expression
    name: str | None
    where: Location | None


@dataclass(eq=False)
class Plan:
    """`files` are the specs and includes that it was read from; `supplied` is data from Python."""

    stem: str
    params: Names
    settings: Item[Settings]
    steps: list[PlannedStep] = field(default_factory=list)
    blocks: tuple[Item[AnyBlock], ...] = ()
    checks: list[PlannedCheck] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    supplied: object = None

    @property
    def shown_steps(self) -> dict[int, PlannedStep]:
        """One for each step that was written, by position."""
        return {at: step for at, step in enumerate(self.steps) if not step.hidden}

    def extend(self, longer: "Plan") -> None:
        """Take over a plan that starts with the same steps, whose results then stay valid."""
        self.steps += longer.steps[len(self.steps) :]
        self.settings, self.blocks, self.checks = longer.settings, longer.blocks, longer.checks

    @property
    def steps_known_early(self) -> int:
        """How many steps, from the first, have options that need no result."""
        waiting = (at for at, step in enumerate(self.steps) if step.item.needs_results())
        return next(waiting, len(self.steps))

    def step(self, name: str, visible: int | None = None) -> int:
        """The position of the step of this name, among the first `visible`."""
        names = {at: step.name for at, step in enumerate(self.steps[:visible]) if not step.hidden}
        found = [position for position, other in names.items() if other == name]
        if not found:
            earlier = "" if visible is None or visible == len(self.steps) else "earlier "
            raise ReportError(unknown(f"{earlier}step", name, names.values()))
        if len(found) > 1:
            places = listing(self.steps[position].item.where or "a step" for position in found)
            raise ReportError(
                f"'{name}' could mean {len(found)} steps ({places}). Give the one that you mean a "
                "`name`, and the next step `of:` that name."
            )
        return found[0]

    def latest(self, gives: str, visible: int) -> int | None:
        fitting = [
            position
            for position, step in enumerate(self.steps[:visible])
            if not step.branch and gives in step.item.model.gives
        ]
        return fitting[-1] if fitting else None

    def lineage(self, position: int | None) -> list[int]:
        """A step, the step that it was made from, and so on back to the data."""
        if position is None:
            return []
        return [position, *self.lineage(self.steps[position].item.parent)]

    def input(self, position: int, needs: str) -> int | None:
        """The step that serves as `needs` when `of` names this one: a cluster's PCA, say."""
        for each in self.lineage(position):
            model = self.steps[each].item.model
            if needs in model.gives:
                return each
            if not issubclass(model, Annotating):
                break
        return None

    def table(self, name: str, visible: int | None = None) -> tuple[int, str]:
        """The step and the table that `step.table` or `step` names."""
        step_name, _, table = name.partition(".")
        position = self.step(step_name, visible)
        results = self.steps[position].item.model.results
        if table and table not in results:
            raise ReportError(unknown("result", name, (f"{step_name}.{each}" for each in results)))
        return position, table or next(iter(results))

    def result_names(self) -> dict[str, str]:
        """Every table that can be named, and what it holds."""
        names = [step.name for step in self.shown_steps.values()]
        return {
            f"{step.name}.{table}": about
            for step in self.shown_steps.values()
            if names.count(step.name) == 1
            for table, about in step.item.model.results.items()
        }
