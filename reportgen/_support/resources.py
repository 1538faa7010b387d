"""Finds the folders that ship beside the code."""

from pathlib import Path
from typing import Literal


def shipped(folder: Literal["templates", "analyses", "data"]) -> Path:
    """A wheel holds these folders inside the package, and a checkout beside it."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder
