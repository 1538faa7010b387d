"""Puts a run's blocks, notices, checks and provenance together as a document."""

from reportgen._support.messages import say
from reportgen.blocks.writing import notices_group
from reportgen.building.provenance import Origin, provenance
from reportgen.document import Check, Group, Node, Prose, has_role, walk
from reportgen.engine.display_names import DisplayNames
from reportgen.engine.run import Run
from reportgen.errors import Problems, ReportError, located, unknown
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
    _require_known_columns(run)
    if not any(has_role(node, "notices") for node in walk(nodes)):
        names = DisplayNames(settings.columns, {})
        nodes += map(names.applied, notices_group(run.notices(of_branches=False)))
    if checks:
        nodes.append(
            Group("verification", (Prose(say("checks-heading")), Group("checks", tuple(checks))))
        )
    return Document(settings, (*nodes, provenance(run, origin)))


def _require_known_columns(run: Run) -> None:
    """A display name is for a column of some step's result, such as `mass` or `PC1`."""

    def faults() -> dict[str, str]:
        from reportgen.dataset import Dataset

        known: list[str] = []
        for result in map(run.result, range(len(run.plan.steps))):
            if isinstance(result, Dataset):
                known += [*result.column_names, *result.variable_annotations]
        lacking = set(run.display_names) - set(known)
        for at in range(len(run.plan.steps)):
            for make in run.result(at).tables().values() if lacking else ():
                lacking -= {*(table := make()).names, *table.labels}
        return {str(name): unknown("column", name, known) for name in lacking}

    if run.display_names:
        key = run.cache.key(len(run.plan.steps), "columns", list(run.display_names))
        problems, found = Problems(), run.cache.memoized(key, faults)
        for name in filter(found.__contains__, run.display_names):
            problems.add(found[name], getattr(name, "where", None))
        problems.raise_any()


def _check(check: PlannedCheck, run: Run) -> Check:
    compared: list[str] = []
    passed = run.evaluator(len(run.plan.steps))(check.test, compared)
    if not isinstance(passed, bool):
        raise ReportError(
            f"this check gives {as_text(passed)[:40]}, not true or false. Compare it with a value."
        )
    claim = check.name or Prose.of("`%s`", check.test.source)
    return Check(claim, passed, "; ".join(compared), check.where)
