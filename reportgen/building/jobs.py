"""What a build is asked for, and what comes of it."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reportgen.errors import Notice, Problem, ReportError, unknown
from reportgen.readers.files.patterns import stem_of

if TYPE_CHECKING:
    from reportgen.document import Check


def chosen(what: str, given: str | Sequence[str], choices: Sequence[str]) -> tuple[Any, ...]:
    names = given.replace(" ", "").split(",") if isinstance(given, str) else given
    for name in names:
        if name not in choices:
            raise ReportError(unknown(what, name, choices))
    return tuple(dict.fromkeys(names))


@dataclass(frozen=True)
class BuildOptions:
    """What holds for every report of a command."""

    output: Path
    formats: tuple[Any, ...]
    exports: tuple[str, ...]
    edition: str | None
    cache: bool
    plugins: tuple[Path, ...]
    force: bool

    def __post_init__(self) -> None:
        chosen("edition", [] if self.edition is None else [self.edition], ("student", "solutions"))
        found = next(filter(os.path.exists, (self.output, *self.output.parents)), None)
        if found and not found.is_dir():
            raise ReportError(f"cannot write to {self.output}: {found} is a file. Choose a folder.")


@dataclass(frozen=True, eq=False)
class Job:
    """One report. `variant` is (name, value) of the parameter or annotation that sets it apart.

    For an annotation, `levels` are all that it has. `read` has options that override `data`'s.
    """

    spec: Any
    data: object = None
    params: Mapping[str, Any] = field(default_factory=dict)
    read: Mapping[str, Any] = field(default_factory=dict)
    variant: tuple[str, Any] | None = None
    levels: tuple[str, ...] | None = None
    suffix: str = ""

    @property
    def path(self) -> Path | None:
        return self.spec if isinstance(self.spec, Path) else None

    @property
    def name(self) -> str:
        """What its files are called, without their endings."""
        stem = self.path and stem_of(self.path)
        return f"{stem or 'report'}{self.suffix}"


@dataclass(frozen=True)
class Outcome:
    """What one build wrote and found. With `problems`, it wrote nothing.

    `inputs` are the files and folders that it read, and `findings` its main numbers in words.
    """

    name: str
    title: str = ""
    files: list[Path] = field(default_factory=list)
    inputs: list[Path] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def failed_checks(self) -> list[Check]:
        return [check for check in self.checks if not check.passed]

    @property
    def warnings(self) -> list[Notice]:
        return [notice for notice in self.notices if notice.warning]

    @property
    def passed(self) -> bool:
        return not self.problems and not self.failed_checks

    def fails(self, strict: bool) -> bool:
        """Whether the build counts as failed. With `strict`, a warning is enough."""
        return not self.passed or (strict and bool(self.warnings))


class BuildError(ReportError):
    """A build that wrote nothing. `inputs` are the files that it is known to depend on."""

    inputs: Sequence[Path] = ()
