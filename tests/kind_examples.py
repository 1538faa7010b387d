"""Puts a kind's example in a whole spec, so that every kind can be built and timed alike."""

import re

from reportgen.kinds import Kind, Step
from reportgen.registry import step_kinds

# What the examples may name besides the penguins.
_FILES = {
    "introduction.md": "# Introduction\n",
    "sketch.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="80" height="40"/>',
}
_OPENING = {"missing": "missing: drop", "pca": "pca"}


def _steps_giving(needs: str | None) -> dict[str, str]:
    """The examples of the steps that lead to a type of result."""
    givers = [step for step in step_kinds().values() if needs in step.gives]
    if not givers or needs == "dataset" or any(step.kind in _OPENING for step in givers):
        return {}
    giver = givers[0]
    return _steps_giving(giver.needs) | {giver.kind: giver.example}


def example_files(model: type[Kind]) -> dict[str, str]:
    """`spec.yaml`, which reads `penguins.csv`, and the files that it may name."""
    steps = _OPENING | _steps_giving(model.needs)
    # An example may also name a step by its kind, in an option or an expression.
    for step in step_kinds().values():
        if step.kind not in steps and re.search(rf"\b{step.kind}[.}}]", model.example):
            steps |= _steps_giving(step.needs) | {step.kind: step.example}
    block = model.example
    if issubclass(model, Step):
        if model.needs in (None, "dataset"):
            del steps["pca"]
        steps[model.kind], block = model.example, "text: Steps only."
    listed = "".join(f"- {entry}\n" for entry in steps.values())
    return _FILES | {"spec.yaml": f"data: penguins.csv\nsteps:\n{listed}report:\n- {block}\n"}
