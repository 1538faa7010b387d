"""Computes a plan's results, each when it is first needed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from reportgen import progress
from reportgen.document import Node
from reportgen.errors import Notice, Problems, ReportError
from reportgen.kinds import Block, Blocks, Kind, Result
from reportgen.prose.expressions import Expression
from reportgen.prose.values import Names, TableView
from reportgen.spec.plan import Item, Plan

if TYPE_CHECKING:
    from reportgen.table import Table


class Run:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._outcomes: dict[int, Result | ReportError] = {}
        self._notices: dict[Item[Kind], list[Notice]] = {}
        self.described: dict[Item[Kind], list[str]] = {}
        self._tables: dict[tuple[int, str], Table] = {}
        self._views: dict[Table, TableView] = {}

    def result(self, position: int) -> Result:
        """A step that failed raises the same problems for everything that needs it."""
        if position not in self._outcomes:
            try:
                self._outcomes[position] = self._compute(position)
            except ReportError as error:
                self._outcomes[position] = error
        if isinstance(outcome := self._outcomes[position], ReportError):
            raise outcome
        return outcome

    def _compute(self, position: int) -> Result:
        step = self.plan.steps[position]
        with step.item.blamed():
            declared, source, context = self._prepare(step.item)
            with progress.stage(f"Step {position + 1} of {len(self.plan.steps)}, {step.name}"):
                result: Result = declared.run(source, context)
        return result

    def _prepare(self, item: Item[Any]) -> tuple[Any, Result | None, "_Context"]:
        source = None if item.source is None else self.result(item.source)
        return item.declare(self.evaluator(item.visible)), source, _Context(self, item)

    def compute_all(self) -> None:
        problems = Problems()
        for position in range(len(self.plan.steps)):
            with problems.gather():
                self.result(position)
        problems.raise_any()

    def table(self, name: str, visible: int | None = None) -> "Table":
        key = position, table = self.plan.table(name, visible)
        if key not in self._tables:
            self._tables[key] = self.result(position).tables()[table]()
        return self._tables[key]

    def evaluator(self, visible: int) -> Callable[..., Any]:
        """Computes expressions over the parameters and the first `visible` steps."""

        def view(name: str) -> TableView:
            table = self.table(name, visible)
            return self._views.setdefault(table, TableView(table))

        def scope(name: str) -> Names:
            if name == "params":
                return self.plan.params
            results = self.plan.steps[self.plan.step(name, visible)].item.model.results
            return Names(
                name, "result", {each: partial(view, f"{name}.{each}") for each in results}
            )

        def evaluate(expression: Expression, compared: list[str] | None = None) -> Any:
            return expression.value(scope, compared)

        return evaluate

    def compose(self, blocks: tuple[Item[Block], ...]) -> tuple[Node, ...]:
        problems = Problems()
        nodes: list[Node] = []
        for item in blocks:
            with problems.gather(), item.blamed():
                declared, source, context = self._prepare(item)
                shown = declared.show(source, context)
                nodes += [replace(node, where=node.where or item.where) for node in shown]
        problems.raise_any()
        return tuple(nodes)

    def notice(self, item: Item[Kind], message: str, warning: bool) -> None:
        self._notices.setdefault(item, []).append(Notice(message, warning, item.where))

    def notices(self) -> list[Notice]:
        """Those of the steps that have run, in the order of the spec."""
        return [found for step in self.plan.steps for found in self._notices.get(step.item, [])]


@dataclass(frozen=True)
class _Context:
    run: Run
    item: Item[Kind]

    @property
    def supplied(self) -> object:
        return self.run.plan.supplied if self.item.visible == 0 else None

    def result(self, name: str) -> Any:
        return self.run.result(self.run.plan.step(name, self.item.visible))

    def latest(self, gives: str) -> Any:
        position = self.run.plan.latest(gives, self.item.visible)
        return None if position is None else self.run.result(position)

    def table(self, name: str) -> "Table":
        return self.run.table(name, self.item.visible)

    def notices(self) -> list[Notice]:
        self.run.compute_all()
        return self.run.notices()

    def descriptions(self) -> list[tuple[str | None, str]]:
        self.run.compute_all()
        return [
            (step.name if step.branch else None, sentence)
            for step in self.run.plan.steps
            for sentence in self.run.described.get(step.item, [])
        ]

    def compose(self, blocks: Blocks) -> tuple[Node, ...]:
        return self.run.compose(blocks)

    def note(self, message: str) -> None:
        self.run.notice(self.item, message, warning=False)

    def warn(self, message: str) -> None:
        self.run.notice(self.item, message, warning=True)

    def describe(self, sentence: str) -> None:
        self.run.described.setdefault(self.item, []).append(sentence)
