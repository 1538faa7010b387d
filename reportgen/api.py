"""The doors into the package, for Python and for the command line alike."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, get_args

from reportgen.errors import Notice, ReportError, unknown

if TYPE_CHECKING:
    from pandas import DataFrame

    from reportgen.document import Check, Document
    from reportgen.engine.run import Run
    from reportgen.spec.plan import Plan
    from reportgen.table import Table

Spec: TypeAlias = str | PathLike[str] | Mapping[str, Any] | object
"""A spec, or bare data (a file, a DataFrame, an array, an AnnData), which get the automatic one."""
Params: TypeAlias = Mapping[str, Any] | None


class Results(Mapping[str, "DataFrame"]):
    """Tables, computed when asked for: `results["pca.loadings"]` or `results.pca.loadings`."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def table(self, name: str) -> Table:
        return self._run.table(name)

    @property
    def descriptions(self) -> dict[str, str]:
        return self._run.plan.result_names()

    @property
    def notices(self) -> list[Notice]:
        """What the steps that have run so far left out or warn of."""
        return self._run.notices()

    def __getitem__(self, name: str) -> DataFrame:
        try:
            self._run.plan.table(name)
        except ReportError as error:
            raise KeyError(str(error)) from None
        return self.table(name).to_frame()

    def __getattr__(self, step: str) -> _StepResults:
        steps = [] if step.startswith("_") else [each.name for each in self._run.plan.steps]
        if step not in steps:
            raise AttributeError(unknown("step", step, steps))
        return _StepResults(self, step)

    def __contains__(self, name: object) -> bool:
        return name in self.descriptions

    def __iter__(self) -> Iterator[str]:
        return iter(self.descriptions)

    def __len__(self) -> int:
        return len(self.descriptions)


@dataclass(frozen=True)
class _StepResults:
    _results: Results
    _step: str

    def __getattr__(self, table: str) -> DataFrame:
        try:
            return self._results[f"{self._step}.{table}"]
        except KeyError as error:
            raise AttributeError(*error.args) from None


@dataclass(frozen=True)
class Report:
    """What a build wrote and found."""

    files: list[Path]
    checks: list[Check]
    results: Results
    notices: list[Notice]
    """Those of the steps, and those about the files."""

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)


def _plan(spec: Spec, data: object, params: Params) -> Plan:
    from reportgen.inputs import plan_for

    return plan_for(spec, data, params)


def validate(spec: Spec, *, data: object = None, params: Params = None) -> None:
    """Raise a `ReportError` with every problem that can be found without the data."""
    _plan(spec, data, params)


def run(spec: Spec, *, data: object = None, params: Params = None) -> Results:
    """The results of a spec, given as a path or a dict. `data` replaces the spec's own."""
    from reportgen.inputs import run_for

    return Results(run_for(spec, data, params, report=False))


def build(
    spec: Spec,
    *,
    output: str | PathLike[str] = ".",
    formats: str | Sequence[str] = ("html", "pdf"),
    data: object = None,
    params: Params = None,
    edition: str | None = None,
) -> Report:
    """Write a spec's report into the folder `output`. A failed check shows in `passed`."""
    from reportgen.engine.workers import Workers
    from reportgen.render import figures, pdf

    with Workers() as workers:
        workers.prepare(figures.warm_up)

        from reportgen.engine import output as writing
        from reportgen.engine.compose import compose
        from reportgen.inputs import run_for
        from reportgen.render.files import Format, render

        wanted: list[Any] = formats.split(",") if isinstance(formats, str) else list(formats)
        for name in wanted or [""]:
            if name not in get_args(Format):
                raise ReportError(unknown("format", name, get_args(Format)))
        running = run_for(spec, data, params)
        document = compose(running)
        files = render(_editions(document, edition), running.plan.stem, wanted, workers)
    notices = [*running.notices(), *pdf.notices(files)]
    return Report(writing.write(Path(output), files), document.checks, Results(running), notices)


def _editions(document: Document, wanted: str | None) -> list[Document]:
    if wanted not in (None, "student", "solutions"):
        raise ReportError(unknown("edition", str(wanted), ["student", "solutions"]))
    return [
        each for each in document.editions() if wanted is None or each.edition in (wanted, None)
    ]
