"""What a step and a block are. Each kind is one subclass, in `steps` or `blocks`.

A declaration's docstring, its fields and the docstrings under them are its documentation.
Declarations load without numpy, so their methods import what they compute with.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Protocol, TypeVar

from pydantic import AfterValidator

from reportgen.options import Options

if TYPE_CHECKING:
    from reportgen.dataset import Dataset
    from reportgen.document import Node
    from reportgen.errors import Notice
    from reportgen.table import Table

T = TypeVar("T")

DATASET_RESULTS = {
    "table": "The annotations and the variables, side by side.",
    "values": "The variables.",
    "annotations": "The annotations.",
    "summary": "For each variable: `mean`, `sd`, `min`, `max` and `missing`.",
    "types": "For each column: its `role`, `type` and `first_values`.",
}


class Result(Protocol):
    def tables(self) -> Mapping[str, Callable[[], Table]]:
        """How to make each table that the step declares."""


class Blocks(tuple[Any, ...]):
    """The type of an option that holds blocks. A plain string stands for one `text` block."""


class Context(Protocol):
    """What a step or a block may ask of the run that it is part of."""

    @property
    def supplied(self) -> object:
        """The object passed as `data` from Python, for the `data` step; otherwise None."""

    @property
    def split_by(self) -> str | None:
        """The annotation that `--each` gives a report for each level of; otherwise None."""

    def result(self, name: str) -> Any:
        """The result of the step that an option names."""

    def latest(self, gives: str) -> Any:
        """The main line's latest result of a type, or the branch's if the input lies on one."""

    def holder(self, column: str, data: Dataset, step: str | None = None) -> Dataset:
        """`data`, or the dataset of a later step that added this column to its rows.

        That step is on the branch of the input, or of `step`, or else on the main line.
        """

    def table(self, name: str) -> Table:
        """The table `step.table`."""

    def notices(self) -> Sequence[Notice]:
        """Every step's notes and warnings."""

    def descriptions(self) -> Sequence[tuple[str | None, str]]:
        """What every step said that it did, in order, as (its `name` or None, sentence)."""

    def compose(self, blocks: Blocks) -> tuple[Node, ...]: ...

    def remember(self, function: Callable[..., T], *arguments: object) -> T:
        """`function(*arguments)`, or what it gave in a build with the same inputs and options.

        Kept are arrays, plain values and dataclasses of those, which may hold the arguments.
        """

    def note(self, message: str) -> None:
        """Tell the reader, in a sentence, of something that was decided or left out."""

    def warn(self, message: str) -> None:
        """Tell the reader and the author, in a sentence, of something that may mislead."""

    def describe(self, sentence: str) -> None:
        """Say what the step did, in plain text and the past tense, for the `methods` block."""


class Kind(Options):
    kind: ClassVar[str]
    """Its name in a spec."""
    main: ClassVar[str | None] = None
    """The option that `- kind: value` sets."""
    needs: ClassVar[str | None] = None
    """The type of result that it takes as input."""
    example: ClassVar[str]
    """An entry of `steps` or `report`, in YAML, that works on the penguins."""

    of: str | None = None
    """The step whose result is the input. By default, the latest unnamed one that fits."""


def _step_name(value: str) -> str:
    if not value.isidentifier():
        raise ValueError(f"must be letters, digits and underscores, not '{value}'")
    return value


class Step(Kind):
    needs: ClassVar[str | None] = "dataset"
    gives: ClassVar[tuple[str, ...]] = ("dataset",)
    """The types that its result can serve as."""
    results: ClassVar[Mapping[str, str]] = DATASET_RESULTS
    """Its tables and what they hold. The first is the one that the step's name alone stands for."""
    repeatable: ClassVar[bool] = True
    """Whether the main line may have more than one."""

    name: Annotated[str, AfterValidator(_step_name)] | None = None
    """Makes the step a branch, which is reached only by this name."""

    @abstractmethod
    def run(self, source: Any, context: Context) -> Result: ...


class Annotating(Step):
    """A step that only adds an annotation. Named by `of`, it can stand for its own input."""

    @property
    @abstractmethod
    def annotation(self) -> str:
        """The name of what it adds."""


class Block(Kind):
    echo: bool | Literal["beside"] | None = None
    """Show the block's own YAML above it, or `beside` it. By default, as the spec's `echo` says."""

    @abstractmethod
    def show(self, source: Any, context: Context) -> Sequence[Node]: ...
