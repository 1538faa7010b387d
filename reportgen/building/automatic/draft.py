"""Writes the automatic spec in stages, each from the results of the one before.

Every stage goes through the loader as any spec does. All share one run, so that the data are read
and the PCA is fitted only once.
"""

import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from reportgen.building.automatic import opening, report, steps
from reportgen.building.automatic.choices import Choices
from reportgen.building.automatic.lines import comment
from reportgen.building.automatic.survey import Survey, survey
from reportgen.dataset import Dataset
from reportgen.engine.run import Run
from reportgen.engine.session import Session
from reportgen.errors import Location, Problem, Problems, ReportError
from reportgen.options import Scalar
from reportgen.readers.files.patterns import stem_of
from reportgen.readers.log import Undeclared
from reportgen.results.analysis import Analysis
from reportgen.spec import tree
from reportgen.spec.load import load
from reportgen.spec.plan import Item, Plan

_SWITCHES = ("transpose", "header", "flags", "independent")


class Draft:
    """`data` is a path or an object such as a DataFrame; `options` are those of `read`."""

    def __init__(
        self,
        data: object,
        options: Mapping[str, object] | None = None,
        session: Session | None = None,
    ) -> None:
        self._session = session
        self._path = data if isinstance(data, Path) else None
        self._supplied = None if self._path else data
        self._options = {
            **({"path": self._path} if self._path else {}),
            **_as_written(options or {}),
        }
        self._steps: list[str] = []
        self._blocks: list[str] = []
        self._reasons: list[str] = []
        self._survey = self._read()
        strays = () if "variables" in self._options else self._survey.strays
        if strays:
            # A reference value beside a spectrum would pass through `snv` as one more channel.
            self._options["annotations"] = [*self._listed("annotations"), *strays]
            self._survey = self._read()
        self._survey = replace(self._survey, strays=strays, reasons=tuple(self._reasons))
        self._steps += steps.fitting(self._survey)

    def _read(self) -> Survey:
        self.run = Run(self._plan(), self._session)
        try:
            data = cast(Dataset, self.run.result(0))
        except ReportError as error:
            if not self._adopt(error.problems):
                raise
            return self._read()
        with _explained(self._path):
            return survey(data)

    def _adopt(self, problems: Sequence[Problem]) -> bool:
        """Set the options that the reader asks for, if the file itself settles all of them."""
        asked = [each for each in problems if isinstance(each, Undeclared)]
        if not asked or not all(
            each.settings and each.reason not in self._reasons for each in asked
        ):
            return False
        for each in asked:
            self._reasons.append(each.reason)
            for name, setting in each.settings.items():
                self._options[name] = (
                    [*self._listed(name), *setting] if isinstance(setting, list) else setting
                )
        return True

    def _listed(self, option: str) -> list[object]:
        given = self._options.get(option) or []
        return given if isinstance(given, list) else [given]

    def for_results(self) -> Run:
        """The steps alone, of which none but the first has run."""
        found = self._survey
        self._steps += steps.findings(found, found.rows, min(found.rows - 1, found.columns))
        self.run.plan.extend(self._plan())
        return self.run

    def for_report(self) -> Run:
        self.run.plan.extend(self._plan())
        pca = cast(Analysis, self.run.result(self.run.plan.step("pca")))
        self._steps += steps.findings(self._survey, *pca.fit.scores.shape)
        self.run.plan.extend(self._plan())
        self._blocks += report.blocks(self._survey, Choices(self.run))
        self.run.plan.extend(self._plan())
        return self.run

    def text(self, folder: Path | None = None) -> str:
        """The spec so far, to be kept in `folder`."""
        sections = [opening.heading(self._path), opening.source(self._options, folder)]
        sections[-1] += map(comment, self._reasons)
        sections += [["steps:", *self._steps]] * bool(self._steps)
        sections += [["report:", *self._blocks]] * bool(self._blocks)
        sections += [opening.CHECKS] * bool(self._blocks)
        return "\n\n".join("\n".join(lines) for lines in sections).rstrip() + "\n"

    def _plan(self) -> Plan:
        with _explained(self._path):
            problems = Problems()
            keys = tree.parse(self.text(), "", problems)
            problems.raise_any()
            plan = load(_without_lines(keys), self._supplied)
        plan.stem = (self._path and stem_of(self._path)) or plan.stem
        plan.steps = [replace(step, item=self._unseen(step.item)) for step in plan.steps]
        plan.blocks = tuple(map(self._unseen, plan.blocks))
        return plan

    def _unseen(self, item: Item[Any]) -> Item[Any]:
        where = Location(str(self._path)) if self._path else None
        return replace(_UnseenItem(**vars(item)), where=where)


def _as_written(options: Mapping[str, object]) -> dict[str, object]:
    """The caller's options in the forms that a spec's text is made from."""
    if source := next((name for name in ("path", "url") if name in options), None):
        raise ReportError(f"the data are given already, so {source} cannot be set. Remove it.")
    written: dict[str, object] = {}
    for name, given in tree.from_python(options).items():
        if name == "metadata" and isinstance(given, str):
            written[name] = Path(os.path.expanduser(given))  # noqa: PTH111
        elif given is not None:
            is_switch = name in _SWITCHES and given in ("true", "false")
            written[name] = given == "true" if is_switch else given
    return written


def _without_lines(given: Any) -> Any:
    if isinstance(given, dict):
        return {key: _without_lines(item) for key, item in given.items()}
    if isinstance(given, list):
        return [_without_lines(item) for item in given]
    return None if given is None else Scalar(given, None, given.plain)


@dataclass(frozen=True, eq=False)
class _UnseenItem(Item[Any]):
    """A step or block of a spec that the user has never seen. Its place is the data file."""

    @contextmanager
    def blamed(self) -> Iterator[None]:
        with _explained(Path(self.where.file) if self.where else None):
            yield


@contextmanager
def _explained(path: Path | None) -> Iterator[None]:
    """Have problems name the data file, and say how to set the options that they speak of."""
    try:
        yield
    except ReportError as error:
        problems = [_naming(path, problem) for problem in error.problems]
        # Of options, and only of them, messages speak in backticks.
        if any("`" in problem.message for problem in problems):
            problems.append(Problem(_how_to_set(path)))
        raise ReportError.of(problems) from None


def _naming(path: Path | None, problem: Problem) -> Problem:
    named = path is None or problem.where or (path.name or str(path)) in problem.message
    return problem if named else replace(problem, where=Location(str(path)))


def _how_to_set(path: Path | None) -> str:
    if path is None:
        return "To set an option, pass it with these data: run(…, read={'OPTION': VALUE})."
    return (
        "To set an option, add --set OPTION=VALUE to the command. To keep it in a spec, run: "
        f"reportgen init {shlex.quote(str(path))} --set OPTION=VALUE"
    )
