"""What keeps the source easy to find one's way in. `lint-imports` holds the layers."""

import re
from collections import Counter
from importlib import import_module
from pathlib import Path

import pytest

import reportgen

PACKAGE = Path(reportgen.__file__).parent


def test_the_root_holds_little():
    assert len(list(PACKAGE.glob("*.py"))) <= 12


def test_no_two_classes_share_a_name():
    source = "\n".join(path.read_text("utf-8") for path in PACKAGE.rglob("*.py"))
    names = Counter(re.findall(r"^class _?(\w+)", source, re.MULTILINE))
    assert [name for name, count in names.items() if count > 1] == []


def test_the_tour_names_every_part():
    tour = (Path(__file__).parents[1] / "docs" / "source.md").read_text("utf-8")
    parts = [path for path in PACKAGE.iterdir() if not path.name.startswith("__")]
    names = [path.name + "/" * path.is_dir() for path in parts if path.suffix in ("", ".py")]
    assert [name for name in names if f"`{name}`" not in tour] == []


@pytest.mark.parametrize(
    ("module", "names"),
    [
        ("errors", "ReportError"),
        ("kinds", "Step Block"),
        ("options", "Positive FilePath"),
        ("blocks.base", "Axis Captioned Numbered"),
        ("document", "Prose Figure Table Check Group"),
        ("registry", "load_plugins"),
        ("table", "Table"),
    ],
)
def test_the_names_that_plugins_of_the_first_release_import(module, names):
    assert set(names.split()) <= set(vars(import_module(f"reportgen.{module}")))
