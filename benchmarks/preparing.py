"""Times each preparing step beside the same work in pandas, alone and from a CSV file.

Our time includes computing every value of the result. pandas gets its text as categoricals, and
numpy where it has no function of its own.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas

from reportgen.building.inputs import run_for

Peer = Callable[[pandas.DataFrame], object]
GROUPS = ["site", "batch", "tube", "analyte"]
NUMBERS = [f"x{at}" for at in range(10)]


def table(rows: int) -> pandas.DataFrame:
    random, places = np.random.default_rng(0), np.arange(rows)
    values = random.gamma(2, 20, (rows, len(NUMBERS))) * (random.random((rows, 1)) + 0.5)
    values[:, 5:] *= random.random((rows, 5)) > 0.2
    frame = pandas.DataFrame(values, columns=NUMBERS)
    groups = {
        "site": random.integers(50, size=rows),
        "batch": random.integers(12, size=rows),
        "tube": places // 20,
        "analyte": places % 20,
    }
    for name, codes in groups.items():
        levels = [f"{name}{at}" for at in range(codes.max() + 1)]
        frame[name] = pandas.Categorical.from_codes(codes, levels)
    return frame.iloc[random.permutation(rows)].reset_index(drop=True)


def regress(frame: pandas.DataFrame) -> object:
    values = frame[NUMBERS]
    return values - values.groupby(frame.batch, observed=True).transform("mean") + values.mean()


def median_ratio(frame: pandas.DataFrame) -> object:
    values = frame[NUMBERS]
    logs = np.log(values.loc[:, (values > 0).all()])
    return values.div(np.exp((logs - logs.mean()).median(axis=1)), axis=0)


def half_minimum(frame: pandas.DataFrame) -> object:
    values = frame[NUMBERS].replace(0, np.nan).dropna(axis=1, thresh=int(0.7 * len(frame)))
    return values.fillna(values.min() / 2)


def clip(frame: pandas.DataFrame) -> object:
    values = frame[NUMBERS]
    return ((values - values.mean()) / values.std()).clip(upper=3)


def grouped(frame: pandas.DataFrame, statistic: str) -> object:
    return frame.groupby(["site", "batch"], observed=True)[NUMBERS].agg(statistic)


LONG = {"index": "tube", "columns": "analyte", "values": "x0"}
JOBS: dict[str, tuple[dict[str, object], Peer]] = {
    "derive, arithmetic": (
        {"derive": {"variables": {"ratio": "x0 / x1", "log": "x2 | log"}}},
        lambda f: f.assign(ratio=f.x0 / f.x1, log=np.log(f.x2)),
    ),
    "derive, choices and totals": (
        {"derive": {"annotations": {"size": "'big' if x0 > 40 else 'small'", "all": "row | sum"}}},
        lambda f: f.assign(size=np.where(f.x0 > 40, "big", "small"), all=f[NUMBERS].sum(axis=1)),
    ),
    "select": (
        {"select": {"where": "x0 > 20 and site != 'site3'"}},
        lambda f: f[(f.x0 > 20) & (f.site != "site3")],
    ),
    "summarize, mean": ({"summarize": ["site", "batch"]}, partial(grouped, statistic="mean")),
    "summarize, median": (
        {"summarize": {"by": ["site", "batch"], "statistic": "median"}},
        partial(grouped, statistic="median"),
    ),
    "pivot": ({"pivot": LONG}, lambda f: f.pivot(**LONG)),
    "pivot, mean": (
        {"pivot": LONG | {"statistic": "mean"}},
        lambda f: f.pivot_table(**LONG, observed=True),
    ),
    "unpivot": ({"unpivot": {}}, lambda f: f.melt(GROUPS)),
    "crosstab": (
        {"crosstab": {"rows": "site", "columns": "batch"}},
        lambda f: pandas.crosstab(f.site, f.batch),
    ),
    "sample": ({"sample": 1000}, lambda f: f.sample(1000, random_state=0)),
    "regress": ({"regress": "batch"}, regress),
    "median_ratio": ({"normalize": "median_ratio"}, median_ratio),
    "half_min": (
        {"missing": {"zeros": True, "min_present": 0.7, "method": "half_min"}},
        half_minimum,
    ),
    "clipping": ({"transform": {"method": "standardize", "max": 3}}, clip),
}


def ours(step: dict[str, object], file: Path) -> tuple[float, float]:
    """The seconds for the step, and for reading the file and the step."""
    start = time.perf_counter()
    run = run_for({"steps": [step]}, file, None)
    run.result(0)
    read = time.perf_counter()
    for _ in run.result(1).matrix.map(lambda block: block):
        pass
    return (end := time.perf_counter()) - read, end - start


def theirs(peer: Peer, file: Path) -> tuple[float, float]:
    start = time.perf_counter()
    frame = pandas.read_csv(file, engine="pyarrow", dtype=dict.fromkeys(GROUPS, "category"))
    read = time.perf_counter()
    peer(frame)
    return (end := time.perf_counter()) - read, end - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help="by default, all")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print("| step | alone | pandas | ratio | with reading | pandas | ratio |\n" + "|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        table(options.rows).to_csv(
            file := Path(folder, "table.csv"), index=False, float_format="%.4f"
        )
        for name in options.jobs or JOBS:
            step, peer = JOBS[name]
            times = [(ours(step, file), theirs(peer, file)) for _ in range(options.rounds)]
            cells = [
                f"{a:.0f} ms | {b:.0f} ms | {a / b:.2f}" for a, b in 1000 * np.min(times, axis=0).T
            ]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
