"""What a sheet's values do not show: hidden rows and columns, and formulas with no result.

The library that reads the values does not tell these, so each format is scanned for them here.
"""

import io
import re
import struct
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path
from urllib.parse import urljoin
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from reportgen.readers.files.opening import readable

_TRUE = ("1", "true")
# Most sheets have nothing hidden and no formula without a value, and need not be parsed.
_HIDDEN = re.compile(rb"""hidden=["'][1t]""")
_NO_VALUE = re.compile(rb"(?:</(?:\w+:)?f>|<(?:\w+:)?f\b[^<>]*/>)(?!\s*<(?:\w+:)?v>[^<])")
_FORMULA = re.compile(rb"<(?:\w+:)?f\b")
_NEVER_CALCULATED = re.compile(rb"""fullCalcOnLoad=["'][1t]""")
_ODS_VALUES = ("value", "string-value", "date-value", "time-value", "boolean-value")
_CELL_NAME = re.compile(r"([A-Z]{1,3})[0-9]+")

# The numbers of records in Microsoft's specifications [MS-XLS] and [MS-XLSB].
_XLS_FORMULA, _XLS_END, _XLS_COLUMNS, _XLS_SHEET = 0x06, 0x0A, 0x7D, 0x85
_XLS_ROW, _XLS_SHARED_FORMULA, _XLS_START = 0x208, 0x4BC, 0x809
_XLSB_ROW, _XLSB_COLUMNS, _XLSB_SHEET = 0, 60, 156
# How the constant "" is written in a formula of an xls file.
_XLS_EMPTY_TEXT = b"\x17\x00"


@dataclass
class SheetDetails:
    """Rows and columns count from 0. `uncomputed` has the row and the column of each formula."""

    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    uncomputed: list[tuple[int, int]] = field(default_factory=list)


def sheet_details(path: Path, position: int) -> SheetDetails:
    """The details of the sheet at `position`, counted from 0 among sheets of every kind."""
    with readable(path.name, ElementTree.ParseError, LookupError, ValueError, struct.error):
        with path.open("rb") as file:
            if file.read(2) != b"PK":
                return _of_xls(path, position)
        with zipfile.ZipFile(path) as book:
            scan = _of_ods if "mimetype" in book.namelist() else _of_excel
            return scan(book, position)


def _local(name: str) -> str:
    """A tag's name without its namespace, which differs between versions of a format."""
    return name.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    return {_local(name): value for name, value in element.items()}


def _of_excel(book: zipfile.ZipFile, position: int) -> SheetDetails:
    members = {member.replace("\\", "/").lower(): member for member in book.namelist()}

    def read(member: str) -> bytes:
        return book.read(members[member.lower()])

    def linked(folder: str, file: str) -> list[dict[str, str]]:
        """A member's links to others, with each target as a path from the root."""
        links = [link.attrib for link in ElementTree.fromstring(read(f"{folder}_rels/{file}.rels"))]
        return [link | {"Target": urljoin(f"/{folder}", link["Target"])[1:]} for link in links]

    main = {link["Type"].rpartition("/")[2]: link["Target"] for link in linked("", "")}
    folder, slash, file = main["officeDocument"].rpartition("/")
    targets = {link["Id"]: link["Target"] for link in linked(folder + slash, file)}
    contents = read(main["officeDocument"])
    if file.endswith(".bin"):
        return _of_xlsb(read(targets[list(_xlsb_links(contents))[position]]))
    sheet = ElementTree.fromstring(contents).findall(".//{*}sheet")[position]
    return _of_xlsx(
        read(targets[_attributes(sheet)["id"]]), bool(_NEVER_CALCULATED.search(contents))
    )


def _of_xlsx(sheet: bytes, never_calculated: bool) -> SheetDetails:
    details = SheetDetails()
    suspect = _FORMULA if never_calculated else _NO_VALUE
    if not (_HIDDEN.search(sheet) or suspect.search(sheet)):
        return details
    row = -1
    results: dict[tuple[int, int], str | None] = {}
    for _, element in ElementTree.iterparse(io.BytesIO(sheet)):
        if (tag := _local(element.tag)) == "col" and element.get("hidden") in _TRUE:
            first, last = int(element.attrib["min"]), int(element.attrib["max"])
            details.hidden_columns.append(range(first - 1, last))
        elif tag == "row":
            row = int(element.get("r", row + 2)) - 1
            if element.get("hidden") in _TRUE:
                details.hidden_rows.append(range(row, row + 1))
            results |= {(row, column): result for column, result in _xlsx_formulas(element)}
            element.clear()
    # XlsxWriter, which pandas uses, stores 0 for every formula and leaves the rest to Excel.
    placeholders = never_calculated and set(results.values()) == {"0"}
    details.uncomputed = [
        cell for cell, result in results.items() if result is None or placeholders
    ]
    return details


