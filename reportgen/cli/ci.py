"""What other programs read of a build: JUnit XML, a depfile, and GitHub's annotations."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

from reportgen.building.jobs import Outcome
from reportgen.errors import Location

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_MOST_SUMMARY_LINES = 20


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
    for element in (root, *root):
        for count, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            element.set(count, str(len(element.findall(f".//{tag}"))))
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


def depfile(outcomes: Sequence[Outcome]) -> bytes:
    """Make's syntax. An input's own empty rule keeps Make going once it has been removed."""
    rules = [f"{_for_make(outcome.files)}: {_for_make(outcome.inputs)}" for outcome in outcomes]
    read = dict.fromkeys(path for outcome in outcomes for path in outcome.inputs)
    return os.fsencode("\n".join([*rules, *(f"{_for_make([path])}:" for path in read), ""]))


def _for_make(paths: Sequence[Path]) -> str:
    escaped = (re.sub(r"[ #:*?\[\]]", r"\\\g<0>", path.as_posix()) for path in paths)
    return " ".join(escaped).replace("$", "$$")


def annotations(outcome: Outcome, strict: bool) -> Iterator[str]:
    """Workflow commands, which GitHub shows on the spec's lines."""
    root = os.environ.get("GITHUB_WORKSPACE") or "."
    for kind, message, where in messages(outcome):
        if kind == "note":
            continue
        properties = {"file": os.path.relpath(where.file, root)} if where else {}
        properties |= {"line": str(where.line)} if where and where.line else {}
        properties["title"] = f"{kind.capitalize()} in {outcome.name}"
        named = ",".join(f"{key}={_escaped(text, ':,')}" for key, text in properties.items())
        level = "warning" if kind == "warning" and not strict else "error"
        yield f"::{level} {named}::{_escaped(message)}"


def _escaped(text: str, also: str = "") -> str:
    return re.sub(f"[%\r\n{also}]", lambda found: f"%{ord(found[0]):02X}", text)


def add_to_job_summary(outcomes: Sequence[Outcome], strict: bool) -> None:
    lines: list[str] = []
    for outcome in outcomes:
        passed = outcome.passed and not (strict and outcome.warnings)
        verdict = "not built" if outcome.problems else "passed" if passed else "failed"
        held = len(outcome.checks) - len(outcome.failed_checks)
        entries = [_literal(finding) for finding in outcome.findings]
        entries += [f"Checks passed: {held} of {len(outcome.checks)}."] * bool(outcome.checks)
        said = [
            f"**{kind.capitalize()}** {_literal(f'{where}: {message}' if where else message)}"
            for kind, message, where in sorted(messages(outcome), key=lambda m: m[0] == "note")
        ]
        entries += said[:_MOST_SUMMARY_LINES]
        entries += ["The log has the rest."] * (len(said) > _MOST_SUMMARY_LINES)
        lines += [f"### {_literal(outcome.name)}: {verdict}", "", *(f"- {e}" for e in entries), ""]
    if named := os.environ.get("GITHUB_STEP_SUMMARY"):
        # The exit code and the log say it all again, so a summary is no reason to fail.
        with suppress(OSError), Path(named).open("a", encoding="utf-8", errors="replace") as file:
            file.write("\n".join(lines) + "\n")


def _literal(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&|~$#!@]|:(?=\S)", r"\\\g<0>", " ".join(text.split()))
