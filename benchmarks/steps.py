"""Times each analysis step beside the R and Python functions that do the same, once warm."""

import argparse
import re
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from pandas import DataFrame
from scipy import io
from step_cases import Case, Inputs, cases
from threadpoolctl import threadpool_limits

import reportgen

SHAPES = "100x12,4000x200,200000x30,80x20000"
_SECONDS_FOR_EACH = 1.0
_MOST_ROUNDS = 50


def best(prepare: Callable[[], Callable[[], object]]) -> float:
    """The least time of the calls that `prepare` gives, which run back to back in pairs."""
    times: list[float] = []
    while len(times) < _MOST_ROUNDS and sum(times) < _SECONDS_FOR_EACH:
        for call in (prepare(), prepare()):
            start = time.perf_counter()
            call()
            times.append(time.perf_counter() - start)
    return min(times)


def step_time(case: Case, framed: bool) -> float:
    """The last step and every cell of its table, in a new run whose earlier steps are done.

    Reports use that labelled table as it is. `framed` makes it a DataFrame, as Python users get.
    """

    def prepare() -> Callable[[], object]:
        spec = {"data": {"annotations": list(case.annotations)}, "steps": case.steps}
        results = reportgen.run(spec, data=case.data)
        for earlier in ["data", *(next(iter(step)) for step in case.steps[:-1])]:
            results.table(earlier)
        return lambda: results[case.table] if framed else results.table(case.table).columns

    # A build holds BLAS to one thread throughout, and `table` only while the step runs.
    with threadpool_limits(None if framed else 1, "blas"):
        return best(prepare)


def in_r(command: str, inputs: Inputs, calls: list[str]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        for name in ("table", "gaps"):
            frame: DataFrame = getattr(inputs, name)
            frame.to_csv(f"{folder}/{name}.csv", index=False)
        io.mmwrite(f"{folder}/counts.mtx", inputs.counts)
        line = [*shlex.split(command), str(Path(__file__).with_suffix(".R")), folder, *calls]
        printed = subprocess.run(line, capture_output=True, text=True, check=True).stdout
    return {call: float(took) for call, took in zip(calls, printed.split(), strict=True)}


def compare(rows: int, columns: int, rscript: str, only: str) -> None:
    inputs = Inputs.simulated(rows, columns)
    chosen = {name: case for name, case in cases(inputs).items() if re.search(only, name)}
    calls = [peer for case in chosen.values() for peer in case.peers.values() if type(peer) is str]
    r_times = in_r(rscript, inputs, calls) if rscript and calls else {}
    for name, case in chosen.items():
        times = {
            label: best(lambda peer=peer: peer) if callable(peer) else r_times[peer]
            for label, peer in case.peers.items()
            if callable(peer) or peer in r_times
        }
        took, framed = step_time(case, framed=False), step_time(case, framed=True)
        fastest = min(times, key=times.__getitem__, default="")
        peer = times.get(fastest, float("nan"))
        bare = f"{1000 * best(lambda case=case: case.bare):.2f}" if case.bare else ""
        cells = [f"{1000 * each:.2f}" for each in (took, framed, peer)]
        cells += [fastest, f"{peer / took:.1f}", f"{peer / framed:.1f}", bare]
        print(f"| {name} | {rows:,} × {columns:,} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rscript", default="Rscript", help="has FactoMineR, missMDA and Seurat")
    parser.add_argument("--shapes", default=SHAPES, help="rows and columns of each table")
    parser.add_argument("--only", default="", help="a pattern that the steps' names must match")
    arguments = parser.parse_args()
    print("| step | table | ms | framed | peer | which | times faster | framed | bare, ms |")
    print("|---" * 9 + "|")
    for shape in arguments.shapes.split(","):
        compare(*map(int, shape.split("x")), arguments.rscript, arguments.only)


if __name__ == "__main__":
    main()
