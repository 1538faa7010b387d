"""Computes a plan's results, each when it is first needed and the cache cannot stand in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import count
from typing import Any, TypeVar

from reportgen._support import progress
from reportgen.document import Figure, Node, walk
from reportgen.engine import branches
from reportgen.engine.cache.codec import Unstorable
from reportgen.engine.cache.keys import RecalledCall, call_signature
from reportgen.engine.cache.store import MISS
from reportgen.engine.display_names import DisplayNames
from reportgen.engine.run_cache import RunCache
from reportgen.engine.session import Remarks, Session
from reportgen.engine.sources import named_paths, within
from reportgen.errors import Location, Notice, Problems, ReportError
from reportgen.hints import Dataset, HasTables, Table
from reportgen.kinds import AnyBlock, Block, Blocks, Kind
from reportgen.options import Options
from reportgen.prose.expressions import Expression
from reportgen.prose.values import Names, TableView
from reportgen.spec.plan import Item, Plan
from reportgen.spec.settings import DisplayName

T = TypeVar("T")
D = TypeVar("D", bound=Options)


class Run:
    """The results of one plan. Without a `session`, nothing is cached."""

    def __init__(self, plan: Plan, session: Session | None = None) -> None:
        self.plan, self.session, self.recalls_blocks = plan, session or Session(), True
        self.cache = RunCache(plan, self.session, self.declare)
        self.declared: dict[Item[Any], Any] = {}
        self.remarks: dict[Item[Kind], Remarks] = {}
        self._outcomes: dict[int, HasTables | ReportError] = {}
        self._tables: dict[tuple[int, str], Table] = {}
        self._views: dict[Table, TableView] = {}
        if self.session.reads_ahead:
            self.cache.read_ahead()

    def declare(self, item: Item[D]) -> D:
        if item not in self.declared:
            self.declared[item] = item.declare(self.evaluator(item.visible))
            self.cache.watch(named_paths(self.declared[item]))
        return self.declared[item]  # type: ignore[no-any-return]

    def result(self, position: int) -> HasTables:
        """A step that failed raises the same problems for everything that needs it."""
        if position not in self._outcomes:
            try:
                self._outcomes[position] = self._compute(position)
            except ReportError as error:
                self._outcomes[position] = error
        if isinstance(outcome := self._outcomes[position], ReportError):
            raise outcome
        return outcome

    def source(self, position: int, needs_variables: bool = False) -> HasTables:
        """The result of a step, for another step or a block to work on."""
        from reportgen.dataset import Dataset

        if isinstance(result := self.result(position), Dataset):
            if not len(result.individuals):
                name = self.plan.steps[position].name
                raise ReportError(
                    f"'{name}' has no row for this report. Leave this level out of --each."
                )
            if needs_variables:
                result.require_variables()
        return result

    def _compute(self, position: int) -> HasTables:
        item = self.plan.steps[position].item
        with item.blamed():
            self.session.on_work()
            result, remarks = self._shared(position) or self.perform(position)
        self.remarks[item] = remarks
        self.cache.keep(self.cache.key(position + 1, "remarks"), remarks)
        return result

    def _shared(self, position: int) -> tuple[HasTables, Remarks] | None:
        with suppress(Unstorable, ReportError):
            if self.session.shared:
                return self.session.shared.get(self.cache.step_key(position))
        return None

    def perform(self, position: int) -> tuple[HasTables, Remarks]:
        step = self.plan.steps[position]
        taken, model = step.item.source, step.item.model
        source = None if taken is None else self.source(taken, model.needs_variables)
        declared = self.declare(step.item)
        context = ItemContext(self, step.item, (step.item.source, declared))
        self.cache.require_unchanged()
        with progress.stage(f"Step {position + 1} of {len(self.plan.steps)}, {step.name}"):
            return declared.run(source, context), context.remarks

    def complete(self) -> None:
        """Learn that every step works, and what it says: from the cache, or by running it."""
        problems = Problems()
        for position, step in enumerate(self.plan.steps):
            if step.item in self.remarks:
                continue
            if (remarks := self.cache.recall(self.cache.key(position + 1, "remarks"))) is MISS:
                with problems.gather():
                    self.result(position)
            else:
                self.remarks[step.item] = remarks
        problems.raise_any()

    def table(self, name: str, visible: int | None = None) -> Table:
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
            views = {each: partial(view, f"{name}.{each}") for each in results}
            return Names(name, "result", views)

        def compute(expression: Expression) -> tuple[Any, list[str]]:
            compared: list[str] = []
            return expression.value(scope, compared), compared

        def evaluate(expression: Expression, compared: list[str] | None = None) -> Any:
            names = {name for name, _ in expression.references()}
            if names <= {"params"}:
                return expression.value(scope, compared)
            params = self.plan.params.plain() if "params" in names else None
            key = self.cache.key(visible, "expression", expression.source, params)
            value, made = self.cache.memoized(key, partial(compute, expression))
            if compared is not None:
                compared += made
            return value

        return evaluate

    def compose(self, blocks: tuple[Item[AnyBlock], ...]) -> tuple[Node, ...]:
        problems = Problems()
        nodes: list[Node] = []
        for item in blocks:
            with problems.gather(), item.blamed():
                shown, self.remarks[item] = self._show(item, self.recalls_blocks)
                nodes += [replace(node, where=node.where or item.where) for node in shown]
        problems.raise_any()
        return tuple(nodes)

    def _show(self, item: Item[AnyBlock], may_recall: bool) -> tuple[Iterable[Node], Remarks]:
        """A block that holds blocks has no key, and those inside it have their own."""
        declared = self.declare(item)
        subject, places = (item.source, declared), list(within(declared, Location))
        key = self.cache.key(item.visible, "block", subject, self.display_names)
        kept = self.cache.recall(key, places, call=self._recaller(item)) if may_recall else MISS
        if kept is not MISS:
            return kept  # type: ignore[no-any-return]
        context = ItemContext(self, item, subject)
        nodes = declared.show(context.source(), context)
        shown = context.named((nodes,) if isinstance(nodes, Node) else nodes), context.remarks
        if context.used_results:
            self.cache.keep(key, shown, places)
        return shown

    @property
    def display_names(self) -> Mapping[str, DisplayName]:
        return self.declare(self.plan.settings).columns

    def _recaller(self, item: Item[AnyBlock]) -> Callable[[str], RecalledCall]:
        """Makes a stand-in for each figure's drawing in turn, as the cache gives a block back."""
        places = count()

        @cache
        def drawings() -> list[partial[None]]:
            with item.blamed():
                nodes = walk(self._show(item, may_recall=False)[0])
            return [node.draw for node in nodes if isinstance(node, Figure)]

        def stand_in(digest: str) -> RecalledCall:
            place = next(places)
            return RecalledCall.of(digest, lambda: drawings()[place])

        return stand_in

    def notices(self, of_blocks: bool = False, of_branches: bool = True) -> list[Notice]:
        """The notes and warnings of the steps that have run, in the order of the spec.

        Without `of_branches`, a step that the main line does not build on gives only warnings.
        """
        aside = set() if of_branches else branches.off_the_main_line(self.plan)
        items: list[Item[Kind]] = [step.item for step in self.plan.steps]
        items += [item for item in self.remarks if of_blocks and issubclass(item.model, Block)]
        # Several steps may have the same thing to say, which the reader needs only once.
        found: dict[str, Notice] = {}
        for item in items:
            for message, warning in self.remarks.get(item, Remarks()).notices:
                if warning or item not in aside:
                    found.setdefault(message, Notice(message, warning, item.where))
        return list(found.values())


