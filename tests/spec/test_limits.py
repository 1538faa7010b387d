"""A spec past a limit is refused with a message, in a process that has little memory and time."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")

CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from reportgen.cli.main import main
main()
"""


@pytest.fixture
def capped(folder):
    def run(spec, command="validate", *arguments):
        (folder / "spec.yaml").write_text(spec, "utf-8")
        line = [sys.executable, "-c", CAPPED, command, "spec.yaml", *arguments]
        return subprocess.run(line, capture_output=True, encoding="utf-8", timeout=300)

    return run


def assert_refused(outcome, message):
    assert outcome.returncode == 2, outcome.stderr[-500:]
    assert message in outcome.stderr
    assert "Traceback" not in outcome.stderr


def nested(depth):
    return "params: {a: " + "[" * depth + "]" * depth + "}"


def aliases(levels):
    lines = [f"  a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, levels)]
    return "\n".join(["params:", "  a0: &a0 [x]", *lines])


def saying(expression):
    return f"params: {{a: {'x' * 300}}}\nreport:\n  - text: |\n      {{{{ {expression} }}}}\n"


PAST_A_LIMIT = {
    "size": ("#" * 1_000_001, "over the limit of 1,000,000 bytes"),
    "nesting": (nested(41), "spec.yaml:1: the spec nests over 40 levels"),
    "nesting past the stack": (nested(2000), "nests over 40 levels"),
    "aliases": (aliases(20), "over 200,000 values"),
    "an alias of itself": ("params: &a {b: *a}", "nests over 40 levels"),
    "a spec that extends itself": ("extends: ./spec.yaml", "cycle: spec.yaml → spec.yaml"),
    "a long expression": (saying("1 + " * 300 + "1"), "over 1,000 characters"),
    "a deep expression": (saying("(" * 490 + "1" + ")" * 490), "nests too deeply"),
    "a tower of powers": (saying("9 ** (9 ** (9 ** 9))"), "spec.yaml:4: cannot compute"),
    "repeated text": (saying("'a' * 10000000000"), "'a' is not a number"),
    "joined text": (saying("params.a" + " | join(params.a)" * 20), "over 100,000 characters"),
    "listed text": (saying("params.a" + " | words(9999999)" * 30), "over 100,000 characters"),
    "a value used again and again": (
        f"params: {{a: {'x' * 400_000}}}\nreport:\n- text: a" + "{{ params.a }}" * 20_000,
        "over 100,000 characters",
    ),
    "aliases of a long text": (
        f"params:\n  a: &a {'x' * 500_000}\n  b: [{'*a, ' * 20_000}]",
        "2,000,000 characters",
    ),
    "a long list": (f"params: {{a: [{'1,' * 400_000}]}}", "over 200,000 values"),
    "steps": ("data: penguins.csv\nsteps:\n" + "- missing\n" * 500, "may have 100 steps"),
    "a call": (saying("range(10000000000)"), "does more than an expression can"),
}


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_a_spec_past_a_limit(case, capped):
    spec, message = PAST_A_LIMIT[case]
    assert_refused(capped(spec), message)


@pytest.mark.parametrize(
    "spec",
    ["title: A\n" + "#" * 999_000, nested(38), aliases(5), saying("1 + " * 100 + "1")],
    ids=["size", "nesting", "aliases", "expression"],
)
def test_a_spec_within_the_limits(spec, capped):
    outcome = capped(spec)
    assert (outcome.returncode, outcome.stderr) == (0, "")


def test_the_longest_chain_of_steps_runs(capped):
    steps = "- missing\n" + "- transform: standardize\n" * 98 + "- pca"
    outcome = capped(f"data: penguins.csv\nsteps:\n{steps}", "show", "pca.variance")
    assert "68.84" in outcome.stdout


def test_a_large_file_included_again_and_again(capped, folder):
    (folder / "long.md").write_text("words " * 150_000)
    assert_refused(capped("report:\n" + "- include: long.md\n" * 900), "total 2,000,000 bytes")


def test_a_cycle_of_includes_is_named(capped, folder):
    (folder / "a.yaml").write_text("- include: b.yaml")
    (folder / "b.yaml").write_text("- include: a.yaml")
    outcome = capped("report: [include: a.yaml]")
    assert_refused(
        outcome, "b.yaml:1: these files form a cycle: spec.yaml → a.yaml → b.yaml → a.yaml"
    )


def test_includes_that_multiply(capped, folder):
    for level in range(12):
        (folder / f"{level}.yaml").write_text(f"- include: {level + 1}.yaml\n" * 9)
    (folder / "12.yaml").write_text("- text: The end.")
    assert_refused(capped("report: [include: 0.yaml]"), "may read 1,000 files")


@pytest.fixture
def sparse(folder):
    """60,000 × 60,000 counts: 1 MB as stored, and 29 GB if made dense."""
    size, cells = 60_000, folder / "cells"
    cells.mkdir()
    entries = "".join(f"{n} {n} {1 + n % 7}\n" for n in range(1, size + 1))
    banner = f"%%MatrixMarket matrix coordinate integer general\n{size} {size} {size}\n"
    (cells / "matrix.mtx").write_text(banner + entries)
    (cells / "barcodes.tsv").write_text("".join(f"c{n}\n" for n in range(size)))
    (cells / "genes.tsv").write_text("".join(f"g{n}\tg{n}\n" for n in range(size)))


@pytest.mark.usefixtures("sparse")
def test_a_step_that_would_make_sparse_data_dense(capped):
    spec = "data: cells\nsteps:\n  - transform: center\n  - transform: log1p\n  - pca\n"
    assert_refused(capped(spec, "show", "pca"), "dense table of 60,000 × 60,000 values")


@pytest.mark.usefixtures("sparse")
def test_centring_and_showing_sparse_data_leave_them_sparse(capped):
    spec = "data: cells\nsteps:\n  - transform: log1p\n  - transform: {method: center, name: z}\n"
    outcome = capped(spec, "show", "z.values")
    assert outcome.returncode == 0, outcome.stderr[-500:]
    assert "of 60,000 rows and 60,000 columns" in outcome.stdout
