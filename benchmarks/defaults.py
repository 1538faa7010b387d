"""Times each step at its defaults on a matrix of counts: the whole command, and the step alone."""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

from measure import Contender, compare

import reportgen

REPORTGEN = Path(sys.executable).with_name("reportgen")
FITTED = ["normalize", "variable_features", {"transform": "log1p"}, "pca"]
TRANSFORMS = ["sqrt", "pareto", "snv", "savgol", "diff"]
AFTER_THE_FIT = ["associations", "outliers", "rotate", "cluster", "component_tests", "bootstrap"]


def analyses() -> dict[str, tuple[list[object], str]]:
    """Each one's steps, and a table that needs every value of the last."""
    transforms = [{"method": name} for name in TRANSFORMS]
    transforms += [{"method": name, "offset": 1} for name in ("log2", "clr")]
    found: dict[str, tuple[list[object], str]] = {}
    for options in transforms:
        found[f"transform {options['method']}"] = [{"transform": options}], "transform.summary"
    for method in ("mean", "pca"):
        found[f"missing {method}"] = [{"missing": method}], "missing.summary"
    for method in ("variance", "vst"):
        step = {"variable_features": {"method": method}}
        found[f"variable_features {method}"] = [step], "variable_features"
    found["project"] = [*FITTED, {"project": "data"}], "project"
    return found | {kind: ([*FITTED, kind], kind) for kind in AFTER_THE_FIT}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=Path, help="such as the pbmc3k folder")
    parser.add_argument("--metadata", type=Path, help="a sample sheet, for the associations")
    arguments = parser.parse_args()
    paths = {"path": arguments.counts, "metadata": arguments.metadata}
    data = {option: str(path.resolve()) for option, path in paths.items() if path}
    print("| step | whole command, s | the step alone, s |\n|---|---|---|")
    for name, (steps, table) in analyses().items():
        spec = {"data": data, "steps": steps}
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "spec.yaml").write_text(json.dumps(spec))
            cache = {"REPORTGEN_CACHE": f"{folder}/cache"}
            command = Contender(
                [[REPORTGEN, "show", "spec.yaml", table]], Path(folder), environment=cache
            )
            compare([command], rounds=1, memory=False)
        results = reportgen.run(spec)
        results.table("pca" if "pca" in steps else "data")
        start = time.perf_counter()
        results[table]
        print(f"| {name} | {command.seconds:.2f} | {time.perf_counter() - start:.2f} |", flush=True)


if __name__ == "__main__":
    main()
