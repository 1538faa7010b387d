"""The cache saves work, and never gives what a fresh build would not."""

import gzip
import json
import os
import random
import shutil
from pathlib import Path

import numpy as np
import pytest

import reportgen
from reportgen._support.resources import shipped
from reportgen.building.inputs import run_for
from reportgen.engine import run_cache
from reportgen.engine.cache import keys
from reportgen.engine.cache.store import Cache, Store
from reportgen.engine.session import Session
from reportgen.matrix.block_matrix import BlockMatrix
from reportgen.numerics import fit
from reportgen.prose import tex
from reportgen.render import figures


def entries():
    return sorted(Path(os.environ["REPORTGEN_CACHE"]).glob("builds/" + "?" * 64))


def edit_in_place(path, old, new):
    """Keeps the size and the times."""
    before = Path(path).stat()
    Path(path).write_bytes(Path(path).read_bytes().replace(old, new, 1))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert Path(path).stat().st_size == before.st_size


def test_a_prose_edit_loads_no_heavy_library_and_forks_nothing(
    write_spec, build, command, contents
):
    write_spec(blocks=["scree", "methods"])
    tex.typeset.cache_clear()
    build()
    write_spec(
        ("PC1 has", "The first axis has"), ("title", "\n\ntitle"), blocks=["scree", "methods"]
    )
    watch = (
        "import atexit, json, os, sys; del os.fork\n"
        "atexit.register(lambda: print(json.dumps(list(sys.modules)), file=sys.stderr))"
    )
    *said, modules = command(
        "build", "spec.yaml", "-o", "again", "--format", "html", first=watch
    ).splitlines()
    heavy = {"jinja2", "numpy", "matplotlib", "quickjs", "fontTools"}
    assert heavy & set(json.loads(modules)) == {"jinja2"}
    assert said == ["spec.yaml:7: note: Left out for missing values, 2 of 344 rows: 4 and 272."]
    assert contents("again") == build(cache=False)


def test_a_shipped_analysis_is_rebuilt_from_the_cache_alone(build, performed):
    spec = shipped("analyses") / "penguins.yaml"
    first = build(spec)
    performed.clear()
    assert build(spec) == first
    assert performed == []


def test_a_kept_block_has_its_new_lines(write_spec, performed):
    for gap in ("", "\n\n"):
        write_spec(("title", f"{gap}title"))
        performed.clear()
        run = run_for("spec.yaml", None, None, session=Session(Cache(Store.from_environment())))
        table = run.compose(run.plan.blocks)[1]
        run.cache.write()
        assert table.where.line == table.caption.where.line == 9 + len(gap)
    assert performed == []


def test_an_edit_that_keeps_size_and_time_is_seen(write_spec, build):
    write_spec()
    first = build()
    edit_in_place("penguins.csv", b"3750", b"9750")
    second = build()
    assert second["spec.results.json"] != first["spec.results.json"]
    assert second == build(cache=False)


@pytest.mark.parametrize("source", ["cells", "cells/matrix.mtx.gz"])
def test_an_edit_to_a_file_that_goes_with_the_data_is_seen(build, source):
    shutil.copytree(shipped("data") / "pbmc700", "cells")
    Path("spec.yaml").write_text(
        f"data: {source}\nreport:\n- text: '{{{{ data.values.labels[0] }}}}'"
    )
    build()
    barcodes = Path("cells/barcodes.tsv.gz")
    barcodes.write_bytes(gzip.compress(b"EDITED" + gzip.decompress(barcodes.read_bytes())))
    assert b"EDITED" in build()["spec.html"]


def test_parameters_reach_expressions_checks_and_results(write_spec, build):
    write_spec(("> 50", "> 20 * params.kept"), ('"{{ params.kept }}"', "3"))
    for kept, passed in ((3, True), (4, False), (3, True)):
        assert json.loads(build(params={"kept": kept})["spec.results.json"])["checks"] == [
            {"name": "pca.variance.percent.PC1 > 20 * params.kept", "passed": passed}
        ]


def test_a_new_block_reuses_the_numbers_and_the_other_figures(write_spec, build, monkeypatch):
    steps = ("report:", "  - cluster: 3\n  - bootstrap: {resamples: 50}\nreport:")
    write_spec(steps, blocks=["scree"])
    build()
    write_spec(steps, blocks=["scree: {caption: Reworded.}", "table: pca.scores"])
    with monkeypatch.context() as patch:
        patch.setattr(fit.solvers, "solve", None)
        patch.setattr(figures, "build", None)
        again = build()
    assert again == build(cache=False)


def test_moments_are_remembered(build, monkeypatch):
    Path("spec.yaml").write_text("data: penguins.csv\nsteps: [missing: mean, pca]")
    Path("more.yaml").write_text("extends: spec.yaml\nreport: [table: pca.scores]")
    passes, moments = [], BlockMatrix.moments
    monkeypatch.setattr(BlockMatrix, "moments", lambda *given: passes.append(0) or moments(*given))
    counts = []
    for cache in (False, True, True):
        passes.clear()
        build("more.yaml" if counts[1:] or not cache else "spec.yaml", cache=cache)
        counts.append(len(passes))
    assert counts[2] < counts[0]


def test_any_damage_is_a_miss(write_spec, build):
    write_spec(blocks=["scree"])
    first, chance = build(), random.Random(0)
    assert len(entries()) > 8
    damages = [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: content.translate(bytes.maketrans(b"0123456789", b"1234567890")),
        lambda content: chance.choice(entries()).read_bytes(),
    ]
    for damage in damages:
        for entry in entries():
            entry.write_bytes(damage(entry.read_bytes()))
        assert build() == first
    # Also when only one is gone, such as the drawing of a block that is still there.
    for entry in entries():
        entry.unlink()
        assert build() == first


