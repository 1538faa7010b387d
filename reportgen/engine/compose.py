"""Puts a run's blocks, notices and checks together as a document."""

from reportgen.blocks.writing import notices_group
from reportgen.document import Check, Document, Group, Node, Prose, has_role, walk
from reportgen.engine.run import Run
from reportgen.errors import Problems, ReportError, located
from reportgen.prose.values import as_text
from reportgen.spec.plan import PlannedCheck


def compose(run: Run) -> Document:
    plan, problems = run.plan, Problems()
    nodes: list[Node] = []
    checks: list[Node] = []
    with problems.gather():
        run.compute_all()
    with problems.gather():
        settings = plan.settings.declare(run.evaluator(len(plan.steps)))
    with problems.gather():
        nodes += run.compose(plan.blocks)
    for check in plan.checks:
        with problems.gather(), located(check.where):
            checks.append(_check(check, run))
    problems.raise_any()
    if not any(has_role(node, "notices") for node in walk(nodes)):
        nodes += notices_group(run.notices())
    if checks:
        nodes.append(Group("verification", (Prose("# Checks"), Group("checks", tuple(checks)))))
    return Document(settings, tuple(nodes))


def _check(check: PlannedCheck, run: Run) -> Check:
    compared: list[str] = []
    passed = run.evaluator(len(run.plan.steps))(check.test, compared)
    if not isinstance(passed, bool):
        raise ReportError(
            f"this check gives {as_text(passed)[:40]}, not true or false. Compare it with a value."
        )
    claim = check.name or Prose.of("`%s`", check.test.source)
    return Check(claim, passed, "; ".join(compared), check.where)
