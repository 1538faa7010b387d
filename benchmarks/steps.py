"""Times each analysis step beside the R or Python function that does the same, once warm."""

import argparse
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas
from scipy import io, signal, sparse
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import scale

import reportgen

PCA_STEP = {"pca": 5}


def best(call: Callable[[], object], prepare: Callable[[], object] = lambda: None) -> float:
    times = []
    while len(times) < 3 and sum(times) < 5:
        prepare()
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def step_time(data: object, steps: list[object], table: str) -> float:
    """The last step and one of its tables, once the steps before it have run."""
    runs = []

    def prepare() -> None:
        runs.append(reportgen.run({"steps": steps}, data=data))
        runs[-1].table("pca" if PCA_STEP in steps else "data")

    return best(lambda: runs[-1][table], prepare)


def in_r(command: str, table: pandas.DataFrame, gaps: object, counts: object) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(f"{folder}/table.csv", index=False)
        pandas.DataFrame(gaps).to_csv(f"{folder}/gaps.csv", index=False)
        io.mmwrite(f"{folder}/counts.mtx", counts)
        line = [*shlex.split(command), str(Path(__file__).with_suffix(".R")), folder]
        printed = subprocess.run(line, capture_output=True, text=True, check=True).stdout
    return {name: float(took) for name, took in (row.split("\t") for row in printed.splitlines())}


def compare(rows: int, columns: int, rscript: str) -> None:
    random = np.random.default_rng(0)
    values = random.normal(size=(rows, 4)) @ random.normal(size=(4, columns))
    values += random.normal(size=values.shape)
    table = pandas.DataFrame(values).add_prefix("v").assign(kind=random.choice([*"abc"], rows))
    gaps = np.where(random.random(values.shape) < 0.05, np.nan, values)
    counts = sparse.csr_array(
        random.poisson(random.gamma(0.5, 1, 20 * columns), (rows, 20 * columns))
    )
    z = scale(values)
    fitted = PCA(5).fit(z)

    def outliers() -> object:
        scores = fitted.transform(z)
        residuals = z - fitted.inverse_transform(scores)
        return (scores**2 / fitted.explained_variance_).sum(axis=1), (residuals**2).sum(axis=1)

    def refits(resample: Callable[[], np.ndarray]) -> Callable[[], object]:
        return lambda: [PCA(5).fit(scale(resample())) for _ in range(99)]

    peers = in_r(rscript, table, gaps, counts)
    in_python = {
        "missing mean": lambda: SimpleImputer().fit_transform(gaps),
        "transform savgol": lambda: signal.savgol_filter(values, 11, 2),
        "transform snv": lambda: scale(values, axis=1),
        "outliers": outliers,
        "component_tests": refits(lambda: random.permuted(values, axis=0)),
        "bootstrap": refits(lambda: values[random.integers(rows, size=rows)]),
    }
    peers |= {name: best(call) for name, call in in_python.items()}
    ours = {
        "missing mean": (gaps, [{"missing": "mean"}], "missing.values"),
        "missing pca": (gaps, [{"missing": {"method": "pca", "components": 2}}], "missing.values"),
        "variable_features vst": (
            counts,
            [{"variable_features": {"top": 10, "method": "vst"}}],
            "variable_features",
        ),
        "transform savgol": (values, [{"transform": "savgol"}], "transform.values"),
        "transform snv": (values, [{"transform": "snv"}], "transform.values"),
        **{
            kind: (table, [PCA_STEP, {kind: options}], kind)
            for kind, options in {
                "associations": {},
                "rotate": {"components": 5},
                "cluster": {"clusters": 3},
                "project": {"rows": "data"},
                "outliers": {"components": 5},
                "component_tests": {"permutations": 99},
                "bootstrap": {"resamples": 99, "components": 5},
            }.items()
        },
    }
    for name, job in ours.items():
        took, peer = 1000 * step_time(*job), 1000 * peers[name]
        print(f"| {name} | {rows:,} × {columns} | {took:.1f} | {peer:.1f} | {peer / took:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rscript", default="Rscript", help="has FactoMineR, missMDA and Seurat")
    rscript = parser.parse_args().rscript
    print("| step | table | reportgen, ms | peer, ms | times faster |\n" + "|---" * 5 + "|")
    for shape in [(100, 12), (4000, 200)]:
        compare(*shape, rscript)


if __name__ == "__main__":
    main()
