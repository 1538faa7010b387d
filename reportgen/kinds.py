"""What a step and a block are. Each kind is one subclass, in `steps` or `blocks`.

A declaration's docstring, its fields and the docstrings under them are its documentation.
Declarations load without numpy, so their methods import what they compute with.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, Literal, Protocol, TypeVar

from pydantic import AfterValidator

from reportgen.options import Options

if TYPE_CHECKING:
    from reportgen.dataset import Dataset
    from reportgen.document import Node, Shown
    from reportgen.errors import Notice
    from reportgen.table import HasTables, Table

T = TypeVar("T")
Source = TypeVar("Source")

DATASET_RESULTS = {
    "table": "The annotations and the variables, side by side.",
    "values": "The variables.",
    "annotations": "The annotations.",
    "summary": "For each variable: `mean`, `sd`, `min`, `max` and `missing`.",
    "quartiles": "For each variable: its `count` of values, `min`, `q1`, `median`, `q3` and `max`.",
    "levels": "For each category, in rows such as `sex=male`: its `count` and `percent` of rows.",
    "variables": "The annotations of the variables, such as genes' symbols.",
    "types": "For each column: its `role`, `type` and `first_values`.",
}


class Blocks(tuple[Any, ...]):
    """The type of an option that holds blocks. A plain string stands for one `text` block."""


class Context(Protocol):
    """What a step or a block may ask of the run that it is part of."""

    @property
    def supplied(self) -> object:
        """The object passed as `data` from Python, for the `data` step; otherwise None."""

    def result(self, name: str) -> Any:
        """The result of the earlier step `name`. Raises `ReportError` if there is none."""

    def latest(self, gives: str, name: str | None = None) -> Any:
        """The latest result of the type `gives`, such as `"projection"`, or None if there is none.

        It comes from the input's branch, or else from the main line. With a `name`, it is the
        result of that step instead.
        """

    def holder(self, column: str, data: Dataset, step: str | None = None) -> Dataset:
        """The dataset that has `column`: `data`, or that of a later step which added it.

        That step is on the branch of the input, or of `step`, or else on the main line. If no
        dataset has the column, this gives `data`.
        """

    def table(self, name: str) -> Table:
        """The table that `name` stands for, such as `pca.loadings`."""

    def notices(self) -> Sequence[Notice]:
        """Every step's notes and warnings."""

    def descriptions(self) -> Sequence[tuple[str | None, str]]:
        """What every step said that it did, in order, as (its `name` or None, sentence)."""

    def compose(self, blocks: Blocks) -> tuple[Node, ...]:
        """The nodes of the `blocks` that an option of this block holds."""

    def remember(self, function: Callable[..., T], *arguments: object) -> T:
        """`function(*arguments)`, or what it gave in a build with the same inputs and options.

        Arrays, plain values and dataclasses of those can be kept. Calls are told apart by the
        function's name and by their arguments that are numbers, texts or arrays. Of calls that are
        alike in those, only the first is kept.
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
    because: ClassVar[str] = ""
    """Why another analysis will not do, for one that needs a certain kind."""
    needs_variables: ClassVar[bool] = True
    """Whether a dataset that it takes must have a column of numbers."""
    example: ClassVar[str]
    """An entry of `steps` or `report`, in YAML, that works on the penguins."""

    of: str | None = None
    """The step whose result is the input. By default, the latest unnamed one that fits."""

    def __class_getitem__(cls, source: object) -> Any:
        """The type in `Step[Dataset]` is for type checkers. pydantic would make a class for it."""
        return cls


def _step_name(value: str) -> str:
    if not value.isidentifier():
        raise ValueError(f"must be letters, digits and underscores, not '{value}'")
    return value


class Step(Kind, Generic[Source]):
    """Computes a result from a `Source`, the result of an earlier step."""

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
    def run(self, source: Source, context: Context) -> HasTables:
        """Give a dataset, or another result with a method `tables` that offers `results`.

        `source` is the input that `needs` asks for, and must not be changed. Raise `ReportError`
        for whatever the user can correct.
        """


class Annotating(Step[Source]):
    """A step that only adds an annotation. Named by `of`, it can stand for its own input."""

    @property
    @abstractmethod
    def annotation(self) -> str:
        """The name of what it adds."""


class Block(Kind, Generic[Source]):
    """Shows a `Source`, the result of a step, as part of the report."""

    echo: bool | Literal["beside"] | None = None
    """Show the block's own YAML above it, or `beside` it. By default, as the spec's `echo` says."""

    @abstractmethod
    def show(self, source: Source, context: Context) -> Shown:
        """Give the node, or the nodes, to put in the report. `source` is what `needs` asks for."""


AnyStep = Step[Any]
AnyBlock = Block[Any]
