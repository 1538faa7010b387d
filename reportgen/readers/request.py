"""What a reader is asked for, and its account of what it did."""

import operator
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from reportgen.errors import Problem, Problems, ReportError, listing, unknown
from reportgen.text import legible

_LEADING_FACTS = ("File", "Format", "Size")


@dataclass(frozen=True)
class ReadOptions:
    """The options of the `read` step, where they are documented. None means: detect it."""

    member: str | None = None
    columns: tuple[str, ...] | None = None
    index: str | None = None
    variables: tuple[str, ...] | None = None
    annotations: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    subject: str | None = None
    time: str | None = None
    independent: bool | None = None
    na: Sequence[str | Mapping[str, Sequence[str]]] | None = None
    below_limit: str | None = None
    transpose: bool = False
    metadata: Path | None = None
    sheet: str | None = None
    hidden: str | None = None
    layer: str | None = None
    modality: str | None = None
    genome: str | None = None
    feature_type: str | None = None
    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    thousands: str | None = None
    encoding: str | None = None
    split_by: str | None = None
    """Not an option: the column for each of whose levels there will be a report."""

    def split_column(self, names: Iterable[str]) -> str | None:
        return column_for(self.split_by, names) if self.split_by else None

    def annotating(self, names: Container[str]) -> "ReadOptions":
        """With `subject` and `time` among the annotations, if they are among these columns."""
        more = [name for name in (self.subject, self.time) if name and name in names]
        return replace(self, annotations=(*self.annotations, *more))

    def allow(self, source: str, *fitting: str) -> None:
        """Refuse options that choose what the source does not have, rather than ignore them."""
        problems = Problems()
        for name in ("columns", "sheet", "hidden", "layer", "modality", "genome", "feature_type"):
            if name not in fitting and getattr(self, name) is not None:
                problems.add(f"`{name}` does not apply to {source}. Remove it.", option=name)
        problems.raise_any()


def column_for(wanted: str, names: Iterable[str]) -> str | None:
    """The column of this name or, since files differ in their capitals, of one much like it."""
    alike = [name for name in names if name.casefold() == wanted.casefold()]
    return wanted if wanted in alike else next(iter(alike), None)


@dataclass(frozen=True)
class Undeclared(Problem):
    """Cells whose meaning a spec must declare.

    Where the file itself settles it, `settings` has the options that say so, which the automatic
    report adopts, and `reason` is a sentence for that report.
    """

    settings: Mapping[str, object] = field(default_factory=dict, compare=False)
    reason: str = ""


def ignore(message: str) -> None:
    """Stands for a caller who wants no notes."""


@dataclass
class Account:
    """Gathers the facts of one reading. `name` is the source, as messages call it.

    `note`, `describe` and `remember` are those of a step's context.
    """

    name: str
    note: Callable[[str], None] = ignore
    describe: Callable[[str], None] = ignore
    remember: Callable[[Callable[[], Any]], Any] = operator.call
    facts: dict[str, str] = field(default_factory=dict)

    def state(self, subject: str, statement: str) -> None:
        self.facts[subject] = legible(statement)

    def announce(self, subject: str, sentence: str) -> None:
        """A fact that the reader of any report must know."""
        sentence = legible(sentence)
        self.facts[subject] = f"{self.facts.get(subject, '')} {sentence}".lstrip()
        self.note(sentence)

    def leave_out(self, what: str) -> None:
        self.announce("Skipped", f"Left out of {self.name}, {what}.")

    def in_order(self) -> tuple[tuple[str, str], ...]:
        leading = {name: self.facts[name] for name in _LEADING_FACTS if name in self.facts}
        return tuple((leading | self.facts).items())


def choose_layer(has_x: bool, layers: list[str], options: ReadOptions, account: Account) -> str:
    """`X`, `raw` or the name of a layer."""
    choices = [*["X"] * has_x, *layers]
    if (wanted := options.layer or "X") in choices:
        others = [name for name in choices if name != wanted]
        account.state("Layer", f"{wanted}, not {listing(others)}" if others else wanted)
        return wanted
    if options.layer:
        raise ReportError(f"in {account.name}, {unknown('layer', wanted, choices)}", option="layer")
    remedy = f"Set `layer` to one of {listing(layers)}." if layers else "Save it again with one."
    raise ReportError(f"{account.name} has no matrix X. {remedy}")
