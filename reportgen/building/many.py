"""Builds many reports side by side, with the steps that they share computed once."""

import re
import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from reportgen._support import progress
from reportgen._support.formatting import counted
from reportgen.building import destination, request, single
from reportgen.building.jobs import BuildError, BuildOptions, Job, Outcome
from reportgen.building.provenance import written
from reportgen.building.workers import as_finished, usable_cores
from reportgen.engine.cache.codec import Unstorable
from reportgen.engine.cache.store import MISS
from reportgen.engine.run import Run
from reportgen.engine.session import Session
from reportgen.errors import Problem, Problems, ReportError, listing
from reportgen.spec import tree
from reportgen.spec.plan import Plan
from reportgen.steps.levels import sizes_of_levels

MOST_REPORTS = 1000

Each = tuple[str, Sequence[Any] | None]
"""A parameter or an annotation, and its values. None stands for all the levels."""


def specs_in(given: object) -> list[Path]:
    """The specs in a folder, except lists of blocks and names that start with `_` or `.`."""
    files = sorted(given.glob("[!_.]*")) if isinstance(given, Path) else []
    return [path for path in files if path.suffix.lower() in (".yaml", ".yml") and _whole(path)]


def _whole(path: Path) -> bool:
    with suppress(ReportError, OSError):
        # Parsing is slow, and only a file with such a line can be a list.
        if re.search(rb"^(\xef\xbb\xbf)?[-\[]", path.read_bytes(), re.MULTILINE):
            return not isinstance(tree.read(path, Problems()), list)
    return True


def jobs_for(
    jobs: Sequence[Job],
    each: Each | None,
    session: Session,
) -> list[Job | Outcome]:
    """A spec whose variants cannot be found has failed already."""
    entries: list[Job | Outcome] = []
    for job in jobs:
        try:
            entries += list(_variants(job, *each, session)) if each else [job]
        except ReportError as error:
            entries.append(_failure(job, error))
    _require_distinct([entry for entry in entries if isinstance(entry, Job)])
    return entries


