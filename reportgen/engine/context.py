"""What one step or block may ask of its run. `kinds.Context` documents each method."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from reportgen.document import Node
from reportgen.engine import branches
from reportgen.engine.session import Remarks
from reportgen.errors import Notice
from reportgen.kinds import Blocks, Kind
from reportgen.spec.plan import Item

if TYPE_CHECKING:
    from reportgen.dataset import Dataset
    from reportgen.engine.run import Run
    from reportgen.table import Table

T = TypeVar("T")


@dataclass
class ItemContext:
    """`subject` is what, besides the steps before it, decides all that the item computes."""

    run: "Run"
    item: Item[Kind]
    subject: object
    remarks: Remarks = field(default_factory=Remarks)
    used_results: bool = False
    _remembered: int = 0
    _remembering: bool = False

    @property
    def supplied(self) -> object:
        return self.run.plan.supplied if self.item.visible == 0 else None

    @property
    def split_by(self) -> str | None:
        return self.run.plan.split_by

    def at(self, position: int | None) -> Any:
        self.used_results |= position is not None
        return None if position is None else self.run.source(position)

    def result(self, name: str) -> Any:
        return self.at(self.run.plan.step(name, self.item.visible))

    def latest(self, gives: str) -> Any:
        return self.at(branches.latest(self.run.plan, self.item.parent, gives, self.item.visible))

    def holder(self, column: str, data: "Dataset", step: str | None = None) -> "Dataset":
        self.used_results = True
        start = self.run.plan.step(step, self.item.visible) if step else self.item.parent
        return branches.holder(self.run, start, self.item.visible, column, data)

    def table(self, name: str) -> "Table":
        self.used_results = True
        return self.run.table(name, self.item.visible)

    def notices(self) -> list[Notice]:
        self.run.settle()
        return self.run.notices()

    def descriptions(self) -> list[tuple[str | None, str]]:
        self.run.settle()
        return [
            (step.name if step.branch else None, sentence)
            for step in self.run.plan.steps
            for sentence in self.run.remarks[step.item].sentences
        ]

    def compose(self, blocks: Blocks) -> tuple[Node, ...]:
        return self.run.compose(blocks)

    def remember(self, function: Callable[..., T], *arguments: object) -> T:
        # Calls are told apart by their order, which a hit on an outer one must not change.
        if self._remembering:
            return function(*arguments)
        self._remembered += 1
        memory = self.run.memory
        key = memory.key(self.item.visible, "numbers", self.subject, self._remembered)

        def compute() -> tuple[T, Remarks]:
            outer, self.remarks, self._remembering = self.remarks, Remarks(), True
            try:
                return function(*arguments), self.remarks
            finally:
                self.remarks, self._remembering = outer, False

        value, said = memory.numbers(key, compute, arguments)
        self.remarks.notices.extend(said.notices)
        self.remarks.sentences.extend(said.sentences)
        return value

    def note(self, message: str) -> None:
        self.remarks.notices.append((str(message), False))

    def warn(self, message: str) -> None:
        self.remarks.notices.append((str(message), True))

    def describe(self, sentence: str) -> None:
        self.remarks.sentences.append(str(sentence))
