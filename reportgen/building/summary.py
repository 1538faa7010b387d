"""A run's results in brief, from the cache if they are there."""

from reportgen.engine.run import Run


def results(run: Run) -> bytes:
    """The contents of `<stem>.results.json`."""

    def compute() -> bytes:
        from reportgen.results_file.writing import results_json

        return results_json(run)

    plan = run.plan
    checks = [(check.name, check.test.source) for check in plan.checks]
    key = run.cache.key(len(plan.steps), "results", checks, plan.params.plain())
    return run.cache.memoized(key, compute)


def findings(run: Run) -> list[str]:
    """A line for each step whose result has a headline, as a PCA has."""

    def compute() -> list[str]:
        from reportgen.table import described

        steps = run.plan.shown_steps.items()
        lines = ((step.name, described(run.result(at)).headline()) for at, step in steps)
        return [f"{name}: {line}" for name, line in lines if line]

    return run.cache.memoized(run.cache.key(len(run.plan.steps), "findings"), compute)
