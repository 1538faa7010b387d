"""Times each preparing step beside the same work in pandas, on a table that is already in memory.

Our time includes computing every value of the result. pandas gets its text as categoricals, and
numpy where it has no function of its own.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas

from reportgen.building.inputs import run_for

Peer = Callable[[pandas.DataFrame], object]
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
    "unpivot": ({"unpivot": {}}, lambda f: f.melt(["site", "batch", "tube", "analyte"])),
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


def ours(step: dict[str, object], frame: pandas.DataFrame) -> float:
    run = run_for({"steps": [step]}, frame, None)
    run.result(0)
    start = time.perf_counter()
    for _ in run.result(1).matrix.map(lambda block: block):
        pass
    return time.perf_counter() - start


def theirs(peer: Peer, frame: pandas.DataFrame) -> float:
    start = time.perf_counter()
    peer(frame)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help="by default, all")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    whole = table(options.rows)
    print("| step | reportgen | pandas | ratio |\n|---|---|---|---|")
    for name in options.jobs or JOBS:
        step, peer = JOBS[name]
        # A million rows are what `unpivot` gives, and what the others take.
        frame = whole[: options.rows // len(NUMBERS)] if name == "unpivot" else whole
        times = [(ours(step, frame), theirs(peer, frame)) for _ in range(options.rounds)]
        mine, peers = 1000 * np.min(times, axis=0)
        print(f"| {name} | {mine:.0f} ms | {peers:.0f} ms | {mine / peers:.2f} |", flush=True)


if __name__ == "__main__":
    main()