@dataclass
class ItemContext:
    """What one step or block may ask of its run. `kinds.Context` documents each method.

    `subject` is all that decides what the item computes, besides the steps before it.
    """

    run: Run
    item: Item[Kind]
    subject: object
    remarks: Remarks = field(default_factory=Remarks)
    used_results: bool = False
    _results: list[HasTables] = field(default_factory=list)
    _headings: dict[str, str] = field(default_factory=dict)
    _composed: list[Node] = field(default_factory=list)
    _remembered: set[str] = field(default_factory=set)
    _remembering: bool = False

    @property
    def supplied(self) -> object:
        return self.run.plan.supplied if self.item.visible == 0 else None

    def source(self) -> Any:
        """The item's input."""
        return self._at(self.item.source, self.item.model.needs_variables)

    def _at(self, position: int | None, needs_variables: bool = False) -> Any:
        if position is None:
            return None
        self.used_results = True
        self._results.append(self.run.source(position, needs_variables))
        return self._results[-1]

    def result(self, name: str) -> Any:
        return self._at(self.run.plan.step(name, self.item.visible))

    def latest(self, gives: str, name: str | None = None) -> Any:
        if name:
            return self.result(name)
        return self._at(branches.latest(self.run.plan, self.item.parent, gives, self.item.visible))

    def holder(self, column: str, data: Dataset, step: str | None = None) -> Dataset:
        self.used_results = True
        run, visible = self.run, self.item.visible
        start = run.plan.step(step, visible) if step else self.item.parent
        return branches.holder(run.plan, start, visible, column, data, run.declare, run.result)

    def table(self, name: str) -> Table:
        from reportgen.results.captions import captioned

        self.used_results, run = True, self.run
        position, own_name = run.plan.table(name, self.item.visible)
        self._results.append(run.result(position))
        kind = run.plan.steps[position].written.model.kind
        table = captioned(run.table(name, self.item.visible), kind, own_name)
        self._headings |= table.headings
        return table

    def named(self, nodes: Iterable[Node]) -> tuple[Node, ...]:
        """A block's nodes, with the words that readers should see for the names of columns."""
        names = DisplayNames(self.run.display_names, self._headings).over(self._results)
        finished = set(map(id, self._composed))
        return tuple(names.applied(node, finished) for node in nodes)

    def notices(self) -> list[Notice]:
        self.run.complete()
        return self.run.notices()

    def descriptions(self) -> list[tuple[str | None, str]]:
        self.run.complete()
        return [
            (step.name if step.branch else None, sentence)
            for step in self.run.plan.steps
            for sentence in self.run.remarks[step.item].sentences
        ]

    def compose(self, blocks: Blocks) -> tuple[Node, ...]:
        self._composed += (nodes := self.run.compose(blocks))
        return nodes

    def remember(self, function: Callable[..., T], *arguments: object) -> T:
        call = call_signature(function, arguments)
        # A call inside another is skipped whenever that one is recalled, so it claims no key.
        if self._remembering or call in self._remembered:
            return function(*arguments)
        self._remembered.add(call)

        def compute() -> tuple[T, Remarks]:
            outer, self.remarks, self._remembering = self.remarks, Remarks(), True
            try:
                return function(*arguments), self.remarks
            finally:
                self.remarks, self._remembering = outer, False

        key = self.run.cache.key(self.item.visible, "numbers", self.subject, call)
        value, said = self.run.cache.numbers(key, compute, arguments)
        self.remarks.notices.extend(said.notices)
        self.remarks.sentences.extend(said.sentences)
        return value

    def note(self, message: str) -> None:
        self.remarks.notices.append((str(message), False))

    def warn(self, message: str) -> None:
        self.remarks.notices.append((str(message), True))

    def describe(self, sentence: str) -> None:
        self.remarks.sentences.append(str(sentence))
