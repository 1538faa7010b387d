"""Lays out a page's HTML as a PDF."""

import contextlib
import gc
import io
import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from reportgen.errors import Notice, ReportError, listing
from reportgen.render import fonts, markers, paging

INSTALL_PANGO = (
    "a PDF needs the Pango library. Install it, or build with `--format html`.\n"
    "  Debian, Ubuntu: sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0\n"
    "  Fedora: sudo dnf install pango\n"
    "  macOS: brew install pango\n"
    "  conda, on any system: conda install -c conda-forge pango"
)
_DATE = "SOURCE_DATE_EPOCH"
_MISSING = b"%missing glyphs:"


@cache
def _weasyprint() -> Any:
    try:
        # It prints advice of its own when a library is missing.
        with contextlib.redirect_stdout(io.StringIO()):
            import weasyprint
    except OSError:
        raise ReportError(INSTALL_PANGO) from None
    paging.install(weasyprint.layout.block)
    markers.install(weasyprint.svg)
    return weasyprint


class _Log(logging.Handler):
    """WeasyPrint only logs an image or a letter that it cannot draw, and carries on without it."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.errors: list[str] = []
        self.missing: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.levelno >= logging.ERROR:
            self.errors.append(message[:200])
        elif message.startswith(".notdef"):
            self.missing.update(re.findall(r"\(U\+(\w+)\)$", message))

    def record(self, _: Any, file: Any) -> None:
        from pydyf import Stream

        if self.missing:
            file.add_object(Stream([_MISSING + " ".join(sorted(self.missing)).encode()]))


def _fetcher(weasyprint: Any) -> Any:
    """Serves what the page itself holds and the shipped fonts, and nothing else."""

    class Fetcher(weasyprint.urls.URLFetcher):  # type: ignore[misc]
        def fetch(self, url: str, headers: Any = None) -> Any:
            if font := fonts.SHIPPED.get(url):
                return weasyprint.urls.URLFetcherResponse(url, font.path.read_bytes())
            return super().fetch(url, headers)

    return Fetcher(allowed_protocols=["data"], fail_on_errors=True)


@contextlib.contextmanager
def _logged() -> Iterator[_Log]:
    log, logger = _Log(), logging.getLogger("weasyprint")
    logger.addHandler(log)
    passed_on, logger.propagate = logger.propagate, False
    try:
        yield log
    finally:
        logger.removeHandler(log)
        logger.propagate = passed_on


@contextlib.contextmanager
def _seldom_collecting() -> Iterator[None]:
    """Layout makes many objects that all stay alive, and looking them over takes a fifth of it."""
    usual = gc.get_threshold()
    gc.set_threshold(500_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@contextlib.contextmanager
def _timeless() -> Iterator[None]:
    """Where HarfBuzz cannot subset fonts, fontTools does, and stamps them with this date."""
    usual = os.environ.get(_DATE)
    os.environ[_DATE] = "0"
    try:
        yield
    finally:
        del os.environ[_DATE]
        os.environ.update({} if usual is None else {_DATE: usual})


@contextlib.contextmanager
def _font_store(weasyprint: Any) -> Iterator[Any]:
    """It leaves copies of the fonts on disk until it is collected, which in a worker is never."""
    store = weasyprint.text.fonts.FontConfiguration()
    try:
        yield store
    finally:
        store.__del__()


def pdf(html: str) -> bytes:
    weasyprint = _weasyprint()
    with _logged() as log, _seldom_collecting(), _timeless(), _font_store(weasyprint) as store:
        page = weasyprint.HTML(string=html, url_fetcher=_fetcher(weasyprint))
        asked = page.etree_element.find("head/meta[@name='pdf-variant']")
        variant = None if asked is None else "pdf/a-3u"
        try:
            content: bytes = page.write_pdf(
                font_config=store, finisher=log.record, pdf_tags=True, pdf_variant=variant
            )
        except weasyprint.urls.FatalURLFetchingError as error:
            log.errors.append(str(error)[:200])
    if log.errors:
        raise ReportError(f"the PDF would be incomplete: {log.errors[0]}")
    if variant and log.missing:
        raise ReportError(f"PDF/A allows no missing letter. {_lacking(log.missing)}")
    return content


def notices(files: Mapping[str, bytes]) -> list[Notice]:
    """A PDF records the letters that it lacks, so one that is reused can still warn of them."""
    printed = [content for name, content in files.items() if name.endswith(".pdf")]
    records = [re.search(_MISSING + rb"([0-9A-F ]+)", content) for content in printed]
    codes = {code for record in records if record for code in record[1].decode().split()}
    return [Notice(_lacking(codes), warning=True)] if codes else []


def _lacking(codes: Iterable[str]) -> str:
    letters = listing(f"{chr(int(code, 16))} (U+{code})" for code in sorted(codes))
    return (
        f"No installed font has {letters}, which the PDF shows as a box. Install one that does, "
        "such as Noto Sans CJK, or name one as `font`."
    )


def try_out() -> None:
    """Print a page of one letter, which fails with the install line if a library is missing."""
    pdf("<html lang=en><title>0</title><p>0")


def warm_up() -> None:
    """Load WeasyPrint and Pango, before there is anything to print. Their absence can wait."""
    # Printing would start threads in Pango, and the worker has yet to fork.
    with contextlib.suppress(ReportError):
        _weasyprint()