def _xlsx_formulas(row: Element) -> Iterator[tuple[int, str | None]]:
    """The column and the stored result of each formula. Empty text is a result too."""
    namespace = row.tag.removesuffix("row")
    column = -1
    for cell in row:
        named = _CELL_NAME.fullmatch(cell.get("r", ""))
        column = _column_number(named[1]) if named else column + 1
        if cell.find(f"{namespace}f") is not None:
            result = cell.findtext(f"{namespace}v", cell.findtext(f"{namespace}is"))
            yield column, result if cell.get("t") in ("str", "inlineStr") else result or None


def _column_number(letters: str) -> int:
    return reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, letters, 0) - 1


def column_letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def _xlsb_records(stream: bytes) -> Iterator[tuple[int, bytes]]:
    """A record starts with its number and its size, each written seven bits to a byte."""
    at = 0

    def number() -> int:
        nonlocal at
        value = 0
        for shift in (0, 7, 14, 21):
            byte, at = stream[at], at + 1
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                break
        return value

    while at < len(stream):
        kind, size = number(), number()
        at += size
        yield kind, stream[at - size : at]


def _xlsb_links(contents: bytes) -> Iterator[str]:
    """The name of the link to each sheet."""
    for kind, record in _xlsb_records(contents):
        if kind == _XLSB_SHEET:
            end = 12 + 2 * int.from_bytes(record[8:12], "little")
            yield record[12:end].decode("utf-16-le")


def _of_xlsb(sheet: bytes) -> SheetDetails:
    """This format cannot store a formula without a result."""
    details = SheetDetails()
    for kind, record in _xlsb_records(sheet):
        if kind == _XLSB_ROW and record[11] & 0x10:
            (row,) = struct.unpack_from("<I", record)
            details.hidden_rows.append(range(row, row + 1))
        elif kind == _XLSB_COLUMNS and record[16] & 1:
            first, last = struct.unpack_from("<II", record)
            details.hidden_columns.append(range(first, last + 1))
    return details


def _xls_records(stream: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    """The records of the workbook or sheet that starts at `at`, without its embedded charts."""
    depth = 0
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        at += 4 + size
        depth += (kind == _XLS_START) - (kind == _XLS_END)
        if depth < 1:
            return
        if depth == 1:
            yield kind, stream[at - size : at]


def _of_xls(path: Path, position: int) -> SheetDetails:
    import olefile

    with olefile.OleFileIO(path) as file:
        stream = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
    sheets = [record for kind, record in _xls_records(stream, 0) if kind == _XLS_SHEET]
    details, formulas, calculated = SheetDetails(), [], False
    for kind, record in _xls_records(stream, int.from_bytes(sheets[position][:4], "little")):
        if kind == _XLS_ROW and record[12] & 0x20:
            (row,) = struct.unpack_from("<H", record)
            details.hidden_rows.append(range(row, row + 1))
        elif kind == _XLS_COLUMNS and record[8] & 1:
            first, last = struct.unpack_from("<HH", record)
            details.hidden_columns.append(range(first, last + 1))
        elif kind == _XLS_FORMULA:
            formulas.append(struct.unpack_from("<HH", record))
            calculated |= record[6] != 3 or record[12:14] != b"\xff\xff"
        if kind in (_XLS_FORMULA, _XLS_SHARED_FORMULA):
            calculated |= _XLS_EMPTY_TEXT in record[22 if kind == _XLS_FORMULA else 10 :]
    # xlwt stores empty text for every formula. That is a real result only where one can give "".
    details.uncomputed = [] if calculated else formulas
    return details


def _of_ods(book: zipfile.ZipFile, position: int) -> SheetDetails:
    details, row, column, tables = SheetDetails(), 0, 0, 0
    with book.open("content.xml") as content:
        for _, element in ElementTree.iterparse(content):
            tag = _local(element.tag)
            if tag == "table" and (tables := tables + 1) > position:
                break
            if tag not in ("table-row", "table-column"):
                continue
            if tables == position:
                given = _attributes(element)
                is_hidden = given.get("visibility", "visible") != "visible"
                if tag == "table-row":
                    details.uncomputed += [(row, at) for at in _ods_uncomputed(element)]
                    span = range(row, row := row + int(given.get("number-rows-repeated", 1)))
                else:
                    repeats = int(given.get("number-columns-repeated", 1))
                    span = range(column, column := column + repeats)
                if is_hidden:
                    hidden = details.hidden_rows if tag == "table-row" else details.hidden_columns
                    hidden.append(span)
            element.clear()
    return details


def _ods_uncomputed(row: Element) -> Iterator[int]:
    """A formula that gives empty text has no type either, but it has an empty paragraph."""
    column = 0
    for cell in row:
        given = _attributes(cell)
        if "formula" in given and not len(cell) and given.keys().isdisjoint(_ODS_VALUES):
            yield column
        column += int(given.get("number-columns-repeated", 1))
