"""The doors into the package, for Python and for the command line alike."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from reportgen.building.jobs import BuildOptions, Job, Outcome, chosen
from reportgen.engine.threads import one_blas_thread
from reportgen.errors import Notice, ReportError, file_problems, unknown

if TYPE_CHECKING:
    from pandas import DataFrame

    from reportgen.engine.run import Run
    from reportgen.table import Table

Spec: TypeAlias = str | PathLike[str] | Mapping[str, Any] | object
"""A spec, or bare data (a file, a DataFrame, an array, an AnnData), which get the automatic one."""
Params: TypeAlias = Mapping[str, Any] | None
Place: TypeAlias = str | PathLike[str]
Names: TypeAlias = str | Sequence[str]
"""A list, or one text with commas."""


class Results(Mapping[str, "DataFrame"]):
    """Tables, computed when asked for: `results["pca.loadings"]` or `results.pca.loadings`."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def table(self, name: str) -> Table:
        """The result `name` as a `Table`, which needs no pandas and computes cells on demand."""
        with one_blas_thread():
            return self._run.table(name)

    @property
    def descriptions(self) -> dict[str, str]:
        """What each result holds, by its name."""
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
        with one_blas_thread():
            return self._run.table(name).to_frame()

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


@dataclass(frozen=True, kw_only=True)
class Report(Outcome):
    """What a build wrote and found, with its results. A notebook shows its first HTML page."""

    results: Results = field(repr=False)
    _page: bytes | None = field(repr=False)

    def _repr_html_(self) -> str | None:
        from html import escape

        if self._page is None:
            return None
        # Without a base of its own, a link within the page would load the notebook in the frame.
        page = self._page.decode().replace("<head>", '<head><base href="about:srcdoc">', 1)
        return (
            f'<iframe title="{escape(self.title)}" sandbox="allow-scripts allow-popups" '
            f'style="width:100%;height:720px;border:0" srcdoc="{escape(page)}"></iframe>'
        )


@file_problems()
def validate(
    spec: Spec, *, data: object = None, params: Params = None, read: Params = None
) -> None:
    """Raise `ReportError` with every problem found without the data. `run` has the parameters."""
    from reportgen.building.inputs import plan_for

    plan_for(spec, data, params, read)


@file_problems()
def run(spec: Spec, *, data: object = None, params: Params = None, read: Params = None) -> Results:
    """Give the `Results` of `spec`, which is a path, a dict or bare data, and write no file.

    `data`, a path or an object, replaces the spec's own. `params` sets its parameters, by name.
    `read` sets options of the step `read`, such as `{"sheet": 2}`, over any under `data`.
    """
    from reportgen.building.inputs import run_for

    with one_blas_thread():
        return Results(run_for(spec, data, params, read, report=False))


@file_problems()
def build(
    spec: Spec,
    *,
    output: Place = ".",
    formats: Names = ("html", "pdf"),
    data: object = None,
    params: Params = None,
    read: Params = None,
    edition: str | None = None,
    export: Names = (),
    cache: bool = True,
    jobs: int | None = None,
    plugins: Sequence[Place] = (),
    force: bool = False,
) -> Report:
    """Write a report, and give it as a `Report`, in whose `passed` a failed check shows.

    spec, data, params, read: as for `run`.
    output: the folder to write into.
    formats: `html`, `pdf` or both.
    edition: only this one, `student` or `solutions`, of a report with exercises.
    export: also write tables and figures as `csv`, `svg` or `png`.
    cache: whether to use and keep results between builds.
    jobs: how many processes to use. By default, one for each core.
    plugins: Python files that declare more steps and blocks.
    force: replace files that reportgen did not write.

    A build that fails raises `ReportError`, which has `inputs` as a report has.
    """
    from reportgen.building import index as index_page
    from reportgen.building import many, single
    from reportgen.building.workers import usable_cores

    wanted = _wanted(output, formats, export, edition, cache, plugins, force)
    job = Job(_as_path(spec), _as_path(data), params or {}, read or {})
    with one_blas_thread():
        try:
            outcome, running = single.build(job, wanted, single.begin(wanted), usable_cores(jobs))
        except ReportError as error:
            failure = Outcome(job.name, problems=list(error.problems))
            for notice in index_page.remove_if_outdated(wanted.output, failure).notices:
                error.add_note(notice.message)
            raise
        (outcome,) = many.tidied(wanted.output, [job], [outcome])
        outcome = index_page.remove_if_outdated(wanted.output, outcome)
        page = next((path.read_bytes() for path in outcome.files if path.suffix == ".html"), None)
    return Report(**vars(outcome), results=Results(running), _page=page)


@file_problems()
def build_many(
    specs: Place | Sequence[Spec],
    *,
    each: str | Mapping[str, Sequence[object]] | None = None,
    index: bool = True,
    output: Place = ".",
    formats: Names = ("html", "pdf"),
    data: object = None,
    params: Params = None,
    read: Params = None,
    edition: str | None = None,
    export: Names = (),
    cache: bool = True,
    jobs: int | None = None,
    plugins: Sequence[Place] = (),
    force: bool = False,
) -> list[Outcome]:
    """Build `specs` and folders of specs, and give each `Outcome`. A failure has `problems`.

    `each` is an annotation, for a report on each of its levels, or `{name: values}` for a
    parameter or an annotation. With `each` or a folder, `index` lists the reports in index.html.
    The other parameters are those of `build`.
    """
    from reportgen.building import index as index_page
    from reportgen.building import many, single

    wanted = _wanted(output, formats, export, edition, cache, plugins, force)
    given = [specs] if isinstance(specs, str | PathLike | Mapping) else specs
    folders = [(spec, many.specs_in(spec)) for spec in map(_as_path, given)]
    found = [spec for folder, inside in folders for spec in inside or [folder]]
    varied = [(each, None)] if isinstance(each, str) else list((each or {}).items())
    if len(varied) > 1:
        raise ReportError("`each` can vary one thing at a time. Give it one name.")
    index = index and bool(varied or any(inside for _, inside in folders))
    with one_blas_thread():
        session = single.begin(wanted)
        asked = [Job(spec, _as_path(data), params or {}, read or {}) for spec in found]
        entries = many.jobs_for(asked, [*varied, None][0], session)
        if index:
            index_page.require_room(wanted.output, entries, force)
        outcomes = many.build_all(entries, wanted, session, jobs)
    outcomes = many.tidied(wanted.output, entries, outcomes)
    if not index:
        return [index_page.remove_if_outdated(wanted.output, outcome) for outcome in outcomes]
    index_page.write(wanted.output, outcomes)
    return outcomes


def _as_path(given: object) -> Any:
    return Path(given) if isinstance(given, str | PathLike) else given


def _wanted(
    output: Place,
    formats: Names,
    export: Names,
    edition: str | None,
    cache: bool,
    plugins: Sequence[Place],
    force: bool,
) -> BuildOptions:
    kinds = chosen("format", formats or "", ("html", "pdf"))
    exports = chosen("export", export or (), ("csv", "svg", "png"))
    return BuildOptions(
        Path(output), kinds, exports, edition, cache, tuple(map(Path, plugins)), force
    )
