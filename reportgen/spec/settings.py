"""What a spec says of the document as a whole."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from reportgen.document import Prose
from reportgen.options import Colour, ColumnName, FilePath, Integer, Options, Several

_any_case = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)


class DisplayName(Options):
    name: str | None = None
    """What to call the column."""
    unit: str | None = None
    """Follows the name in tables and figures, while the values are in that unit."""


def _name_alone(value: object) -> object:
    return {"name": value} if isinstance(value, str) else value


class Settings(Options):
    title: str = "Report"
    """The title."""
    subtitle: str | None = None
    """A line under the title."""
    author: Several[str] = ()
    """One author or a list."""
    date: str | None = None
    """Printed as typed."""
    lang: Annotated[str, Field(pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]+)*$")] = "en"
    """The language of the text, such as `en` or `fr-CA`."""
    abstract: Prose | None = None
    """Markdown set apart under the title."""
    contents: bool = True
    """Whether a report with headings gets a table of contents. A printed handout has none."""
    echo: bool = False
    """Whether every figure and table comes after the YAML that asked for it."""
    bibliography: FilePath | None = None
    """A BibTeX file. The works that the text cites are listed at the end."""
    columns: dict[ColumnName, Annotated[DisplayName, BeforeValidator(_name_alone)]] = Field(
        default_factory=dict
    )
    """What readers see in place of a column's name: `{sex: Sex, mass_g: {name: Mass, unit: g}}`."""
    solutions: Literal["inline", "appendix"] = "inline"
    """Where the PDF puts solutions: each under its question, or all at the end."""
    answer_lines: Annotated[Integer, Field(ge=0, le=200)] = 0
    """Ruled lines to write on under each question, in the student's PDF."""

    theme: Literal["report", "handout"] = "report"
    """`handout` is compact, sparing of ink, and asks for the student's name."""
    paper: Annotated[Literal["a4", "letter"], _any_case] = "a4"
    """The size of the PDF's pages."""
    pdf_a: bool = False
    """Whether the PDF follows the archival standard PDF/A-3u."""
    accent: Colour | None = None
    """The colour of links, numbers and rules."""
    palette: Several[Colour] = ()
    """The colours of groups in every figure. The first is that of plain bars and points."""
    logo: FilePath | None = None
    """A PNG, JPEG or SVG file, shown beside the title."""
    font: FilePath | None = None
    """A TrueType or OpenType file for the text and the figures."""
    bold_font: FilePath | None = None
    """The bold face of `font`."""
    italic_font: FilePath | None = None
    """The italic face of `font`."""
    templates: FilePath | None = None
    """A folder with a `main.html.j2` that extends the theme and overrides some of its blocks."""
