"""A run's results in brief, from the cache if they are there."""

from typing import Any

from reportgen.engine.run import Run
from reportgen.formatting import counted, fixed


def results(run: Run) -> bytes:
    """The contents of `<stem>.results.json`."""

    def compute() -> bytes:
        from reportgen.engine.results_file import results_json

        return results_json(run)

    plan = run.plan
    checks = [(check.name, check.test.source) for check in plan.checks]
    key = run.memory.key(len(plan.steps), "results", checks, plan.params.plain())
    return run.memory.memoized(key, compute)


def findings(run: Run) -> list[str]:
    """A sentence on each PCA."""

    def sentence(name: str, pca: Any) -> str:
        rows, columns = len(pca.dataset.individuals), len(pca.variables)
        shares = [f"PC{at} {fixed(share, 1)}%" for at, share in enumerate(pca.fit.percent[:3], 1)]
        size = f"{counted(rows, 'individual')} and {counted(columns, 'variable')}"
        return f"{name}: {size}. Variance: {', '.join(shares)}."

    def compute() -> list[str]:
        steps = enumerate(run.plan.steps)
        return [sentence(s.name, run.result(at)) for at, s in steps if s.item.model.kind == "pca"]

    return run.memory.memoized(run.memory.key(len(run.plan.steps), "findings"), compute)
