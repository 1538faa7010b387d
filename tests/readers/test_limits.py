"""Small files that ask for a great deal are refused, under a cap on memory and time."""

import gzip
import os
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import h5py
import openpyxl
import pytest

from reportgen.errors import ReportError

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from reportgen.errors import ReportError
from reportgen.readers.dataset import read_dataset
try:
    print(read_dataset(sys.argv[1]).matrix.shape)
except ReportError as error:
    print(error)
"""


def capped(path):
    arguments = [sys.executable, "-c", CAPPED, path]
    return subprocess.run(arguments, capture_output=True, text=True, check=True).stdout


def ods(path, rows, columns, padding=""):
    table = (
        f'<table:table-row table:number-rows-repeated="{rows}">'
        '<table:table-cell office:value-type="float" office:value="1.5" '
        f'table:number-columns-repeated="{columns}"/></table:table-row>'
    )
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        start = '<table:table xmlns:table="urn:table" xmlns:office="urn:office" table:name="a">'
        file.writestr("content.xml", f"{start}{table}{padding}</table:table>")
    return path


@pytest.mark.parametrize("corner", ["XFD1048576", "CV900000"])
def test_a_workbook_with_a_far_cell(corner, tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[corner] = 1
    book.save(tmp_path / "far.xlsx")
    assert "far.xlsx is over the limit" in capped(tmp_path / "far.xlsx")


def test_repeated_cells_are_refused_but_padding_is_not(tmp_path):
    assert "over the limit" in capped(ods(tmp_path / "full.ods", 1_000_000, 16_000))
    assert "over the limit" in capped(ods(tmp_path / "most.ods", 9000, 10_000))
    padding = (
        '<table:table-row table:number-rows-repeated="1000000">'
        '<table:table-cell table:number-columns-repeated="16000"/></table:table-row>'
    )
    assert capped(ods(tmp_path / "padded.ods", 4, 3, padding)) == "(4, 3)\n"


@pytest.mark.parametrize("line", [b"0", b"0,1\n"])
def test_compressed_text_that_expands_too_far(line, tmp_path):
    (tmp_path / "big.csv.gz").write_bytes(gzip.compress(line * 4_000_000) * 500)
    assert "big.csv.gz expands to over" in capped(tmp_path / "big.csv.gz")


@pytest.mark.parametrize("other", ["readme", "[Content_Types].xml"])
def test_a_zip_that_expands_too_far(other, tmp_path):
    with zipfile.ZipFile(tmp_path / "big.zip", "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr(other, "")
        with file.open("big", "w") as member:
            for _ in range(11):
                member.write(bytes(10**7))
    assert "big.zip expands to over" in capped(tmp_path / "big.zip")
    assert not [path for path in Path(os.environ["REPORTGEN_CACHE"]).rglob("*") if path.is_file()]


def test_members_stay_inside_their_archive(read, tmp_path):
    with zipfile.ZipFile(tmp_path / "out.zip", "w") as file:
        file.writestr("../table.csv", "a,b\n1,2\n")
    with pytest.raises(ReportError, match="lies outside it"):
        read(tmp_path / "out.zip")
    (tmp_path / "private.csv").write_text("a,b\n1,2\n")
    with tarfile.open(tmp_path / "link.tar", "w") as file:
        link = tarfile.TarInfo("table.csv")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "private.csv")
        file.addfile(link)
    for member in ("table.csv", str(tmp_path / "private.csv")):
        with pytest.raises(ReportError, match="there is no member"):
            read(tmp_path / "link.tar", member=member)


def test_hdf5_that_declares_endless_labels(tmp_path):
    with h5py.File(tmp_path / "big.h5", "w") as file:
        for name in ("barcodes", "gene_names"):
            file.create_dataset(f"genome/{name}", (10**11,), "S18", chunks=(1000,))
    assert "big.h5 expands to over" in capped(tmp_path / "big.h5")
