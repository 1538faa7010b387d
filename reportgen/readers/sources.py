"""Reads what `path` stands for: one file, several, or an object from Python."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from reportgen._support.messages import clauses, listed, say, sentences
from reportgen.dataset import Dataset
from reportgen.errors import ReportError, listing
from reportgen.readers.cells.frame import Frame
from reportgen.readers.cells.labels import natural_order
from reportgen.readers.files import patterns
from reportgen.readers.files.opening import size_of
from reportgen.readers.formats import locate, read_file
from reportgen.readers.log import ReadLog
from reportgen.readers.options import ReadOptions

_MOST_NOTES = 5
_MOST_STATEMENTS = 3


def read_source(source: object, options: ReadOptions, log: ReadLog) -> Frame | Dataset:
    if not isinstance(source, str | Path):
        from reportgen.readers.objects import read_object

        return read_object(source, options, log)
    given = Path(source)
    path, found = locate(given, options.member)
    log.name = log.name if log.is_one_of_several else path.name or path.resolve().name
    size, archive = path.is_file() and size_of(path), path.name != given.name and given.name
    log.state("file", say("read-file", name=log.name, size=size, archive=archive))
    return read_file(path, found, options, log)


def several_files(source: object) -> dict[str, Path]:
    """The files of a pattern or a list, by their paths from the folder that holds them all.

    Any other source has none.
    """
    given = Path(source) if isinstance(source, str) else source
    if isinstance(given, Path) and patterns.is_pattern(given):
        given = (given,)
    if not (isinstance(given, tuple) and all(isinstance(path, Path) for path in given)):
        return {}
    whole = {os.path.abspath(path): path for each in given for path in _files(each)}  # noqa: PTH100
    home = os.path.commonpath([Path(name).parent for name in whole]) if whole else ""
    return {Path(name).relative_to(home).as_posix(): path for name, path in whole.items()}


def _files(path: Path) -> list[Path]:
    if not patterns.is_pattern(path):
        return [path]
    if found := patterns.matches(path):
        return sorted(found, key=lambda file: [*map(natural_order, file.parts)])
    folder = patterns.fixed_folder(path)
    inside = listing(sorted(each.name for each in folder.glob("[!.]*"))) or "nothing"
    message = f"no file matches {path}. Check the pattern: {folder.resolve().name} holds {inside}."
    raise ReportError(message, option="path")


def logs_of(files: Sequence[str], log: ReadLog) -> Iterator[ReadLog]:
    """A log for each file in turn. After the last, `log` gets what they say, without repeats."""
    notes: list[str] = []
    facts: dict[str, dict[str, None]] = {}
    for file in files:
        yield (own := ReadLog(file, notes.append, log.describe, is_one_of_several=True))
        for subject, statement in own.facts.items():
            facts.setdefault(subject, {})[statement] = None
    log.name = say("several-files", first=files[0], others=len(files) - 1)
    for subject, statements in facts.items():
        shown = list(statements)[:_MOST_STATEMENTS]
        log.state(subject, sentences(*shown) if shown[0].endswith(".") else clauses(shown))
    log.state("file", say("read-files", count=len(files), names=listed(files, 5)))
    notes = list(dict.fromkeys(notes))
    for note in notes[:_MOST_NOTES]:
        log.note(note)
    if len(notes) > _MOST_NOTES:
        log.announce("skipped", say("read-more-notes", count=len(notes) - _MOST_NOTES))
