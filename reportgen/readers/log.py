"""What a reader found and decided, for the report to tell."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from reportgen._support.messages import listed, say, sentences
from reportgen.errors import Problem, ReportError, listing, unknown
from reportgen.readers.options import ReadOptions

_LEADING_FACTS = ("file", "format", "size")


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
class ReadLog:
    """Gathers the facts of one reading. `name` is the source, as messages call it.

    `note`, `describe` and `remember` are those of a step's context.
    """

    name: str
    note: Callable[[str], None] = ignore
    describe: Callable[[str], None] = ignore
    remember: Callable[[Callable[[], Any]], Any] = operator.call
    facts: dict[str, str] = field(default_factory=dict)
    is_one_of_several: bool = False

    def state(self, subject: str, statement: str) -> None:
        """Record a fact. `subject` is one of those of the message `fact`."""
        self.facts[subject] = statement

    def add(self, subject: str, sentence: str) -> None:
        """Record a fact after any others on its subject."""
        if sentence not in self.facts.get(subject, ""):
            self.facts[subject] = sentences(self.facts.get(subject), sentence)

    def announce(self, subject: str, sentence: str) -> None:
        """Record a fact that the reader of any report must know."""
        self.add(subject, sentence)
        self.note(sentence)

    def leave_out(self, key: str, /, **arguments: object) -> None:
        """Announce what was skipped, by a message that also takes the `source`."""
        self.announce("skipped", say(key, source=self.name, **arguments))

    def in_order(self) -> tuple[tuple[str, str], ...]:
        leading = {name: self.facts[name] for name in _LEADING_FACTS if name in self.facts}
        return tuple(
            (say("fact", subject=name), fact) for name, fact in (leading | self.facts).items()
        )


def choose_layer(has_x: bool, layers: list[str], options: ReadOptions, log: ReadLog) -> str:
    """`X`, `raw` or the name of a layer."""
    choices = [*["X"] * has_x, *layers]
    if (wanted := options.layer or "X") in choices:
        others = [name for name in choices if name != wanted]
        log.state("layer", say("read-layer", layer=wanted, others=listed(others)))
        return wanted
    if options.layer:
        raise ReportError(f"in {log.name}, {unknown('layer', wanted, choices)}", option="layer")
    remedy = f"Set `layer` to one of {listing(layers)}." if layers else "Save it again with one."
    raise ReportError(f"{log.name} has no matrix X. {remedy}")
