import os
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from reportgen.cli.main import app
from reportgen.resources import shipped


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("REPORTGEN_CACHE", str(tmp_path_factory.mktemp("cache")))
    # Or builds that fail on purpose would annotate the workflow that runs the tests.
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)


@pytest.fixture(scope="session")
def shared():
    """Reference cases and other people's data, which lie beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no ../shared folder")
    return folder


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, which holds penguins.csv."""
    shutil.copy(shipped("data") / "penguins.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def cli(folder):
    """Runs the command in this process, in `folder`."""

    def run(*arguments):
        return CliRunner().invoke(app, [str(each) for each in arguments], catch_exceptions=False)

    return run
