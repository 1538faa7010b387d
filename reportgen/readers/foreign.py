"""Formats that cannot be read, so that a message can name them and say what to do."""

import re
from collections.abc import Container

from reportgen.errors import ReportError

_SAVE = "Save the table as CSV"
_EXPORT = "Export a table from the program that reads it"
_COUNT = "Count its reads by gene or feature first, and give the table of counts"
_UNPACK = "Unpack it, or pack it with gzip or zip"
_GENOTYPES = "Export its genotypes as a table of numbers, as plink2 --export A does"
_XML = rb"(?:\xef\xbb\xbf)?\s*<"

# By their first bytes. The first that fits is named.
_FORMATS = (
    ("a VCF file of variants", rb"##fileformat=VCF|#CHROM\tPOS\tID\tREF\tALT\t", _GENOTYPES),
    ("a BCF file of variants", rb"BCF[\x02\x04]", _GENOTYPES),
    ("a PLINK file of genotypes", rb"\x6c\x1b[\x00\x01\x02\x10]", _GENOTYPES),
    ("a BAM file of alignments", rb"BAM\x01", _COUNT),
    ("a CRAM file of alignments", rb"CRAM[\x01-\x04]", _COUNT),
    ("a SAM file of alignments", rb"@(?:HD\tVN|SQ\tSN):", _COUNT),
    ("a FASTQ file of reads", rb"@[^\n]*\n[A-Za-z.]+\r?\n\+", _COUNT),
    ("a FASTA file of sequences", rb">[^\n]*\n[A-Za-z*-]{10,}\r?(?:\n|\Z)", _COUNT),
    ("a GFF file of genome annotations", rb"##gff-version", _SAVE),
    ("an mzML or mzXML file of mass spectra", _XML + rb".{0,500}?mzX?ML", _EXPORT),
    ("a JCAMP-DX spectrum", rb"##TITLE=.{0,500}?##JCAMP", _EXPORT),
    ("an FCS file of flow cytometry", rb"FCS\d\.\d    ", _EXPORT),
    ("a MATLAB file", rb"MATLAB \d\.\d MAT-file", "In MATLAB, save the table with writetable"),
    ("a SQLite database", rb"SQLite format", "Export a table or a query as CSV"),
    ("a DuckDB database", rb".{8}DUCK[\x00-\x7f]\0\0", "Export a table or a query as Parquet"),
    ("an Access database", rb"\0\x01\0\0Standard (?:Jet|ACE)", "Export a table as CSV"),
    ("a Python pickle", rb"\x80[\x02-\x05]", "Loading one can run code. Save the table as Parquet"),
    ("a NumPy array", rb"\x93NUMPY", "Pass it from Python, or save it as CSV"),
    ("a NetCDF file", rb"CDF[\x01\x02\x05]", _SAVE),
    ("a FITS file", rb"SIMPLE  = ", _SAVE),
    ("an Avro file", rb"Obj\x01", "Save the table as Parquet"),
    ("an ORC file", rb"ORC[\x00-\x08\x0b\x0c\x0e-\x1f]", "Save the table as Parquet"),
    ("a SAS catalogue", rb"\0{12}\xc2\xea\x81\x63", "Give the .sas7bdat file"),
    ("a SAS CPORT file", rb"\*\*COMPRESSED\*\* ", "Save it from SAS as .sas7bdat or XPORT"),
    ("compressed with zstd", rb"\x28\xb5\x2f\xfd", _UNPACK),
    ("a 7-Zip archive", rb"7z\xbc\xaf", _UNPACK),
    ("a RAR archive", rb"Rar!\x1a", _UNPACK),
    ("a PDF document", rb"%PDF-", _SAVE),
    ("an image", rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|.{128}DICM[\x00\x02]", _SAVE),
    ("a web page or XML", _XML + rb"(?i:!doctype|\?xml|html|table)", _SAVE),
    ("JSON", rb"(?:\xef\xbb\xbf)?\s*(?:\[\s*[\[{]|\{\s*\")", _SAVE),
    ("a Git LFS pointer to the data", rb"version https://git-lfs", "Run git lfs pull"),
)
# By a member that only they have.
_CONTAINERS = {
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint presentation",
    "col_attrs": "a Loom file",
    "0/DATA": "a GCTX file",
    "observation/ids": "a BIOM file",
}


def refusal(name: str, start: bytes) -> ReportError | None:
    for what, pattern, remedy in _FORMATS:
        if re.match(pattern, start, re.DOTALL):
            return ReportError(f"{name} is {what}, which cannot be read. {remedy}.")
    return None


def require_readable(name: str, members: Container[str]) -> None:
    """`members` are those of a zip or HDF5 file."""
    for member, what in _CONTAINERS.items():
        if member in members:
            raise ReportError(f"{name} is {what}, which cannot be read. {_SAVE}.")
