"""Puts a run's blocks, notices, checks and provenance together as a document."""

from reportgen._support.messages import say
from reportgen.blocks.writing import notices_group
from reportgen.building.provenance import Origin, provenance
from reportgen.document import Check, Group, Node, Prose, has_role, walk
from reportgen.engine.run import Run
from reportgen.errors import Problems, ReportError, located
from reportgen.prose.values import as_text
from reportgen.render.editions import Document
from reportgen.spec.plan import PlannedCheck


def compose(run: Run, origin: Origin = Origin()) -> Document:  # noqa: B008
    plan, problems = run.plan, Problems()
    nodes: list[Node] = []
    checks: list[Node] = []
    with problems.gather():
        run.complete()
    with problems.gather():
        settings = run.declare(plan.settings)
    with problems.gather():
        nodes += run.compose(plan.blocks)
    for check in plan.checks:
        with problems.gather(), located(check.where):
            checks.append(_check(check, run))
    problems.raise_any()
    if not any(has_role(node, "notices") for node in walk(nodes)):
        nodes += notices_group(run.notices())
    if checks:
        nodes.append(
            Group("verification", (Prose(say("checks-heading")), Group("checks", tuple(checks))))
        )
    return Document(settings, (*nodes, provenance(run, origin)))


def _check(check: PlannedCheck, run: Run) -> Check:
    compared: list[str] = []
    passed = run.evaluator(len(run.plan.steps))(check.test, compared)
    if not isinstance(passed, bool):
        raise ReportError(
            f"this check gives {as_text(passed)[:40]}, not true or false. Compare it with a value."
        )
    claim = check.name or Prose.of("`%s`", check.test.source)
    return Check(claim, passed, "; ".join(compared), check.where)