def test_a_cache_that_cannot_be_written_changes_nothing(write_spec, build, monkeypatch):
    write_spec()
    first = build()
    monkeypatch.setenv("REPORTGEN_CACHE", "penguins.csv/cache")
    assert build() == first


def test_no_cache_neither_reads_nor_writes(write_spec, cli, performed):
    arguments = ["build", write_spec(), "--format", "html", "-j", "1"]
    cli(*arguments, "--no-cache")
    assert entries() == []
    cli(*arguments)
    cli(*arguments, "--no-cache")
    assert performed == ["data", "missing", "pca"] * 3


def test_other_code_or_libraries_miss(write_spec, build, performed, monkeypatch, tmp_path):
    write_spec()
    build()
    (tmp_path / "site" / "numpy-99.0.dist-info").mkdir(parents=True)
    with monkeypatch.context() as patch:
        patch.syspath_prepend(tmp_path / "site")
        patch.setattr(keys, "libraries", keys.libraries.__wrapped__)
        other = keys.code_digest.__wrapped__()
    copy = shutil.copytree(Path(reportgen.__file__).parent, tmp_path / "reportgen")
    monkeypatch.setattr(keys, "__file__", str(copy / "engine" / "cache" / "keys.py"))
    assert keys.code_digest.__wrapped__() == keys.code_digest() != other
    edit_in_place(copy / "numerics" / "fit.py", b" + ", b" - ")
    monkeypatch.setattr("reportgen.building.single.code_digest", keys.code_digest.__wrapped__)
    build()
    assert performed.count("pca") == 2


PLUGIN = """
from functools import partial
from reportgen.blocks.base import Captioned

def draw(figure):
    figure.text(0.5, 0.5, "OLD")

class Stamp(Captioned):
    kind = "stamp"
    needs = "pca"

    def show(self, source, context):
        context.warn("Mind the stamp.")
        return [self.figure(partial(draw), "A stamp.", "A stamp.", height=40)]
"""


def test_a_plugin_reaches_the_workers_and_its_edit_is_seen(write_spec, build):
    Path("stamp.py").write_text(PLUGIN)
    write_spec(blocks=["stamp"])
    try:
        assert b">OLD<" in build(plugins=["stamp.py"], jobs=2)["spec.html"]
        edit_in_place("stamp.py", b"OLD", b"NEW")
        assert b">NEW<" in build(plugins=["stamp.py"])["spec.html"]
        kept = reportgen.build("spec.yaml", formats="html", plugins=["stamp.py"])
        assert [warning.message for warning in kept.warnings] == ["Mind the stamp."]
    finally:
        reportgen.registry.load_plugins([])


def test_data_that_change_during_a_build_spoil_no_later_one(write_spec, build, monkeypatch):
    write_spec()
    original, read = Path("penguins.csv").read_bytes(), reportgen.steps.read.Read.run

    def read_after_an_edit(*given):
        Path("penguins.csv").write_bytes(original.replace(b"3750", b"97500"))
        return read(*given)

    with monkeypatch.context() as patch:
        patch.setattr(reportgen.steps.read.Read, "run", read_after_an_edit)
        with pytest.raises(reportgen.ReportError, match=r"penguins\.csv has changed"):
            build()
    Path("penguins.csv").write_bytes(original)
    assert build() == build(cache=False)


def test_large_data_are_digested_meanwhile_and_not_copied(build, performed, monkeypatch):
    monkeypatch.setattr(run_cache, "_LARGE_INPUT", 0)
    np.savetxt("big.csv", np.random.default_rng(0).normal(size=(4000, 50)), "%.5f", ",")
    Path("spec.yaml").write_text("data: big.csv\nsteps: [pca: 2]\nreport: [table: data]")
    assert build() == build()
    assert performed == ["data", "pca"]
    assert sum(entry.stat().st_size for entry in entries()) < Path("big.csv").stat().st_size / 4


def test_eight_builds_at_once_share_one_cache_and_one_folder(write_spec, launch, build, contents):
    write_spec(("$\\sum_j \\lambda_j$", "it"))
    asked = [("same", 2)] * 4 + [(f"own{kept}", kept) for kept in (1, 2, 3, 4)]
    running = [
        launch("build", "spec.yaml", "--format=html", "-j1", "-o", output, "-P", f"kept={kept}")
        for output, kept in asked
    ]
    said = [process.communicate(timeout=300)[1] for process in running]
    assert [process.returncode for process in running] == [0] * 8, said
    for output, kept in set(asked):
        fresh = build(params={"kept": kept}, cache=False)
        assert contents(output) == fresh == build(params={"kept": kept})


REMEMBERING = """
from pathlib import Path
from reportgen.kinds import Step

def power(base, exponent):
    with Path("calls").open("a") as calls:
        calls.write(f"{exponent} ")
    return base**exponent

class Powers(Step):
    kind = "powers"

    def run(self, source, context):
        exponents = map(int, Path("order").read_text().split())
        Path("found").write_text(str({e: context.remember(power, 10, e) for e in exponents}))
        return source
"""


def test_remembered_calls_are_known_by_their_arguments_and_not_by_their_order(build):
    Path("powers.py").write_text(REMEMBERING)
    try:
        for order, block in (("1 2", "powers.summary"), ("3 2 1", "powers.types")):
            Path("order").write_text(order)
            spec = f"data: penguins.csv\nsteps: [powers]\nreport: [table: {block}]"
            Path("spec.yaml").write_text(spec)
            build(plugins=["powers.py"])
    finally:
        reportgen.registry.load_plugins([])
    assert Path("found").read_text() == "{3: 1000, 2: 100, 1: 10}"
    assert Path("calls").read_text() == "1 2 3 "
