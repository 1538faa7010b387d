"""Problems that the user can fix, and notices that the reader should see."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from os.path import isfile
from pathlib import Path
from typing import Self


@dataclass(frozen=True, order=True)
class Location:
    """A file, and a line in it that counts from 1, or 0 where there is none."""

    file: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    def down(self, lines: int) -> "Location":
        return replace(self, line=self.line + lines) if self.line else self


@dataclass(frozen=True)
class Problem:
    """What is wrong and what to do. The engine turns `option` into that option's line."""

    message: str
    where: Location | None = None
    option: str | None = None

    def __str__(self) -> str:
        return f"{self.where}: {self.message}" if self.where else self.message


@dataclass(frozen=True)
class Notice:
    """Something that a step decided (a note) or that may mislead (a warning)."""

    message: str
    warning: bool
    where: Location | None = None


class ReportError(Exception):
    """A bad spec, bad data or bad usage. `problems` has each one that was found.

    `message` says what is wrong and what to do. It is shown at `where`, or at the line of `option`.
    """

    def __init__(
        self, message: str, where: Location | None = None, option: str | None = None
    ) -> None:
        super().__init__(message)
        self.problems: tuple[Problem, ...] = (Problem(message, where, option),)

    @classmethod
    def of(cls, problems: Iterable[Problem]) -> Self:
        error = cls("")
        # Once a problem has its line, the option through which it came no longer matters.
        distinct = {(p.message, p.where or p.option): p for p in problems}
        error.problems = tuple(distinct.values())
        return error

    def blamed_files(self) -> list[Path]:
        """The files that its problems point to, and that exist."""
        named = (problem.where.file for problem in self.problems if problem.where)
        return list(map(Path, filter(isfile, named)))

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class Problems:
    """Gathers problems, so that the user gets all of them at once."""

    def __init__(self) -> None:
        self.found: list[Problem] = []

    def add(self, message: str, where: Location | None = None, option: str | None = None) -> None:
        self.found.append(Problem(message, where, option))

    @contextmanager
    def gather(self) -> Iterator[None]:
        try:
            yield
        except ReportError as error:
            self.found.extend(error.problems)

    def raise_any(self) -> None:
        if self.found:
            raise ReportError.of(sorted(self.found, key=lambda found: found.where or Location("")))


@contextmanager
def located(where: Location | None = None, option: str | None = None) -> Iterator[None]:
    """Give a place or an option to the problems raised inside that have none."""
    try:
        yield
    except ReportError as error:
        raise ReportError.of(
            replace(problem, where=problem.where or where, option=problem.option or option)
            for problem in error.problems
        ) from None


@contextmanager
def file_problems() -> Iterator[None]:
    """Even to ask whether a file exists can fail: in a closed folder, or for too long a name."""
    try:
        yield
    except OSError as error:
        if error.filename is None:
            raise
        message = f"cannot reach {error.filename}: {error.strerror}. Check the path."
        raise ReportError(message) from None


def listing(names: Iterable[object], most: int = 8) -> str:
    """`a, b and c`, or `a, b and 5 more`, for the terminal. Reports use `messages.listed`."""
    every = list(names)
    texts = [str(name) for name in every[:most]]
    if len(every) > most:
        texts.append(f"{len(every) - most:,} more")
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def unknown(what: str, name: str, choices: Iterable[str]) -> str:
    """A message for a name that does not exist, with the nearest one that does."""
    from difflib import get_close_matches

    folded = {choice.casefold(): choice for choice in islice(choices, 50_000)}
    if nearest := get_close_matches(name.casefold(), folded, n=1):
        return f"there is no {what} '{name}'. Did you mean '{folded[nearest[0]]}'?"
    if folded:
        return f"there is no {what} '{name}'. Choose from {listing(folded.values(), 16)}."
    return f"there is no {what} '{name}', nor any other."
