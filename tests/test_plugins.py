import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import reportgen
from reportgen import registry

PAGE = (Path(__file__).parents[1] / "docs" / "extending.md").read_text(encoding="utf-8")
CODE, SPEC, COMMAND, PROJECT = (
    "\n".join(re.findall(f"```{language}\n(.*?)```", PAGE, re.DOTALL))
    for language in ("python", "yaml", "sh", "toml")
)


@pytest.fixture(autouse=True)
def manual(folder):
    """The manual's plugin and spec, in the working folder."""
    (folder / "extra.py").write_text(CODE)
    (folder / "spec.yaml").write_text(SPEC)
    yield
    registry.load_plugins([])


@pytest.fixture
def installed(folder):
    """The same plugin as a package. Gives a function that runs Python with it on the path."""
    site = folder / "site"
    (site / "my_package").mkdir(parents=True)
    (site / "my_package" / "__init__.py").touch()
    (folder / "extra.py").rename(site / "my_package" / "extra.py")
    (site / "extra-1.dist-info").mkdir()
    (site / "extra-1.dist-info" / "METADATA").write_text("Name: extra\nVersion: 1\n")
    points = PROJECT.replace("project.entry-points.", "").replace('"', "")
    (site / "extra-1.dist-info" / "entry_points.txt").write_text(points)
    return lambda *arguments: python(*arguments, path=site)


def python(*arguments, path=""):
    paths = os.pathsep.join([str(Path(reportgen.__file__).parents[1]), str(path)])
    environment = os.environ | {"PYTHONPATH": paths}
    return subprocess.run(
        [sys.executable, *arguments], env=environment, capture_output=True, text=True, timeout=120
    )


def assert_built(folder):
    page = (folder / "spec.html").read_text(encoding="utf-8")
    assert "Left out as steady: flipper_length_mm." in page
    assert re.search(r"Scores on PC2 \([\d.]+%\) run from -", page)


def test_the_manuals_plugin_builds_in_worker_processes(folder):
    done = python("-m", *COMMAND.split(), "--format", "html", "--jobs", "2")
    assert done.returncode == 0, done.stderr
    assert_built(folder)


def test_the_manuals_treatment_is_repeated_on_projected_rows(folder):
    (treatment,) = re.findall("```py\n(.*?)```", PAGE, re.DOTALL)
    (call,) = re.findall(r"`(source\.treat\(.*?)`", PAGE)
    (folder / "extra.py").write_text(
        "from dataclasses import dataclass\nimport numpy\n"
        "from reportgen.dataset import Treatment\nfrom reportgen.kinds import Step\n"
        f"{treatment}\nclass Shrink(Step):\n    kind = 'shrink'\n"
        f"    def run(self, source, context):\n        return {call}\n"
    )
    (folder / "old.csv").write_text("a,b\n1.5,5.0\n2.0,1.5\n0.5,2.5\n")
    (folder / "new.csv").write_text("a,b\n3.0,2.5\n1.0,7.5\n")
    registry.load_plugins(["extra.py"])
    steps = [{"read": {"path": "new.csv", "name": "new"}}, "shrink", "pca", {"project": "new"}]
    values = reportgen.run({"data": "old.csv", "steps": steps})["project.values"]
    assert values.to_numpy().tolist() == [[1.5, 0.5], [0.5, 1.5]]


def test_an_installed_plugin_needs_no_option(installed, folder):
    done = installed("-m", "reportgen", "build", "spec.yaml", "--format", "html")
    assert done.returncode == 0, done.stderr
    assert_built(folder)


def test_installed_plugins_load_only_for_an_unknown_kind(installed):
    script = """
import reportgen, reportgen.registry
for spec in ({"data": "penguins.csv", "steps": ["pca"], "report": ["scree"]}, "spec.yaml"):
    reportgen.validate(spec)
    print([file.name for file in reportgen.registry.plugin_files()])
"""
    assert installed("-c", script).stdout == "[]\n['__init__.py', 'extra.py']\n"


def test_a_broken_installed_plugin_is_named(installed, folder):
    (folder / "site" / "my_package" / "extra.py").write_text("import absent")
    done = installed("-m", "reportgen", "validate", "spec.yaml")
    assert done.returncode == 2
    assert "the installed plugin 'extra' does not load: ModuleNotFoundError" in done.stderr


def test_every_tool_knows_a_plugins_kinds(cli):
    assert cli("validate", "spec.yaml").exit_code == 2
    assert cli("validate", "spec.yaml", "--plugin", "extra.py").exit_code == 0
    explained = cli("explain", "drop_steady", "--plugin", "extra.py").stdout
    assert "The least standard deviation to keep" in explained
    schema = json.loads(cli("schema", "--plugin", "extra.py").stdout)
    assert "block.score_histogram" in schema["definitions"]


def test_a_spec_cannot_name_a_plugin(cli, folder):
    (folder / "spec.yaml").write_text("plugin: extra.py\nplugins: [extra.py]\n" + SPEC)
    assert "there is no key 'plugins'" in cli("validate", "spec.yaml").stderr
    assert registry.plugin_files() == []


