"""The options of the `read` step. They load without numpy, as every declaration does."""

from collections.abc import Container, Iterable
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, model_validator

from reportgen.errors import Problems
from reportgen.options import FilePath, Options, Several

_MARKS = {"tab": "\t", "\\t": "\t", "space": " ", "spaces": " ", "comma": ",", "semicolon": ";"}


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
    if len(mark) != 1 or not mark.isascii() or mark.isalnum() or mark in '"\r\n\0':
        raise ValueError(f"must be one character such as ';', or tab or space, not '{value}'")
    return str(mark)


def _thousands(value: str) -> str:
    if (mark := (_MARKS | {"none": ""}).get(value, value)) not in (",", ".", " ", "'", ""):
        raise ValueError(f"must be a comma, a point, an apostrophe, space or none, not '{value}'")
    return str(mark)


def _in_a_list(value: object) -> object:
    return [value] if isinstance(value, dict) else value


class ReadOptions(Options):
    """An option that is None is to be detected."""

    path: FilePath | None = None
    """Delimited text, a workbook, Parquet, Feather, 10x data, AnnData, MuData, or an archive."""
    url: Annotated[str, AfterValidator(_web_address)] | None = None
    """Where to download the data from, once, instead of `path`. It needs `sha256`."""
    sha256: Annotated[str, AfterValidator(_checksum)] | None = None
    """The checksum of the download."""
    member: str | None = None
    """The file or folder to read inside a zip or tar archive."""
    columns: Several[str] | None = None
    """A name for each column, for a file with no header. By default, `V1`, `V2` and so on."""
    index: str | None = None
    """The column that labels the rows."""
    variables: Several[str] | None = None
    """The columns to analyse. All the others become annotations."""
    annotations: Several[str] = ()
    """Columns to keep out of the analysis, besides those that are detected."""
    categorical: Several[str] = ()
    """Annotations whose numbers stand for groups, not quantities."""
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
    transpose: bool = False
    """Whether the file has variables in rows and individuals in columns, as gene counts do."""
    metadata: FilePath | None = None
    """A sample sheet, whose columns join the annotations by row label."""
    sheet: str | None = None
    """The sheet of a workbook, by name or by position from 1. By default, the first."""
    hidden: Literal["skip", "read"] | None = None
    """What to do with the rows and columns of a sheet that are hidden or filtered out."""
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
    separator: Annotated[str, AfterValidator(_separator)] | None = None
    """The character between cells, or `tab` or `space`."""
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
        return self

    def changed(self, **options: object) -> Self:
        return self.model_copy(update=options)

    def split_column(self, names: Iterable[str]) -> str | None:
        """The column among `names` that `--each` splits by. Labels may repeat across its levels."""
        return None

    def annotating(self, names: Container[str]) -> "ReadOptions":
        """With `subject` and `time` among the annotations, if they are among these columns."""
        more = [name for name in (self.subject, self.time) if name and name in names]
        return self.changed(annotations=(*self.annotations, *more))

    def allow(self, source: str, *fitting: str) -> None:
        """Refuse options that choose what the source does not have, rather than ignore them."""
        problems = Problems()
        for name in ("columns", "sheet", "hidden", "layer", "modality", "genome", "feature_type"):
            if name not in fitting and getattr(self, name) is not None:
                problems.add(f"`{name}` does not apply to {source}. Remove it.", option=name)
        problems.raise_any()


DEFAULTS = ReadOptions.model_construct()
