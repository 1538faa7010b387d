"""A report depends on its inputs alone, and says what those were."""

import hashlib
import html
import os
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_info, threadpool_limits

import reportgen
from reportgen._support.resources import shipped

ANOTHER_DAY = "import time; now = time.time; time.time = lambda: now() + 4e7"


def test_no_change_of_environment_changes_a_byte(write_spec, command, contents, folder):
    write_spec(blocks=["scree", "individuals: {color: species}"])
    command("build", "spec.yaml", "-o", "first", "-j", "2", env={"PYTHONHASHSEED": "1"})
    (elsewhere := folder / "élise's files").mkdir()
    for name in ("spec.yaml", "penguins.csv"):
        shutil.copy(name, elsewhere)
    (elsewhere / "matplotlibrc").write_text("lines.linewidth: 9\nfont.size: 30\n")
    changed = {
        **{"PYTHONHASHSEED": "2", "TZ": "Asia/Kathmandu", "LC_ALL": "C", "PYTHONUTF8": "0"},
        **{"USER": "elise", "OPENBLAS_NUM_THREADS": "2", "MATPLOTLIBRC": str(elsewhere)},
        "SOURCE_DATE_EPOCH": "86400",
    }
    options = ["-o", folder / "second", "-j", "1", "--no-cache"]
    command("build", elsewhere / "spec.yaml", *options, env=changed, first=ANOTHER_DAY, cwd="/")
    first = contents("first")
    assert set(first) == {"spec.html", "spec.pdf", "spec.results.json"}
    assert contents("second") == first
    assert not any(str(folder).encode() in content for content in first.values())


def test_the_callers_blas_threads_change_nothing_and_are_left_as_they_were():
    values = np.random.default_rng(0).normal(size=(900, 400))
    spec = {"steps": [{"pca": {"components": 5}}]}
    scores = []
    for threads in (1, 4):
        with threadpool_limits(threads, "blas"):
            scores.append(reportgen.run(spec, data=values)["pca.scores"].to_numpy().tobytes())
            blas = [each for each in threadpool_info() if each["user_api"] == "blas"]
            assert threads in {each["num_threads"] for each in blas}
    assert scores[0] == scores[1]


def provenance(page):
    section = page.decode().partition('class="provenance"')[2].partition("</main>")[0]
    return html.unescape(re.sub("<[^>]*>", " ", section))


def sha256(path):
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def test_the_provenance_names_inputs_parameters_seeds_and_versions(write_spec, build, folder):
    Path("intro.md").write_text("Hello.")
    write_spec(("report:", "  - power_method: {seed: 41}\nreport:"), blocks=["include: intro.md"])
    text = provenance(build(data=folder / "penguins.csv", params={"kept": 2})["spec.html"])
    for name in ("penguins.csv", "spec.yaml", "intro.md"):
        assert re.search(rf"\s{name}\s+{sha256(name)}\s", text)
    assert re.search(r"kept\s+2\s.*power_method\s+41\s", text, re.DOTALL)
    assert f"numpy {np.__version__}" in text
    assert "reportgen build spec.yaml --data penguins.csv -P kept=2 " in text


def test_the_command_in_a_report_rebuilds_it(write_spec, cli, contents):
    write_spec(("{kept: 3}", "{kept: 3, who: x, pair: [a]}"))
    settings = ["-P", "who=Léa's $HOME", "-P", "pair=['a, b', 2]", "--each", "island=Dream"]
    assert cli("build", "spec.yaml", "-o", "a", "--format", "html", *settings).exit_code == 0
    text = provenance(contents("a")["spec-Dream.html"])
    words = shlex.split(re.search("reportgen (build .*)", text)[1])
    assert cli(*words, "-o", "b", "--format", "html", "--no-cache").exit_code == 0
    assert contents("b") == contents("a")


def test_a_student_file_is_the_same_whatever_the_solutions(write_spec, build):
    files = []
    for answer in ("17", "42"):
        Path(f"answer-{answer}.md").write_text("It is {{ params.answer }}.")
        exercise = f"exercise: {{question: 'Why?', solution: [include: answer-{answer}.md]}}"
        write_spec(("{kept: 3}", "{kept: 3, answer: 0}"), blocks=[exercise])
        files.append(build(params={"answer": answer}))
    assert files[0]["spec.html"] == files[1]["spec.html"]
    assert sha256("penguins.csv") in provenance(files[0]["spec.html"])
    assert "answer=42" in provenance(files[1]["spec-solutions.html"])
    assert set(files[0]) == {"spec.html", "spec-solutions.html", "spec-solutions.results.json"}
    assert set(build(edition="student")) == {"spec.html"}


def test_data_from_python_are_digested_and_never_stale(write_spec, build):
    write_spec()
    frame = pd.read_csv("penguins.csv")
    first = build(data=frame)
    assert build(data=frame) == first
    frame.loc[0, "body_mass_g"] += 1000
    second = build(data=frame)
    assert second == build(data=frame, cache=False)
    digests = [
        re.search(r"as read\s+(\w{64})", provenance(f["spec.html"])) for f in (first, second)
    ]
    assert digests[0][1] != digests[1][1]


def test_a_report_written_among_its_data_does_not_change_the_next(build, folder):
    shutil.copytree(Path(shipped("data"), "pbmc700"), "cells")
    Path("spec.yaml").write_text(
        "data: cells\nreport:\n- text: '{{ data.values.shape }}'\n- table: data"
    )
    assert build(output="cells", export="csv") == build(output="cells", export="csv")
    assert "spec.html" in os.listdir("cells")  # noqa: PTH208


def test_a_project_that_is_its_own_theme_can_be_built_again(write_spec, cli, contents):
    Path("main.html.j2").write_text("{% extends theme %}")
    write_spec(("title", "templates: .\ntitle"))
    arguments = ["spec.yaml", "--format=html", "-o", "site", "--each", "kept=2", "--junit", "x.xml"]
    assert cli("build", *arguments).exit_code == 0
    first = contents("site")
    assert cli("build", *arguments).exit_code == 0
    assert contents("site") == first
    assert sha256("main.html.j2") in provenance(first["spec-2.html"])
