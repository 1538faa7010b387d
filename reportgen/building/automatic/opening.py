"""The top of the automatic spec: its title, and where its data are."""

import os
from collections.abc import Mapping
from pathlib import Path

from reportgen._support.messages import say
from reportgen._support.text import legible
from reportgen.building.automatic.lines import value

_SUGGESTIONS = {
    "index": ("NAME", "the column that labels the rows"),
    "annotations": ("[NAME]", "numeric columns to keep out of the analysis"),
    "categorical": ("[NAME]", "columns whose numbers stand for groups"),
    "subject": ("NAME", "who or what was measured more than once"),
    "time": ("NAME", "the column that orders the rows in time"),
    "independent": ("true", "if the rows have neither, though they may look so"),
    "transpose": ("true", "if the variables are in rows, as genes often are"),
    "metadata": ("samples.csv", "a sample sheet, joined by row label"),
}
CHECKS = [
    "# If a check fails, `build` exits 1. `reportgen show SPEC` lists the results to test.",
    "# checks:",
    "#   - pca.variance.cumulative.PC2 > 50",
    "#   - associations.shares.PC1.batch < 0.25   # a column `batch` explains under 25% of PC1",
]


def heading(path: Path | None) -> list[str]:
    title = "title: " + value(say("automatic-title"))
    if path is None:
        return [title]
    return [title, f"subtitle: {value(legible(Path(os.path.abspath(path)).name))}"]  # noqa: PTH100


def source(options: Mapping[str, object], folder: Path | None = None) -> list[str]:
    """Paths are written as seen from `folder`, which by default is the working one."""
    if not options:
        return ["data: {}"]
    lines = ["data:"]
    for name, option in options.items():
        written = _seen_from(folder, option) if isinstance(option, Path) else option
        lines.append(f"  {value(name)}: {value(written)}")
    lines.append("  # What is not set here is detected. `reportgen explain read` lists it all.")
    for name, (example, purpose) in _SUGGESTIONS.items():
        if name not in options:
            lines.append(f"  # {f'{name}: {example}':24}# {purpose}")
    return lines


def _seen_from(folder: Path | None, path: Path) -> str:
    # `..` leads out of the folder that a link points to, so folders are resolved first.
    whole = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    try:
        seen = path if folder is None else Path(os.path.relpath(whole, folder.resolve()))
    except ValueError:  # It is on another drive.
        seen = whole
    # A leading tilde would be read as someone's home.
    return (whole if str(seen).startswith("~") else seen).as_posix()
