"""How a job shapes its plan, its title and the command that repeats it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reportgen.building import inputs
from reportgen.building.jobs import Job
from reportgen.building.provenance import Origin, written
from reportgen.render.editions import Document
from reportgen.spec.plan import Plan
from reportgen.steps.levels import KeepLevel


def plan_of(job: Job) -> Plan | None:
    """None for bare data, whose spec is written only as their results come in."""
    if not inputs.is_spec(job.spec, job.data):
        return None
    if job.variant is None or job.levels is None:
        return inputs.plan_for(
            job.spec, job.data, {**job.params, **dict(filter(None, [job.variant]))}, job.read
        )
    level = KeepLevel(column=job.variant[0], level=str(job.variant[1]), levels=job.levels)
    return inputs.plan_for(job.spec, job.data, job.params, job.read, level)


def label(job: Job) -> str:
    return f"{job.variant[0]} = {written(job.variant[1])}" if job.variant else ""


def labelled(document: Document, job: Job) -> Document:
    """A report among several of one spec says which it is, under its title."""
    if not job.variant:
        return document
    subtitle = " · ".join(filter(None, [document.settings.subtitle, label(job)]))
    return replace(document, settings=document.settings.model_copy(update={"subtitle": subtitle}))


def origin(job: Job, plugins: Sequence[Path]) -> Origin:
    """Formats, editions and the output folder are left out: they change no file's content."""
    if job.path is None or not isinstance(job.data, Path | None):
        return Origin((), plugins)
    command: list[str | Path] = [job.path]
    if job.data:
        command += ["--data", job.data]
    for name, value in sorted(job.params.items()):
        command += ["-P", f"{name}={written(value)}"]
    for name, value in sorted(job.read.items()):
        command += ["--set", f"{name}={written(value)}"]
    if job.variant:
        name, value = job.variant
        alone = written([value]) == f"[{written(value)}]" and not isinstance(value, list)
        command += ["--each", f"{name}={written(value if alone else [value])}"]
    for file in plugins:
        command += ["--plugin", file]
    return Origin(command, plugins)
