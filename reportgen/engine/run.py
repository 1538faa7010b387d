"""Computes a plan's results, each when it is first needed and the cache cannot stand in."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from reportgen import progress
from reportgen.cache.codec import Unstorable
from reportgen.cache.memo import MISS
from reportgen.document import Node
from reportgen.engine import session
from reportgen.engine.context import ItemContext
from reportgen.engine.memory import Memory
from reportgen.engine.session import Remarks
from reportgen.engine.sources import named_paths, within
from reportgen.engine.subset import require_rows, restricted
from reportgen.errors import Location, Notice, Problems, ReportError
from reportgen.kinds import Block, Kind, Result
from reportgen.options import Options
from reportgen.prose.expressions import Expression
from reportgen.prose.values import Names, TableView
from reportgen.spec.plan import Item, Plan

if TYPE_CHECKING:
    from reportgen.table import Table

D = TypeVar("D", bound=Options)


class Run:
    """With `afresh` set, blocks are computed, so that their nodes hold their numbers."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.session, self.afresh = plan, session.current(), False
        self.memory = Memory(self)
        self.declared: dict[Item[Any], Any] = {}
        self.remarks: dict[Item[Kind], Remarks] = {}
        self._outcomes: dict[int, Result | ReportError] = {}
        self._tables: dict[tuple[int, str], Table] = {}
        self._views: dict[Table, TableView] = {}
        if self.session.reads_ahead:
            self.memory.read_ahead()

    def declare(self, item: Item[D]) -> D:
        if item not in self.declared:
            self.declared[item] = item.declare(self.evaluator(item.visible))
            self.memory.watch(named_paths(self.declared[item]))
        return self.declared[item]  # type: ignore[no-any-return]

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

    def source(self, position: int) -> Result:
        """The result of a step, for another step or a block to work on."""
        return require_rows(self.result(position), self.plan.steps[position].name)

    def _compute(self, position: int) -> Result:
        item = self.plan.steps[position].item
        with item.blamed():
            self.session.on_work()
            result, remarks = self._shared(position) or self.perform(position)
            if item.source is None and self.plan.split_by and self.plan.level is not None:
                subset = self.plan.split_by, self.plan.level
                first = self.result(0) if position else result
                result, remarks = restricted(result, remarks, *subset, first)
        self.remarks[item] = remarks
        self.memory.keep(self.memory.key(position + 1, "remarks"), remarks)
        return result

    def _shared(self, position: int) -> tuple[Result, Remarks] | None:
        with suppress(Unstorable, ReportError):
            if self.session.shared:
                return self.session.shared.get(self.memory.step_key(position))
        return None

    def perform(self, position: int) -> tuple[Result, Remarks]:
        step = self.plan.steps[position]
        source = None if step.item.source is None else self.source(step.item.source)
        declared = self.declare(step.item)
        context = ItemContext(self, step.item, (step.item.source, declared))
        self.memory.require_unchanged()
        with progress.stage(f"Step {position + 1} of {len(self.plan.steps)}, {step.name}"):
            return declared.run(source, context), context.remarks

    def settle(self) -> None:
        """Learn that every step works, and what it says: from the cache, or by running it."""
        problems = Problems()
        for position, step in enumerate(self.plan.steps):
            if step.item in self.remarks:
                continue
            if (remarks := self.memory.recall(self.memory.key(position + 1, "remarks"))) is MISS:
                with problems.gather():
                    self.result(position)
            else:
                self.remarks[step.item] = remarks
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

        def compute(expression: Expression) -> tuple[Any, list[str]]:
            compared: list[str] = []
            return expression.value(scope, compared), compared

        def evaluate(expression: Expression, compared: list[str] | None = None) -> Any:
            names = {name for name, _ in expression.references()}
            if names <= {"params"}:
                return expression.value(scope, compared)
            params = self.plan.params.plain() if "params" in names else None
            key = self.memory.key(visible, "expression", expression.source, params)
            value, made = self.memory.memoized(key, partial(compute, expression))
            if compared is not None:
                compared += made
            return value

        return evaluate

    def compose(self, blocks: tuple[Item[Block], ...]) -> tuple[Node, ...]:
        problems = Problems()
        nodes: list[Node] = []
        for item in blocks:
            with problems.gather(), item.blamed():
                shown, self.remarks[item] = self._show(item)
                nodes += [replace(node, where=node.where or item.where) for node in shown]
        problems.raise_any()
        return tuple(nodes)

    def _show(self, item: Item[Block]) -> tuple[Iterable[Node], Remarks]:
        """A block that holds blocks has no key, and those inside it have their own."""
        declared = self.declare(item)
        subject, places = (item.source, declared), list(within(declared, Location))
        key = self.memory.key(item.visible, "block", subject)
        if not self.afresh and (kept := self.memory.recall(key, places)) is not MISS:
            return kept  # type: ignore[no-any-return]
        context = ItemContext(self, item, subject)
        shown = tuple(declared.show(context.at(item.source), context)), context.remarks
        if context.used_results:
            self.memory.keep(key, shown, places)
        return shown

    def notices(self, of_blocks: bool = False) -> list[Notice]:
        """Those of the steps that have run, in the order of the spec."""
        items: list[Item[Kind]] = [step.item for step in self.plan.steps]
        items += [item for item in self.remarks if of_blocks and issubclass(item.model, Block)]
        # Several steps may have the same thing to say, which the reader needs only once.
        found: dict[str, Notice] = {}
        for item in items:
            for message, warning in self.remarks.get(item, Remarks()).notices:
                found.setdefault(message, Notice(message, warning, item.where))
        return list(found.values())
