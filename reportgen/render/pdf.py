"""Lays out a page's HTML as a PDF."""

import contextlib
import gc
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from reportgen.errors import Notice, ReportError, listing
from reportgen.render import fonts, paging, patches, printable, svg_text
from reportgen.render.patches import Patch

INSTALL_PANGO = (
    "a PDF needs the Pango library. Install it, or build with `--format html`.\n"
    "  Debian, Ubuntu: sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0\n"
    "  Fedora: sudo dnf install pango\n"
    "  macOS: brew install pango\n"
    "  conda, on any system: conda install -c conda-forge pango"
)
_MISSING = b"%missing glyphs:"
_while_loading: contextlib.AbstractContextManager[Any] = contextlib.nullcontext()


def load_silently() -> None:
    """Without Pango, WeasyPrint prints advice of its own on standard output as it loads.

    All threads share that stream, so only a program that owns the process may ask for this.
    """
    global _while_loading
    _while_loading = contextlib.redirect_stdout(None)


def _weasyprint() -> Any:
    try:
        with _while_loading:
            import weasyprint
    except OSError:
        raise ReportError(INSTALL_PANGO) from None
    return weasyprint


class _Log:
    """WeasyPrint only logs an image or a letter that it cannot draw, and carries on without it."""

    def __init__(self) -> None:
        self.errors: list[str] = []
        self.missing: set[str] = set()

    def patches(self, logger: object) -> list[Patch]:
        """A handler would hear nothing from a logger that the calling program has silenced."""
        return [Patch(logger, "error", self._error), Patch(logger, "warning", self._warning)]

    def _error(self, _: object, message: object, *values: object, **options: object) -> None:
        self.errors.append((str(message) % values if values else str(message))[:200])

    def _warning(self, _: object, message: object, *values: object, **options: object) -> None:
        if str(message).startswith(".notdef"):
            self.missing.add(f"{values[-1]:04X}")

    def record(self, file: Any) -> None:
        from pydyf import Stream

        if self.missing:
            file.add_object(Stream([_MISSING + " ".join(sorted(self.missing)).encode()]))


def _fetcher(weasyprint: Any, archival: bool) -> Any:
    """Serves what the page itself holds and the shipped fonts, and nothing else."""
    respond = weasyprint.urls.URLFetcherResponse

    class Fetcher(weasyprint.urls.URLFetcher):  # type: ignore[misc]
        def fetch(self, url: str, headers: object = None) -> Any:
            if font := fonts.SHIPPED.get(url):
                return respond(url, font.path.read_bytes())
            response = super().fetch(url, headers)
            if response.content_type == "image/svg+xml":
                return respond(url, printable.svg(response.read()), response.headers)
            if response.content_type.startswith("image/"):
                return respond(url, printable.raster(response.read(), archival), response.headers)
            return response

    return Fetcher(allowed_protocols=["data"], fail_on_errors=True)


@contextlib.contextmanager
def _seldom_collecting() -> Iterator[None]:
    """Layout makes many objects that all stay alive, and looking them over takes a fifth of it."""
    usual = gc.get_threshold()
    gc.set_threshold(500_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _undated(font: Callable[..., object], *arguments: object, **options: object) -> Any:
    """Where HarfBuzz cannot subset fonts, fontTools does, and would stamp them with the time."""
    return font(*arguments, **options, recalcTimestamp=False)


def _forbid_smoothing(file: Any) -> None:
    """PDF/A allows no image to ask for interpolation."""
    for item in file.objects:
        if "Interpolate" in getattr(item, "extra", ()):
            item.extra["Interpolate"] = "false"


@contextlib.contextmanager
def _font_store(weasyprint: Any) -> Iterator[Any]:
    """WeasyPrint's font store, which we clean up: in a worker, its files would stay for ever."""
    store = weasyprint.text.fonts.FontConfiguration()
    try:
        yield store
    finally:
        store.__del__()


def pdf(html: str) -> bytes:
    weasyprint, log = _weasyprint(), _Log()
    # Text that anyone typed is escaped, so only the template can have written this tag.
    archival = '<meta name="pdf-variant"' in html

    def finish(_: object, file: object) -> None:
        log.record(file)
        if archival:
            _forbid_smoothing(file)

    changes = [
        *log.patches(weasyprint.LOGGER),
        *paging.patches(weasyprint),
        *svg_text.patches(weasyprint),
        Patch(weasyprint.pdf.fonts, "TTFont", _undated),
    ]
    with patches.applied(*changes), _seldom_collecting(), _font_store(weasyprint) as store:
        page = weasyprint.HTML(string=html, url_fetcher=_fetcher(weasyprint, archival))
        variant = "pdf/a-3u" if archival else None
        try:
            content: bytes = page.write_pdf(
                font_config=store, finisher=finish, pdf_tags=True, pdf_variant=variant
            )
        except weasyprint.urls.FatalURLFetchingError as error:
            log.errors.append(str(error)[:200])
    if log.errors:
        raise ReportError(f"the PDF would be incomplete: {log.errors[0]}")
    if archival and log.missing:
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
