"""The options of the `read` step. They load without numpy, as every declaration does."""

import re
from collections.abc import Container, Iterable
from functools import cache
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from reportgen._support.column_names import is_label_name
from reportgen.errors import Problems
from reportgen.options import FilePath, Integer, Options, Several

_MARKS = {"tab": "\t", "\\t": "\t", "space": " ", "spaces": " ", "comma": ",", "semicolon": ";"}
# As a separator: any run of tabs, which lines up the columns.
TABS = "tabs"
# The options that choose what only some formats have.
OF_GRIDS = ("skip", "skip_after_header", "begin", "end", "annotation_rows")
_OF_SOME_FORMATS = (
    *("columns", "sheet", "hidden", "layer", "modality", "genome", "feature_type", "table"),
    *OF_GRIDS,
)

_Lines = Annotated[Integer, Field(ge=0)]
_Text = Annotated[str, Field(min_length=1)]


def fits(name: str, pattern: str) -> bool:
    """Only `*` is a wildcard, since `?` and `[` are common in the names of columns."""
    return _expression(pattern).fullmatch(name) is not None


@cache
def _expression(pattern: str) -> re.Pattern[str]:
    first, *others = map(re.escape, pattern.split("*"))
    # Each middle piece is taken where it first occurs, so that matching never backtracks.
    middle = "".join(f"(?>.*?{piece})" for piece in others[:-1])
    return re.compile(first + middle + "".join(f".*{last}" for last in others[-1:]), re.DOTALL)


def _web_address(value: str) -> str:
    if not value.lower().startswith(("http://", "https://")):
        raise ValueError(f"must start with https:// or http://, not '{value}'")
    return value


def _checksum(value: str) -> str:
    if len(value) != 64 or set(value.lower()) - set("0123456789abcdef"):
        raise ValueError("must be the 64 hexadecimal digits that `sha256sum` prints")
    return value.lower()


def _separator(value: str) -> str:
    mark = _MARKS.get(value, value)
    is_mark = len(mark) == 1 and mark.isascii() and not mark.isalnum() and mark not in '"\r\n\0'
    if not is_mark and mark != TABS:
        raise ValueError(f"must be one character such as ';', or tab, tabs or space, not '{value}'")
    return str(mark)


def _thousands(value: str) -> str:
    if (mark := (_MARKS | {"none": ""}).get(value, value)) not in (",", ".", " ", "'", ""):
        raise ValueError(f"must be a comma, a point, an apostrophe, space or none, not '{value}'")
    return str(mark)


def _in_a_list(value: object) -> object:
    return [value] if isinstance(value, dict) else value


