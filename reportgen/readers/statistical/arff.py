"""ARFF, dense or sparse: a declaration of each column, and then the rows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from reportgen._support.arrays import Floats, as_labels
from reportgen._support.formatting import counted
from reportgen.columns import Annotation, Categories
from reportgen.dataset import Dataset
from reportgen.errors import ReportError, listing
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.readers.cells import labels
from reportgen.readers.cells.frame import Frame, column_names
from reportgen.readers.files.opening import opened
from reportgen.readers.log import ReadLog
from reportgen.readers.options import ReadOptions
from reportgen.readers.statistical.stored import StoredColumn, stored_frame
from reportgen.readers.text.delimited import decode

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_DECLARATION = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
# Commas and spaces both separate, and `%` starts a comment.
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}}]|[^\s,{{}}%]+")
_ESCAPE = re.compile(r"\\(.)")
_NUMERIC = ("numeric", "real", "integer")

Cell = str | None


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: str
    levels: tuple[str, ...] = ()


def read_arff(path: Path, options: ReadOptions, log: ReadLog) -> Frame | Dataset:
    log.state("format", "ARFF")
    with opened(path) as file:
        content, _ = decode(file.read(), options, log)
    lines = enumerate(map(str.strip, re.split(r"\r\n?|\n", content)), 1)
    attributes = list(_declarations(lines, log.name))
    rows = {number: cells for number, line in lines if (cells := _tokens(line))}
    if not rows or not attributes:
        raise ReportError(f"{log.name} has no rows. Check that it was saved whole.")
    if weighted := [cells for cells in rows.values() if cells[1:] and cells[-3::2] == ["{", "}"]]:
        for cells in weighted:
            del cells[-3:]
        log.leave_out("left-out-weights")
    for number, cells in rows.items():
        if cells[0] != "{" and len(cells) != len(attributes):
            raise ReportError(
                f"{log.name}, line {number}: this row has {counted(len(cells), 'value')}, but "
                f"{len(attributes)} attributes are declared. Write ? for a gap, and put quotes "
                "around text that holds a space or a comma."
            )
    if any(cells[0] == "{" for cells in rows.values()):
        return _sparse(attributes, rows, options, log)
    columns = [
        StoredColumn(each.name, _values(each, cells, [*rows], log.name), each.kind == "string")
        for each, cells in zip(attributes, zip(*rows.values(), strict=True), strict=True)
    ]
    return stored_frame(columns, options, log)


def _tokens(line: str) -> list[Cell]:
    """Only a `?` without quotes is a gap."""
    found = _TOKEN.findall(line)
    return [None if each == "?" else _unquoted(each) for each in found if each[0] != "%"]


def _unquoted(token: str) -> str:
    if token[0] not in "'\"" or token[1:][-1:] != token[0]:
        return token
    return _ESCAPE.sub(lambda found: " " if found[1] in "nrt" else found[1], token[1:-1]).strip()


def _declarations(lines: Iterator[tuple[int, str]], source: str) -> Iterator[_Attribute]:
    for number, line in lines:
        if line.lower().startswith("@data"):
            return
        if not (found := _DECLARATION.match(line)):
            continue
        name, kind = _unquoted(found[1]), re.split(r"\W", found[2])[0].lower()
        if found[2].startswith("{"):
            tokens = _tokens(found[2])
            while tokens[-1] != "}" and (following := next(lines, None)):
                tokens += _tokens(following[1])
            levels = ("?" if each is None else each for each in tokens[1:-1])
            yield _Attribute(name, "nominal", tuple(dict.fromkeys(levels)))
        elif kind in (*_NUMERIC, "string", "date"):
            yield _Attribute(name, "numeric" if kind in _NUMERIC else kind)
        else:
            raise ReportError(
                f"{source}, line {number}: '{name}' is of the type '{found[2][:40]}', which cannot "
                "be read. Save a table of numeric, nominal, string and date attributes."
            )


def _values(
    attribute: _Attribute, cells: Sequence[Cell], lines: Sequence[int], source: str
) -> Floats | Categories:
    texts = Categories.of([*attribute.levels, *cells])
    texts = Categories(texts.codes[len(attribute.levels) :], texts.levels)

    def stray(level: str, fault: str) -> ReportError:
        where = f"{source}, line {lines[cells.index(level)]}"
        return ReportError(f"{where}: '{level}' in '{attribute.name}' is not {fault}. Correct it.")

    if attribute.kind == "numeric":
        numbers = []
        for level in texts.levels:
            try:
                numbers.append(float(level))
            except ValueError:
                raise stray(level, "a number") from None
        return np.array([*numbers, np.nan])[texts.codes]
    if attribute.kind == "nominal" and (others := texts.levels[len(attribute.levels) :]):
        raise stray(others[0], f"among its declared values, {listing(attribute.levels)}")
    return labels.as_categories(texts) if attribute.kind == "date" else texts


def _entries(cells: list[Cell]) -> Iterable[tuple[int, Cell]]:
    """A row's cells with their positions. A sparse file may have dense rows too."""
    if cells[0] != "{":
        return enumerate(cells)
    positions = [at or "" for at in cells[1:-1:2]]
    if cells[-1] != "}" or not all(map(str.isdigit, positions)):
        raise ValueError
    return zip(map(int, positions), cells[2:-1:2], strict=True)


def _sparse(
    attributes: list[_Attribute], rows: dict[int, list[Cell]], options: ReadOptions, log: ReadLog
) -> Dataset:
    """What a row leaves out is 0, or the first level."""
    from scipy.sparse import csc_array

    entries: list[dict[int, Cell]] = [{} for _ in attributes]
    for row, (number, cells) in enumerate(rows.items()):
        try:
            for at, cell in _entries(cells):
                entries[at][row] = cell
        except (ValueError, IndexError):
            raise ReportError(
                f"{log.name}, line {number}: this is not a sparse row such as {{0 1.5, 3 yes}}, "
                f"with positions below {len(attributes)}. Correct it."
            ) from None
    names = column_names(
        [each.name for each in attributes], [True] * len(entries), options, log.name
    )
    lines, variables, data = [*rows], [], [np.empty(0)]
    indices: list[int] = []
    annotations: dict[str, Annotation] = {}
    for name, each, own in zip(names, attributes, entries, strict=True):
        # Words are often declared as {0, 1}. The last attribute is by custom the class.
        if each.kind == "numeric" or (each.levels == ("0", "1") and each is not attributes[-1]):
            places = [lines[row] for row in own]
            values = _values(_Attribute(name, "numeric"), [*own.values()], places, log.name)
            assert isinstance(values, np.ndarray)
            variables.append(name)
            data.append(values)
            indices += own
        else:
            usual = each.levels[0] if each.levels else None
            column = _values(
                each, [own.get(row, usual) for row in range(len(lines))], lines, log.name
            )
            assert isinstance(column, Categories)
            annotations[name] = column
    arrays = (np.concatenate(data), np.array(indices, np.int64), np.cumsum([*map(len, data)]))
    matrix = BlockMatrix.of(csc_array(arrays, (len(lines), len(variables))))
    return Dataset(matrix, labels.numbered(len(lines)), as_labels(variables), annotations)
