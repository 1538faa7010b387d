"""What a spec says of the document as a whole."""

from typing import Annotated

from pydantic import Field

from reportgen.document import Prose
from reportgen.options import Options, Several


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
    """Whether a report with headings gets a table of contents."""
    echo: bool = False
    """Whether every figure and table comes after the YAML that asked for it."""