class ReadOptions(Options):
    """An option that is None is to be detected."""

    path: FilePath | Annotated[tuple[FilePath, ...], Field(min_length=1)] | None = None
    """Delimited text, a workbook, Parquet, Feather, 10x data, AnnData, MuData, a file of SPSS,
    Stata, SAS or R, ARFF, GCT, or an archive. A list, or a pattern such as `days/*.csv`, reads
    several files as one table, in which the annotation `source` names each row's file."""
    url: Annotated[str, AfterValidator(_web_address)] | None = None
    """Where to download the data from, once, instead of `path`. It needs `sha256`."""
    sha256: Annotated[str, AfterValidator(_checksum)] | None = None
    """The checksum of the download."""
    member: str | None = None
    """The file or folder to read inside a zip or tar archive."""
    columns: Several[str] | None = None
    """A name for each column, for a file with no header. By default, `V1`, `V2` and so on."""
    rename: dict[str, _Text] | None = None
    """New names for columns, such as `{Temp (C): temperature}`. Other options use the new ones."""
    index: str | None = None
    """The column that labels the rows."""
    variables: Several[str] | None = None
    """The columns to analyse. All the others become annotations. A pattern such as
    `LFQ intensity *` takes each column that fits, and strips those words from its name."""
    annotations: Several[str] = ()
    """Columns to keep out of the analysis, besides those that are detected. It takes patterns."""
    categorical: Several[str] = ()
    """Annotations whose numbers stand for groups, not quantities. It takes patterns."""
    dates: Several[str] | None = None
    """The columns in which numbers such as 201901 or 20010630 are dates. `[]` says that none is."""
    day_first: bool | None = None
    """Whether 03/04/2024 is the 3rd of April. It is needed only where no day is over 12."""
    variable_names: str | None = None
    """The annotation of the variables by which to name them, such as `gene_name`."""
    subject: str | None = None
    """The column that says who or what was measured, where several rows come from each: a patient,
    an animal or a site. Tests then count subjects, not rows. By default it is recognised."""
    time: str | None = None
    """The column that orders the rows in time, or `rows` for the order of the file. Tests then
    allow for neighbours being alike. By default it is recognised."""
    independent: bool | None = None
    """Whether to take the rows as independent, and look for no `subject` or `time`."""
    na: Annotated[Several[str | dict[str, Several[str]]], BeforeValidator(_in_a_list)] | None = None
    """More marks for a gap, such as `[-999, refused]`. An entry such as `{age: [99]}` is for one
    column. `[]` says that numbers which look like such marks are real, and `{score: []}` says so
    of one column."""
    below_limit: Literal["half", "limit", "zero", "missing"] | None = None
    """What readings such as `<0.5`, `<LOD` and `ND` become: half the limit of detection, the limit,
    0 or a gap. Where a cell gives no limit, its variable's least measured value stands for it."""
    limits: Several[str] | None = None
    """For such cells in a long table: the column that holds each row's limit, or the columns that
    say what was measured, so that the least value is that of the same analyte. `[]` takes the
    least of the whole column."""
    flags: bool | None = None
    """Whether letters after a number, as in `12.3 p`, are flags to be taken off."""
    transpose: bool = False
    """Whether the file has variables in rows and individuals in columns, as gene counts do."""
    metadata: FilePath | None = None
    """A sample sheet, whose columns join the annotations by row label."""
    sheet: str | None = None
    """The sheet of a workbook, by name or by position from 1. By default, the first."""
    hidden: Literal["skip", "read"] | None = None
    """What to do with the rows and columns of a sheet that are hidden or filtered out."""
    table: str | None = None
    """The data frame or matrix to read from an R file that holds several."""
    layer: str | None = None
    """A layer of AnnData to read instead of `X`, or `raw`."""
    modality: str | None = None
    """The modality to read from MuData that holds several, such as `rna`."""
    genome: str | None = None
    """The genome to read from 10x data that hold several."""
    feature_type: str | None = None
    """The type of feature to read from 10x data. By default, `Gene Expression`."""
    header: bool | None = None
    """Whether the table's first row names its columns."""
    skip: _Lines | None = None
    """How many lines, or rows of a sheet, stand above the header."""
    skip_after_header: _Lines | None = None
    """How many rows to leave out between the header and the data."""
    annotation_rows: _Lines | tuple[_Text, ...] | None = None
    """How many rows under the header describe the columns, or a name for each of them. They
    become annotations of the variables or, with `transpose`, of the individuals."""
    begin: _Text | None = None
    """How the line just above the table starts."""
    end: _Text | None = None
    """How the line just below the table starts."""
    separator: Annotated[str, AfterValidator(_separator)] | None = None
    """The character between cells, or `tab`, or `space`, or `tabs` for any run of tabs."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark."""
    thousands: Annotated[str, AfterValidator(_thousands)] | None = None
    """The mark between thousands: a comma, a point, an apostrophe, `space` or `none`."""
    encoding: str | None = None
    """The encoding of text that is not UTF-8, UTF-16 or Windows-1252, such as `shift_jis`."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.path and self.url:
            raise ValueError("takes either `path` or `url`, not both")
        if bool(self.url) != bool(self.sha256):
            raise ValueError("needs `url` and `sha256` together, so that the data cannot change")
        if self.decimal and self.decimal == self.thousands:
            raise ValueError("needs different marks for `decimal` and `thousands`")
        if self.independent and (self.subject or self.time):
            raise ValueError("cannot be `independent` and have a `subject` or a `time`")
        if self.subject and self.subject == self.time:
            raise ValueError("needs different columns for `subject` and `time`")
        if self.header is False and self.rows_under_header:
            raise ValueError("cannot have rows under the header if `header` is false")
        return self

    @property
    def rows_under_header(self) -> int:
        """How many rows the options place between the header and the data."""
        rows = self.annotation_rows or 0
        return (self.skip_after_header or 0) + (rows if isinstance(rows, int) else len(rows))

    def changed(self, **options: object) -> Self:
        return self.model_copy(update=options)

    def split_column(self, names: Iterable[str]) -> str | None:
        """The column among `names` that `--each` splits by. Labels may repeat across its levels."""
        return None

    def annotating(self, names: Container[str]) -> "ReadOptions":
        """With `subject`, `time` and `dates` as annotations, if they are among these columns."""
        given = (self.subject, self.time, *(self.dates or ()))
        more = [name for name in given if name and name in names]
        return self.changed(annotations=(*self.annotations, *more))

    def is_label(self, stored: str) -> bool:
        """Whether the column of this name in the file must keep its text, as `007` or `3 b`."""
        name = (self.rename or {}).get(stored, stored)
        return name == self.index or _is_listed(name, self.categorical) or is_label_name(name)

    def mentions(self, stored: str) -> bool:
        """Whether an option gives a role to the column of this name in the file."""
        name = (self.rename or {}).get(stored, stored)
        lists = (self.variables or (), self.annotations, self.categorical, self.dates or ())
        return name == self.index or any(_is_listed(name, listed) for listed in lists)

    def allow(self, source: str, *fitting: str) -> None:
        """Refuse options that choose what the source does not have, rather than ignore them."""
        problems = Problems()
        for name in _OF_SOME_FORMATS:
            if name not in fitting and getattr(self, name) is not None:
                problems.add(f"`{name}` does not apply to {source}. Remove it.", option=name)
        problems.raise_any()


def _is_listed(name: str, listed: tuple[str, ...]) -> bool:
    return bool(listed) and any(
        name == each or ("*" in each and fits(name, each)) for each in listed
    )


DEFAULTS = ReadOptions.model_construct()
