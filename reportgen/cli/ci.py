"""What other programs read of a build: JUnit XML and a depfile."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import chain, count
from pathlib import Path
from xml.etree import ElementTree

from reportgen.building.jobs import Outcome
from reportgen.errors import Location
from reportgen.readers.files import patterns

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
# Make reads a line's `;` twice, and takes any `=` that it can see for an assignment.
_MAKE_ESCAPES = {";": r"\\\;", "=": "$(strip =)", "$": "$$"} | {s: f"\\{s}" for s in " #:*?[]"}
_AS_TARGET = str.maketrans(_MAKE_ESCAPES | {"%": r"\%"})
_AS_PREREQUISITE = str.maketrans(_MAKE_ESCAPES | {"|": r"\|"})


def messages(outcome: Outcome) -> Iterator[tuple[str, str, Location | None]]:
    """Each thing to say, as (note, warning, check failed or error; message; place)."""
    for notice in outcome.notices:
        yield "warning" if notice.warning else "note", notice.message, notice.where
    for check in outcome.failed_checks:
        evidence = f" ({check.evidence})" if check.evidence else ""
        yield "check failed", f"{check.plain_claim}{evidence}", check.where
    for problem in outcome.problems:
        yield "error", problem.message, problem.where


def junit(outcomes: Sequence[Outcome], strict: bool) -> bytes:
    """A suite for each report, with a case for its build and for each check. No times."""
    root = ElementTree.Element("testsuites", name="reportgen")
    for outcome in outcomes:
        suite = ElementTree.SubElement(root, "testsuite", name=outcome.name)
        problems = "\n".join(map(str, outcome.problems))
        where = outcome.problems[0].where if problems else None
        _case(suite, "The report builds", where, problems and "error", problems)
        for check in outcome.checks:
            verdict = "" if check.passed else "failure"
            _case(suite, check.plain_claim, check.where, verdict, check.evidence)
        for warning in outcome.warnings if strict else ():
            _case(suite, f"No warning: {warning.message}", warning.where, "failure", "--strict")
        _tell_apart(suite)
    for element in (root, *root):
        for total, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            element.set(total, str(len(element.findall(f".//{tag}"))))
    ElementTree.indent(root)
    text = _NOT_XML.sub("\ufffd", ElementTree.tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'.encode()


def _case(
    suite: ElementTree.Element, name: str, where: Location | None, verdict: str, details: str
) -> None:
    case = ElementTree.SubElement(suite, "testcase", classname=suite.attrib["name"], name=name)
    if where:
        case.attrib |= {"file": where.file, "line": str(where.line)}
    if verdict:
        ElementTree.SubElement(case, verdict, message=details.partition("\n")[0]).text = details


def _tell_apart(suite: ElementTree.Element) -> None:
    """Give each test case a name of its own, since GitLab keeps only the first of each name."""
    taken: set[str] = set()
    for case in suite:
        name = _NOT_XML.sub("\ufffd", case.attrib["name"])
        candidates = chain([name], (f"{name} ({number})" for number in count(2)))
        case.set("name", next(each for each in candidates if each not in taken))
        taken.add(case.attrib["name"])


def depfile(outcomes: Sequence[Outcome]) -> bytes:
    """Make's syntax. An input's own empty rule keeps Make going once it has been removed."""
    rules = [_rule(outcome.files, _prerequisites(outcome)) for outcome in outcomes]
    read = dict.fromkeys(path for outcome in outcomes for path in _prerequisites(outcome))
    return os.fsencode("".join([*rules, *(_rule([path], []) for path in read)]))


def _prerequisites(outcome: Outcome) -> list[Path]:
    """Make sees that a pattern has gained or lost a file by the time of the folder."""
    return [
        each
        for path in outcome.inputs
        for each in (patterns.searched_folders(path) if patterns.is_pattern(path) else [path])
    ]


def _rule(targets: Sequence[Path], prerequisites: Sequence[Path]) -> str:
    made = " ".join(path.as_posix().translate(_AS_TARGET) for path in targets)
    needed = [path.as_posix().translate(_AS_PREREQUISITE) for path in prerequisites]
    return " ".join([f"{made}:", *needed]) + "\n"
