"""The `reportgen` command."""

import atexit
import gc
import io
import os
import sys
from typing import Annotated

import typer

from reportgen._support.version import __version__
from reportgen.cli import build, diff, init, reference, serve, show, validate

app = typer.Typer(
    add_completion=True,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(build.build)
app.command()(show.show)
app.command()(init.init)
app.command()(validate.validate)
app.command()(serve.serve)
app.command()(diff.diff)
app.command()(reference.explain)
app.command()(reference.schema)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"reportgen {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """PCA reports in HTML and PDF from a YAML spec."""


def _keep_freed_memory() -> None:
    """glibc gives each block's arrays back to the system, and pays for every page again."""
    if sys.platform == "linux":
        import ctypes

        trim_threshold, mmap_threshold = -1, -3
        if set_option := getattr(ctypes.pythonapi, "mallopt", None):
            set_option(trim_threshold, 40 << 20)
            set_option(mmap_threshold, 16 << 20)


def _print_any_letter() -> None:
    """On Windows a pipe has a code page such as cp1252, which lacks λ and most users' labels."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and stream.isatty():
            stream.reconfigure(errors="backslashreplace")
        elif isinstance(stream, io.TextIOWrapper):
            # On standard output, a file's name that is not UTF-8 must keep its bytes.
            errors = "surrogateescape" if stream is sys.stdout else "backslashreplace"
            stream.reconfigure(encoding="utf-8", errors=errors)


def main() -> None:
    # Work is spread over blocks and figures. Threads inside BLAS would only compete with that.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Looking for pydantic's plugins reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    # Imports make many objects and no garbage, and what is left at the end needs no sweeping.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    _keep_freed_memory()
    _print_any_letter()
    app(prog_name="reportgen")
