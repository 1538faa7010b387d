"""Tells rows of data from the blank rows, comments and footnotes among and below them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from reportgen._support.messages import listed, say
from reportgen.readers.cells.numbers import is_number
from reportgen.readers.log import ReadLog
from reportgen.readers.text.layout import Row
from reportgen.readers.text.records import split

_MARK = r"\*+ |(?i:sources?|notes?) ?:"


class UntidyError(Exception):
    """The text has rows that need a closer look than Arrow gives them."""


@dataclass
class SkippedLines:
    """What has been set aside. A footnote is one only while no data follow it."""

    answers: frozenset[str] = frozenset()
    blanks: int = 0
    comments: list[Row] = field(default_factory=list)
    footnotes: list[Row] = field(default_factory=list)

    def data_among(self, rows: Iterable[Row], width: int, previous: int = 0) -> Iterator[Row]:
        """`previous` is the line above the first of the rows."""
        for row in rows:
            if not row.filled:
                self.blanks += len(row.cells) > 1
                continue
            if row.is_comment(width):
                self.comments.append(row)
            elif _is_marked(row, width) or (
                width > 1
                and row.filled == 1
                and (self.footnotes or _is_footnote(row, previous))
                and not (len(row.cells) == width and "".join(row.cells) in self.answers)
            ):
                self.footnotes.append(row)
            else:
                yield from (*self.footnotes, row)
                self.footnotes.clear()
            previous = row.line

    def sift(self, text: bytes, separator: str, width: int) -> bytes:
        """The text without its remarks. Only lines that could be one are looked at in Python."""
        text = b"\n" + text

        def without(run: re.Match[bytes]) -> bytes:
            try:
                lines = run[0].decode().split("\n")[1:]
            except UnicodeDecodeError:
                raise UntidyError from None
            if any(line.count('"') % 2 for line in lines):
                raise UntidyError
            has_data = any(self.data_among(split(lines, separator), width))
            if has_data or (self.footnotes and run.end() < len(text)):
                raise UntidyError
            return b""

        gap = re.escape(separator).encode()
        lone = rb'[ %b]*+(?:"[^"\r\n]*+"|[^%b\r\n]*+)[ %b]*+' % (gap, gap, gap)
        line = rb"\n(?:(?:#|//|%b)[^\r\n]*+|%b)\r?(?![^\n])" % (_MARK.encode(), lone)
        return re.sub(rb"%b(?:%b)*+" % (line, line), without, text)[1:]

    def extend(self, later: "SkippedLines") -> None:
        if self.footnotes:
            raise UntidyError
        self.blanks += later.blanks
        self.comments += later.comments
        self.footnotes = later.footnotes

    def state(self, log: ReadLog) -> None:
        if self.blanks:
            log.state("empty-rows", say("read-empty-rows", count=self.blanks))
        for kind, skipped in (("comment", self.comments), ("footnote", self.footnotes)):
            if skipped:
                log.leave_out(
                    "left-out-remarks", kind=kind, count=len(skipped), texts=quoted(skipped)
                )


def quoted(rows: Iterable[Row]) -> str:
    return listed((f"'{' '.join(filter(None, row.cells))[:60]}'" for row in rows), 3)


def _is_marked(row: Row, width: int) -> bool:
    """A footnote that says it is one may hold the separator without quotes."""
    if len(row.cells) == width and (row.reach == width or any(map(is_number, row.cells))):
        return False
    return re.match(_MARK, row.cells[0]) is not None


def _is_footnote(row: Row, previous: int) -> bool:
    text = "".join(row.cells)
    return not is_number(text) and (
        row.line > previous + 1 or ": " in text or len(text.split()) > 2
    )
