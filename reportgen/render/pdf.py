"""Lays out a page's HTML as a PDF."""

import contextlib
import io
import logging
from typing import Any

from reportgen.errors import ReportError

INSTALL_PANGO = (
    "a PDF needs the Pango library. Install it, or build with `--format html`.\n"
    "  Debian, Ubuntu: sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0\n"
    "  Fedora: sudo dnf install pango\n"
    "  macOS: brew install pango\n"
    "  conda, on any system: conda install -c conda-forge pango"
)


def _weasyprint() -> Any:
    try:
        # It prints advice of its own when a library is missing.
        with contextlib.redirect_stdout(io.StringIO()):
            import weasyprint
    except OSError:
        raise ReportError(INSTALL_PANGO) from None
    return weasyprint


class _Errors(logging.Handler):
    """WeasyPrint only logs an image that it cannot draw, and carries on without it."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage()[:200])


def pdf(html: str) -> bytes:
    weasyprint = _weasyprint()
    fetcher = weasyprint.urls.URLFetcher(allowed_protocols=["data"], fail_on_errors=True)
    errors, logger = _Errors(), logging.getLogger("weasyprint")
    logger.addHandler(errors)
    try:
        content: bytes = weasyprint.HTML(string=html, url_fetcher=fetcher).write_pdf()
    except weasyprint.urls.FatalURLFetchingError as error:
        errors.messages.append(str(error)[:200])
    finally:
        logger.removeHandler(errors)
    if errors.messages:
        raise ReportError(f"the PDF would be incomplete: {errors.messages[0]}")
    return content
