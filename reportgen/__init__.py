"""PCA reports in HTML and PDF from a YAML spec."""

from reportgen._support.version import __version__
from reportgen.api import build, build_many, run, validate
from reportgen.engine.remote import scheduler
from reportgen.errors import ReportError

__all__ = ["ReportError", "__version__", "build", "build_many", "run", "scheduler", "validate"]
