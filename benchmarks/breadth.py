"""Times every step, block, reader and command on growing inputs, to show what grows too fast.

Each row gives seconds through the command line (a new process) and through Python (a warm one).
"""

import argparse
import os
import runpy
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import h5py
import numpy as np
import pandas
from measure import Contender, compare
from scipy import io, sparse

import reportgen
from reportgen._support.resources import shipped
from reportgen.registry import block_kinds, step_kinds

EXAMPLES = Path(__file__).resolve().parents[1] / "tests" / "kind_examples.py"
example_files = runpy.run_path(str(EXAMPLES))["example_files"]
REPORTGEN = Path(sys.executable).with_name("reportgen")
# Rows, extra columns and groups.
SHAPES = {
    "344 rows": (344, 0, 3),
    "30,000 rows": (30_000, 0, 3),
    "300,000 rows": (300_000, 0, 3),
    "3,000 columns": (344, 3000, 3),
    "30 groups": (3000, 0, 30),
}


def penguins(rows: int, columns: int, groups: int) -> pandas.DataFrame:
    """The penguins, resampled and blurred, so that every kind's example works on them."""
    random = np.random.default_rng(0)
    table = pandas.read_csv(shipped("data") / "penguins.csv").dropna()
    table = table.sample(rows, replace=True, random_state=0, ignore_index=True)
    measured = table.select_dtypes(float).columns
    table[measured] *= random.lognormal(0, 0.02, (rows, len(measured)))
    if groups > 3:
        table["species"] += random.choice(["", *map(str, range(groups // 3 - 1))], rows)
    extra = np.log(table[measured].to_numpy()) @ random.random((len(measured), columns))
    extra = pandas.DataFrame(extra + random.random(extra.shape)).add_prefix("trait_")
    return pandas.concat([table, extra], axis=1).round(3)


def timed(source: Path) -> str:
    arguments = ["--format", "html", "--no-cache", "-o", "out"]
    command = Contender([[REPORTGEN, "build", source, *arguments]], Path.cwd())
    compare([command], rounds=1, memory=False)
    start = time.perf_counter()
    reportgen.build(source, formats="html", cache=False, output="out")
    return f"{command.seconds:.2f} / {time.perf_counter() - start:.2f}"


def kinds(names: list[str]) -> Iterator[list[str]]:
    yield ["kind", *SHAPES]
    for number, shape in enumerate(SHAPES.values()):
        Path(f"{number}").mkdir()
        penguins(*shape).to_csv(f"{number}/penguins.csv", index=False)
    for model in (*step_kinds().values(), *block_kinds().values()):
        if not names or model.kind in names:
            for number in range(len(SHAPES)):
                for name, text in example_files(model).items():
                    Path(f"{number}/{name}").write_text(text, "utf-8")
            yield [model.kind, *(timed(Path(f"{n}/spec.yaml")) for n in range(len(SHAPES)))]


def _write_counts(rows: int) -> None:
    counts = sparse.random_array((rows, 2000), density=0.05, format="csr", rng=0)
    counts.data = np.ceil(9 * counts.data)
    cells, genes = [f"c{at}" for at in range(rows)], [f"g{at}" for at in range(2000)]
    Path("tenx").mkdir(exist_ok=True)
    io.mmwrite("tenx/matrix.mtx", counts.T.astype(int))
    Path("tenx/barcodes.tsv").write_text("\n".join(cells))
    Path("tenx/genes.tsv").write_text("\n".join(f"{gene}\t{gene}" for gene in genes))
    with h5py.File("tenx.h5", "w") as file:
        arrays = {name: getattr(counts, name) for name in ("data", "indices", "indptr")}
        labels = {"barcodes": np.array(cells, "S"), "gene_names": np.array(genes, "S")}
        for name, values in (arrays | labels).items():
            file.create_dataset(f"genome/{name}", data=values, compression="gzip")


def readers(names: list[str]) -> Iterator[list[str]]:
    """The automatic report, from each format."""
    sizes = (300, 3000, 30_000)
    yield ["automatic report", *(f"{rows:,} rows" for rows in sizes)]
    files = ["t.csv", "t.csv.gz", "t.parquet", "t.xlsx", "tenx", "tenx.h5"]
    found: dict[str, list[str]] = {name: [] for name in names or files}
    for rows in sizes:
        table = penguins(rows, 20, 3)
        for name in ("t.csv", "t.csv.gz"):
            table.to_csv(name, index=False)
        table.to_parquet("t.parquet")
        table.to_excel("t.xlsx", index=False)
        _write_counts(rows)
        for name, times in found.items():
            times.append(timed(Path(name)))
    yield from ([name, *times] for name, times in found.items())


def length(names: list[str]) -> Iterator[list[str]]:
    """Commands on reports of growing length. A section has prose, maths, a figure, a table."""
    sizes = (2, 20, 200)
    yield ["command", *(f"{size} sections" for size in sizes)]
    penguins(344, 0, 3).to_csv("penguins.csv", index=False)
    for size in sizes:
        sections = "".join(
            f"- text: '# Part {at}'\n"
            f"- text: PC1 has $x_{{{at}}} = {{{{ pca.scores.PC1.values[{at}] }}}}$.\n"
            f"- individuals: {{labels: {at % 20}, palette: '#{at:06d}'}}\n- table: pca.loadings\n"
            for at in range(size)
        )
        Path(f"{size}.yaml").write_text(f"data: penguins.csv\nsteps: [pca]\nreport:\n{sections}")
    commands = {
        "build html": "build {}.yaml --format html --no-cache",
        "build pdf": "build {}.yaml --format pdf --no-cache",
        "validate": "validate {}.yaml",
        "show": "show {}.yaml pca.scores --csv",
        "diff": "diff {0}.results.json {0}.results.json",
        "init": "init penguins.csv -o init{}.yaml",
        "explain": "explain pca",
        "schema": "schema",
    }
    for name, line in commands.items():
        runs = [Contender([[REPORTGEN, *line.format(size).split()]], Path.cwd()) for size in sizes]
        compare(runs, rounds=1, memory=False)
        yield [name, *(f"{run.seconds:.2f}" for run in runs)]


def main() -> None:
    parts = {"kinds": kinds, "readers": readers, "length": length}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("names", nargs="*", help="only these kinds or files")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for row in parts[options.part](options.names):
            print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
