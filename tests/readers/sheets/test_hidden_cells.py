"""Hidden rows and columns, and formulas that were never calculated, in each kind of workbook."""

import struct
import zipfile

import openpyxl
import pytest
import xlsxwriter
import xlwt

from reportgen.errors import ReportError

# The table starts at B3 of the second sheet, so that a wrong position would show.
TOP, LEFT = 2, 1
TABLE = [["name", "a", "b", "c"], ["w", 1, 7, 5], ["x", 2, 4, 9], ["y", 9, 3, 2], ["z", 4, 8, 1]]


def cells(table):
    return [(r, c, cell) for r, row in enumerate(table, TOP) for c, cell in enumerate(row, LEFT)]


def is_formula(cell):
    return str(cell).startswith("=")


def with_openpyxl(path, table, rows=(), columns=()):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Data")
    for row, column, cell in cells(table):
        sheet.cell(row + 1, column + 1, cell)
    for row in rows:
        sheet.row_dimensions[row + 1].hidden = True
    for column in columns:
        sheet.column_dimensions["ABCDEFGH"[column]].hidden = True
    book.save(path)


def with_xlsxwriter(path, table, rows=(), columns=()):
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet()
        sheet = book.add_worksheet("Data")
        for row, column, cell in cells(table):
            if isinstance(cell, tuple):
                sheet.write_formula(row, column, cell[0], value=cell[1])
            else:
                sheet.write(row, column, cell)
        for row in rows:
            sheet.set_row(row, options={"hidden": True})
        for column in columns:
            sheet.set_column(column, column, options={"hidden": True})


def as_xls(path, table, rows=(), columns=()):
    book = xlwt.Workbook()
    book.add_sheet("Empty")
    sheet = book.add_sheet("Data")
    for row, column, cell in cells(table):
        sheet.write(row, column, xlwt.Formula(cell[1:]) if is_formula(cell) else cell)
    for line in (*map(sheet.row, rows), *map(sheet.col, columns)):
        line.hidden = True
    book.save(path)


def as_ods(path, table, rows=(), columns=()):
    def written(cell):
        if is_formula(cell):
            return f'<table:table-cell table:formula="of:{cell}"/>'
        value = f'"float" office:value="{cell}"' if isinstance(cell, int) else '"string"'
        return f"<table:table-cell office:value-type={value}><text:p>{cell}</text:p></table:table-cell>"  # noqa: E501

    body = "".join(
        f'<table:table-column table:visibility="{"collapse" if at in columns else "visible"}"/>'
        for at in range(8)
    )
    body += '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
    for at, row in enumerate(table, TOP):
        body += f'<table:table-row table:visibility="{"filter" if at in rows else "visible"}">'
        body += f"<table:table-cell/>{''.join(map(written, row))}</table:table-row>"
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text"))
    sheets = f'<table:table table:name="Empty"></table:table><table:table table:name="Data">{body}'
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        file.writestr("content.xml", f"<office:body {spaces}>{sheets}</table:table></office:body>")


def as_xlsb(path, table, rows=(), columns=()):
    def record(kind, body=b""):
        start = [kind] if kind < 128 else [kind % 128 + 128, kind // 128]
        return bytes([*start, len(body)]) + body

    def text(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    def link(target):
        link = f'<Relationship Id="rId1" Type="x/officeDocument" Target="{target}"/>'
        return f"<Relationships>{link}</Relationships>"

    sheet = record(129) + record(148, struct.pack("<4I", TOP, TOP + 4, LEFT, LEFT + 3))
    sheet += b"".join(record(60, struct.pack("<4IH", at, at, 0, 0, 1)) for at in columns)
    sheet += record(145)
    for row, column, cell in cells(table):
        if column == LEFT:
            sheet += record(0, struct.pack("<IIHBBBI", row, 0, 300, 0, 16 * (row in rows), 0, 0))
        kind, value = (6, text(cell)) if isinstance(cell, str) else (5, struct.pack("<d", cell))
        sheet += record(kind, struct.pack("<II", column, 0) + value)
    listed = record(156, struct.pack("<II", 0, 1) + text("rId1") + text("Data"))
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("[Content_Types].xml", "<Types/>")
        file.writestr("_rels/.rels", link("xl/workbook.bin"))
        file.writestr("xl/_rels/workbook.bin.rels", link("worksheets/sheet1.bin"))
        file.writestr("xl/workbook.bin", listed + record(144) + record(132))
        file.writestr("xl/worksheets/sheet1.bin", sheet + record(146) + record(130))


WRITERS = [with_openpyxl, with_xlsxwriter, as_xls, as_ods]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book"


@pytest.mark.parametrize("write", [*WRITERS, as_xlsb])
def test_hidden_numbers_are_read_or_skipped_only_when_asked(write, path, read):
    write(path, TABLE, rows=[4, 40], columns=[3, 7])
    with pytest.raises(ReportError, match=r"1 row \(5\) and 1 column \(D\)\. Set `hidden`"):
        read(path)
    dataset = read(path, hidden="skip")
    assert (list(dataset.individuals), list(dataset.variables)) == (["w", "y", "z"], ["a", "c"])
    assert dataset.matrix.dense().tolist() == [[1, 5], [9, 2], [4, 1]]
    assert "Left out of book, what is hidden: 1 row (5) and 1 column (D)." in read.notes
    assert read(path, hidden="read").matrix.dense().tolist() == [row[1:] for row in TABLE[1:]]


def test_hidden_cells_that_cannot_change_the_result_do_not_stop_it(path, read):
    with_openpyxl(path, TABLE, rows=[0], columns=[1])
    assert read(path).matrix.shape == (4, 3)
    assert "In book, what is hidden was read too: 1 column (B)." in read.notes
    with_openpyxl(path, TABLE, columns=[3])
    assert read(path, variables=("a", "c")).matrix.shape == (4, 2)
    with pytest.raises(ReportError, match="Set `hidden`"):
        read(path, variables=("a", "b"))


def test_a_filtered_sample_sheet_still_describes_every_row(path, read):
    with_openpyxl(path, TABLE, rows=[4])
    assert read("name,v\nx,0.5\nz,1.5\n", metadata=path).numbers("b").tolist() == [4, 8]


@pytest.mark.parametrize("write", WRITERS)
def test_formulas_with_no_stored_result(write, path, read):
    write(path, [*TABLE[:3], ["y", 9, 3, "=1+1"], ["z", 4, 8, "=3-2"]])
    with pytest.raises(ReportError, match="2 formulas with no stored result, in E6 and E7"):
        read(path)
    assert read(path, variables=("a", "b")).matrix.dense()[-1].tolist() == [4, 8]


def test_formulas_with_a_result_are_read_even_if_it_is_0_or_empty(path, read):
    with_xlsxwriter(path, [*TABLE[:3], ["y", 9, 3, ("=1+1", 2)], ["z", 4, 8, ("=1-1", 0)]])
    assert read(path).numbers("c").tolist() == [5, 9, 2, 0]
    as_xls(path, [*TABLE[:4], ["z", 4, 8, '=IF(1>0;"";1)']])
    assert read(path).moments.missing.tolist() == [0, 0, 1]


def test_a_formula_beside_the_table_needs_no_result(path, read):
    with_openpyxl(path, [TABLE[0], [*TABLE[1], None, "=TODAY()"], *TABLE[2:]])
    assert read(path).numbers("c").tolist() == [5, 9, 2, 1]