def test_an_edit_that_keeps_size_and_time_is_seen(folder):
    file = folder / "extra.py"
    registry.load_plugins([file, "extra.py"])
    assert len(registry.plugin_files()) == 1
    before = file.stat()
    file.write_text(CODE.replace("= 0.05", "= 0.07"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    registry.load_plugins([file])
    assert registry.step_kinds()["drop_steady"]().below == 0.07


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x = 1\nx +", "extra.py:2: this plugin does not load: SyntaxError: invalid syntax."),
        ("\n\nimport absent", "extra.py:3: this plugin does not load: ModuleNotFoundError: No mod"),
        ("from reportgen.steps.bin import Bin", "extra.py: this declares no kind."),
        (CODE.replace('"drop_steady"', '"pca"'), "extra.py: the kind 'pca' exists already."),
        (CODE.replace("def run", "def ran"), "extra.py: Steady has no method `run`. Add it."),
        (CODE.replace('main = "axis"', 'main = "a"'), "extra.py: `main` of Histogram must name"),
    ],
    ids=["syntax", "import", "empty", "taken", "abstract", "main"],
)
def test_a_bad_plugin_gets_a_message(cli, folder, code, message):
    (folder / "extra.py").write_text(code)
    result = cli("validate", "spec.yaml", "--plugin", "extra.py")
    assert result.exit_code == 2
    assert result.stderr.startswith(message)


def test_a_missing_plugin_gets_a_message(cli):
    assert "cannot read no.py" in cli("validate", "spec.yaml", "--plugin", "no.py").stderr


SAYS = """
import importlib.util, pathlib, runpy, sys
from reportgen.document import Prose
from reportgen.kinds import Block

HERE = pathlib.Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "elsewhere"))
%s

class Says(Block):
    kind = "says"
    needs = "dataset"

    def show(self, source, context):
        %s
        return [Prose(f"It says {WORD}.")]
"""
LOADINGS = {
    "at the top": ("from own_words.inner import WORD", "pass"),
    "in a method": ("", "from own_words import inner; WORD = inner.WORD"),
    "through another": ("", "from own_relay import WORD"),
    "by a computed name": ("WORD = importlib.import_module('own_' + 'words.inner').WORD", "pass"),
    "late, by a name": ("", "WORD = importlib.import_module('own_words.inner').WORD"),
    "by its path": ("", "WORD = runpy.run_path(str(HERE / '../lib/inner.py'))['WORD']"),
    "from a path set late": ("", "sys.path.append(str(HERE / '../lib')); from inner import WORD"),
}


@pytest.mark.parametrize("loading", LOADINGS)
@pytest.mark.parametrize("process", ["the same", "a new one"])
def test_an_edit_to_a_module_that_a_plugin_loads_is_seen(folder, monkeypatch, loading, process):
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    for name in ("plugins", "lib", "elsewhere/own_words"):
        Path(name).mkdir(parents=True)
    Path("plugins/says.py").write_text(SAYS % LOADINGS[loading])
    Path("elsewhere/own_relay.py").write_text("from own_words.inner import WORD")
    Path("spec.yaml").write_text("data: penguins.csv\nreport: [says]")
    for word in ("old", "new"):
        for module in map(Path, ("elsewhere/own_words/inner.py", "lib/inner.py")):
            module.write_text(f"WORD = '{word}'")
            os.utime(module, (1e9, 1e9))
        if process == "the same":
            reportgen.build("spec.yaml", formats="html", plugins=["plugins/says.py"], jobs=1)
        else:
            options = ["--format", "html", "--plugin", "plugins/says.py", "-j", "1"]
            assert python("-m", "reportgen", "build", "spec.yaml", *options).returncode == 0
        assert f"It says {word}." in Path("spec.html").read_text()


def test_a_module_of_the_calling_program_is_neither_replaced_nor_trusted(folder):
    Path("own_words.py").write_text("WORD = 'saved'")
    Path("says.py").write_text(SAYS % ("import own_words", "WORD = own_words.WORD"))
    Path("spec.yaml").write_text("data: penguins.csv\nreport: [says]")
    build = "reportgen.build('spec.yaml', formats='html', plugins=['says.py'], jobs=1);"
    for word, first in (("set", "import own_words; own_words.WORD = 'set';"), ("saved", "")):
        edit = "print('#', file=open('says.py', 'a'), flush=True);"
        assert python("-c", f"import reportgen; {first}{build}{edit}{build}").returncode == 0
        assert f"It says {word}." in Path("spec.html").read_text()


def test_a_plugin_with_plain_imports_is_cached(folder):
    Path("own_words.py").write_text("WORD = 'saved'")
    Path("says.py").write_text(SAYS % ("", "from own_words import WORD; print('shown')"))
    Path("spec.yaml").write_text("data: penguins.csv\nreport: [says]")
    command = ["-m", "reportgen", "build", "spec.yaml", "--format", "html", "--plugin", "says.py"]
    assert ["shown" in python(*command).stdout for _ in range(2)] == [True, False]


def test_an_edit_to_an_installed_plugin_is_seen_by_a_running_program(installed, folder):
    script = """
import pathlib, reportgen
source = pathlib.Path("site/my_package/extra.py")
for words in ("steady", "stable"):
    source.write_text(source.read_text().replace("as steady", f"as {words}"))
    print(reportgen.build("spec.yaml", formats="html", jobs=1).notices[1].message)
"""
    said = installed("-c", script).stdout
    assert re.findall(r"as (\w+)", said) == ["steady", "stable"]