def build_all(
    entries: Sequence[Job | Outcome], options: BuildOptions, session: Session, cores: int | None
) -> list[Outcome]:
    """An outcome for each report, in order. One that fails does not stop the others."""
    jobs = [entry for entry in entries if isinstance(entry, Job)]
    plans = _share(jobs, session) if len(jobs) > 1 else {}
    cores = usable_cores(cores)
    own_cores = max(1, cores // max(1, len(jobs)))
    calls = [partial(_build, job, options, session, own_cores, plans.get(job)) for job in jobs]
    done: dict[Job, Outcome] = {}
    with progress.stage("Building"), closing(as_finished(calls, cores)) as answers:
        for at, answer in progress.track(answers, len(jobs), "report"):
            done[jobs[at]] = answer if isinstance(answer, Outcome) else _failure(jobs[at], answer)
    return [done[entry] if isinstance(entry, Job) else entry for entry in entries]


def tidied(
    folder: Path, entries: Sequence[Job | Outcome], outcomes: Sequence[Outcome]
) -> list[Outcome]:
    """The outcomes, once no spec's earlier reports give away what are now its solutions.

    This waits for the last build, so that it removes nothing that another is writing.
    """
    by_spec: dict[Path, list[int]] = {}
    for at, entry in enumerate(entries):
        if isinstance(entry, Job) and entry.path:
            by_spec.setdefault(entry.path, []).append(at)
    tidy = list(outcomes)
    for spec, positions in by_spec.items():
        removed = destination.remove_open_reports(folder, spec, [tidy[at] for at in positions])
        last = tidy[positions[-1]]
        notices = [*last.notices, *destination.removal_notes(removed)]
        tidy[positions[-1]] = replace(last, notices=notices)
    return tidy


def _build(
    job: Job, options: BuildOptions, session: Session, cores: int, plan: Plan | None
) -> Outcome:
    try:
        # Among several reports, the progress line counts those alone.
        with progress.listening(lambda _: None) if plan else progress.stage("Building"):
            outcome, _ = single.build(job, options, session, cores, plan)
    except Exception as error:  # Even a fault in a plugin, or here, costs only this report.
        return _failure(job, error)
    return replace(outcome, title=", ".join(filter(None, [outcome.title, request.label(job)])))


def _failure(job: Job, error: Exception) -> Outcome:
    if isinstance(error, ReportError):
        problems = list(error.problems)
    else:
        trace = "".join(traceback.format_exception(error)).rstrip()
        problems = [Problem(f"{job.name} met a fault in reportgen or a plugin:\n{trace}")]
    if job.variant:
        problems = [replace(p, message=f"for {request.label(job)}, {p.message}") for p in problems]
    known = error.inputs if isinstance(error, BuildError) else filter(None, [job.path])
    return Outcome(job.name, request.label(job), inputs=list(known), problems=problems)


def _variants(
    job: Job, name: str, values: Sequence[object] | None, session: Session
) -> Iterator[Job]:
    if (plan := request.plan_of(job)) is None:
        raise ReportError("--each needs a spec. Write one with `reportgen init DATA`.")
    is_parameter = name in plan.params.plain()
    if is_parameter and name in job.params:
        raise ReportError(f"'{name}' is set by both -P and --each. Remove one.")
    if not is_parameter:
        job = replace(job, variant=(name, ""), levels=())
        plan = request.plan_of(job) or plan
    if values is None or not is_parameter:
        run = Run(plan, single.with_plugins(session))
        find = partial(_sizes_of_levels, run, name, is_parameter)
        sizes = run.cache.memoized(run.cache.key(len(plan.steps[:1]), "levels", name), find)
        run.cache.write()
        job = job if is_parameter else replace(job, levels=tuple(sizes))
        values = [level for level, size in sizes.items() if size] if values is None else values
    if not 0 < len(values) <= MOST_REPORTS:
        reports = counted(len(values), "report")
        raise ReportError(f"'{name}' would give {reports}, and the limit is 1 to {MOST_REPORTS:,}.")
    taken: set[str] = set()
    for value in values:
        slug = re.sub(r"[^\w.+-]+", "-", written(value).strip("[]"))[:50].strip(".") or "-"
        # The second would be the name of another report's solutions.
        while slug.casefold() in taken or f"-{slug}".casefold().endswith("-solutions"):
            slug += "_"
        taken.add(slug.casefold())
        yield replace(job, variant=(name, value), suffix=f"-{slug}")


def _sizes_of_levels(run: Run, name: str, is_parameter: bool) -> dict[str, int]:
    data: Any = run.result(0) if run.plan.steps else None
    if data is None and not is_parameter:
        raise ReportError(f"there is no parameter '{name}'. Declare it under `params`.")
    if data is None or (is_parameter and name not in data.annotations):
        raise ReportError(f"give the values of '{name}', as in --each {name}=1,2.")
    with suppress(Unstorable):
        run.session.shared[run.cache.step_key(0)] = data, run.remarks[run.plan.steps[0].item]
    return sizes_of_levels(data, name)


def _require_distinct(jobs: Sequence[Job]) -> None:
    """Some disks do not tell capitals apart, and any spec may turn out to have solutions."""
    writers: dict[str, Job] = {}
    for job in jobs:
        for name in (job.name, f"{job.name}-solutions"):
            if (other := writers.setdefault(name.casefold(), job)) is not job:
                both = listing(each.path or "a dict" for each in (other, job))
                raise ReportError(
                    f"{both} could both write {name}.html. Rename one, or build them into "
                    "different folders."
                )


def _share(jobs: Sequence[Job], session: Session) -> dict[Job, Plan]:
    """Read the specs, and run here, for the workers to inherit, each step that several need.

    Whatever fails is left for the worker, which meets the same problem and reports it.
    """
    plans: dict[Job, Plan] = {}
    for job in jobs:
        with suppress(Exception), session.memoizing():
            if plan := request.plan_of(job):
                plans[job] = plan
    uses: Counter[str] = Counter()
    failed: set[str] = set()
    for plan in plans.values():
        with suppress(Exception):
            run = Run(plan, single.with_plugins(session))
            for position in range(plan.steps_known_early):
                uses[key := run.cache.step_key(position)] += 1
                if uses[key] < 2 or key in session.shared or key in failed:
                    continue
                if run.cache.recall(run.cache.key(position + 1, "remarks")) is MISS:
                    failed.add(key)
                    session.shared[key] = run.perform(position)
                    failed.remove(key)
    return plans
