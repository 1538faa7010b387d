"""Times reportgen beside its peers on the jobs of docs/speed.md, and prints that page's table."""

import argparse
import shlex
import shutil
import sys
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
from measure import Contender, compare

HERE = Path(__file__).resolve().parent
ANALYSES = HERE.parent / "analyses"
REPORTGEN = Path(sys.executable).with_name("reportgen")
TUTORIALS = {"budget": ("budget.csv", "budget.Rmd"), "pbmc3k": ("pbmc3k", "pbmc3k.qmd")}


class Jobs:
    def __init__(self, options: argparse.Namespace) -> None:
        self.work, self.python = options.work.resolve(), options.python.absolute()
        self.quarto = shlex.split(options.quarto)
        self.peers, self.data = self.work / "peers", self.work / "data"
        for folder in ("peers", "data"):
            if not (self.work / folder).exists():
                source = options.shared / folder
                shutil.copytree(source, self.work / folder, copy_function=shutil.copyfile)
                (self.work / folder).chmod(0o755)

    def ours(self, *arguments: object, before: Callable[[], object] | None = None) -> Contender:
        """Cold unless `before` is given: the cache is emptied, and filling it is on the clock."""
        cache = self.work / "cache"
        empty = partial(shutil.rmtree, cache, ignore_errors=True)
        environment = {"REPORTGEN_CACHE": str(cache)}
        return Contender([[REPORTGEN, *arguments]], self.work, before or empty, environment)

    def build(self, spec: Path, data: Path, formats: str = "html", **options: object) -> Contender:
        return self.ours("build", spec, "--data", data, "--format", formats, "-o", "out", **options)

    def notebook(self, name: str) -> Contender:
        jupyter = self.python.with_name("jupyter")
        command = [jupyter, "nbconvert", "--execute", "--to", "html", f"{name}.ipynb"]
        return Contender([command], self.peers)

    def html(self, name: str) -> list[Contender]:
        data = self.data / TUTORIALS[name][0]
        return [self.build(ANALYSES / f"{name}.yaml", data), self.notebook(name)]

    def both(self, name: str) -> list[Contender]:
        data, source = TUTORIALS[name]
        renders = [[*self.quarto, "render", source, "--to", to] for to in ("html", "typst")]
        ours = self.build(ANALYSES / f"{name}.yaml", self.data / data, "html,pdf")
        return [ours, Contender(renders, self.peers)]

    def edit(self, name: str) -> list[Contender]:
        spec, text, edits = self.work / f"{name}.yaml", ANALYSES / f"{name}.yaml", count()

        def reword() -> None:
            edited = text.read_text("utf-8").replace(" the ", f" the {next(edits)} ", 5)
            spec.write_text(edited, "utf-8")

        return [
            self.build(spec, self.data / TUTORIALS[name][0], before=reword),
            self.notebook(name),
        ]

    def cells(self, cells: int) -> list[Contender]:
        file = self.work / f"cells{cells}.h5ad"
        if not file.exists():
            sources = [self.data / "pbmc3k", self.data / "pbmc3k_cell_types.csv"]
            Contender([[self.python, "make_cells.py", *sources, cells, file]], self.peers).run()
        peer = [self.python, "peer_scanpy.py", file, 2000, 50, "arpack"]
        return [self.build(HERE / "cells.yaml", file), Contender([peer], self.peers)]

    def table(self, spec: bool) -> list[Contender]:
        file = self.work / "table.csv"
        if not file.exists():
            random = np.random.default_rng(0)
            values = random.normal(size=(500_000, 8)) @ random.normal(size=(8, 50))
            header = ",".join(f"measure_{chr(97 + at // 10)}{at % 10}" for at in range(50))
            values += random.normal(size=values.shape)
            np.savetxt(file, values, "%.5f", ",", header=header, comments="")
        peer = Contender([[self.python, "peer_table.py", file, 10]], self.peers)
        automatic = self.ours("build", file, "--format", "html", "-o", "out")
        return [self.build(HERE / "table.yaml", file) if spec else automatic, peer]

    def survey(self) -> list[Contender]:
        file = self.work / "survey.csv"
        if not file.exists():
            Contender([[self.python, "peer_mca.py", file, 200_000, 40]], self.peers).run()
        peer = Contender([[self.python, "peer_mca.py", file, 5]], self.peers)
        return [self.build(HERE / "survey.yaml", file), peer]

    def all(self) -> dict[str, Callable[[], list[Contender]]]:
        return {
            **{f"{name}-html": partial(self.html, name) for name in TUTORIALS},
            **{f"{name}-both": partial(self.both, name) for name in TUTORIALS},
            **{f"{name}-edit": partial(self.edit, name) for name in TUTORIALS},
            "cells-100k": partial(self.cells, 100_000),
            "cells-1m": partial(self.cells, 1_000_000),
            "table": partial(self.table, spec=True),
            "table-automatic": partial(self.table, spec=False),
            "survey": self.survey,
            "help": lambda: [self.ours("--help")],
            "validate": lambda: [self.ours("validate", ANALYSES / "budget.yaml")],
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help="by default, all")
    parser.add_argument("--shared", type=Path, required=True, help="holds peers/ and data/")
    parser.add_argument("--work", type=Path, required=True, help="for inputs of up to 8 GB")
    parser.add_argument(
        "--python", type=Path, required=True, help="has scanpy, prince and nbconvert"
    )
    parser.add_argument("--quarto", default="quarto", help="the command that runs Quarto")
    parser.add_argument("--rounds", type=int, default=4)
    options = parser.parse_args()
    jobs = Jobs(options).all()
    print("| job | reportgen | memory | peer | memory | times faster |\n" + "|---" * 6 + "|")
    for name in options.jobs or jobs:
        contenders = jobs[name]()
        compare(contenders, options.rounds)
        cells = [f"{each.seconds:.2f} s | {each.megabytes:,.0f} MB" for each in contenders]
        ratio = f"{contenders[-1].seconds / contenders[0].seconds:.1f}"
        print(f"| {name} | {' | '.join([*cells, ratio if cells[1:] else '| |'])} |", flush=True)


if __name__ == "__main__":
    main()
