"""What GitHub Actions shows of a build: annotations on the spec's lines, and a job summary."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from reportgen.building.jobs import Outcome
from reportgen.cli.ci import messages
from reportgen.errors import listing

# GitHub's limits for one step. It drops further annotations, and the whole of a larger summary.
_MOST_ANNOTATIONS = 10
_MOST_SUMMARY_BYTES = 1 << 20
_MOST_SUMMARY_LINES = 20
_LONGEST_SUMMARY_LINE = 1000
_BY_GRAVITY = ("error", "check failed", "warning", "note")


def annotations(outcomes: Sequence[Outcome], strict: bool) -> Iterator[str]:
    """Workflow commands, the gravest first. If there are too many, the last counts the others."""
    root = os.environ.get("GITHUB_WORKSPACE") or "."
    said = [(outcome.name, *message) for outcome in outcomes for message in messages(outcome)]
    levels: dict[str, list[tuple[str, str]]] = {"warning": [], "error": []}
    for report, kind, message, where in sorted(said, key=lambda each: _BY_GRAVITY.index(each[1])):
        if kind == "note":
            continue
        properties = {"file": os.path.relpath(where.file, root)} if where else {}
        properties |= {"line": str(where.line)} if where and where.line else {}
        properties["title"] = f"{kind.capitalize()} in {report}"
        named = ",".join(f"{key}={_escaped(text, ':,')}" for key, text in properties.items())
        level = "warning" if kind == "warning" and not strict else "error"
        levels[level].append((report, f"::{level} {named}::{_escaped(message)}"))
    for level, found in levels.items():
        shown = len(found) if len(found) <= _MOST_ANNOTATIONS else _MOST_ANNOTATIONS - 1
        yield from (command for _, command in found[:shown])
        if others := found[shown:]:
            reports = listing(dict.fromkeys(report for report, _ in others), 40)
            rest = f"There are {len(others):,} more, in {reports}. The log has them all."
            yield f"::{level} title=More {level}s::{_escaped(rest)}"


def _escaped(text: str, also: str = "") -> str:
    return re.sub(f"[%\r\n{also}]", lambda found: f"%{ord(found[0]):02X}", text)


def add_to_job_summary(outcomes: Sequence[Outcome], strict: bool) -> None:
    """A section for each report, those that failed first, for as long as there is room."""
    if not (named := os.environ.get("GITHUB_STEP_SUMMARY")):
        return
    verdicts = [(outcome, _verdict(outcome, strict)) for outcome in outcomes]
    verdicts.sort(key=lambda each: ("not built", "failed", "passed").index(each[1]))
    # The exit code and the log say it all again, so a summary is no reason to fail.
    with suppress(OSError), Path(named).open("ab") as file:
        for at, (outcome, verdict) in enumerate(verdicts):
            section = _section(outcome, verdict).encode(errors="replace")
            if file.tell() + len(section) > _MOST_SUMMARY_BYTES - _LONGEST_SUMMARY_LINE:
                failed = sum(verdict != "passed" for _, verdict in verdicts[at:])
                rest = f"{len(verdicts) - at:,} more reports, of which {failed:,} failed"
                file.write(f"There is no room here for {rest}. The log has them.\n\n".encode())
                break
            file.write(section)


def _verdict(outcome: Outcome, strict: bool) -> str:
    if outcome.problems:
        return "not built"
    return "failed" if outcome.fails(strict) else "passed"


def _section(outcome: Outcome, verdict: str) -> str:
    entries = [_literal(finding) for finding in outcome.findings]
    if outcome.checks:
        held = len(outcome.checks) - len(outcome.failed_checks)
        entries.append(f"Checks passed: {held} of {len(outcome.checks)}.")
    said = sorted(messages(outcome), key=lambda each: _BY_GRAVITY.index(each[0]))
    entries += [
        f"**{kind.capitalize()}** {_literal(f'{where}: {message}' if where else message)}"
        for kind, message, where in said[:_MOST_SUMMARY_LINES]
    ]
    if len(said) > _MOST_SUMMARY_LINES:
        entries.append("The log has the rest.")
    heading = f"### {_literal(outcome.name)}: {verdict}"
    return "\n".join([heading, "", *(f"- {entry}" for entry in entries), "", ""])


def _literal(text: str) -> str:
    line = " ".join(text.split())
    if len(line) > _LONGEST_SUMMARY_LINE:
        line = line[:_LONGEST_SUMMARY_LINE] + "…"
    return re.sub(r"[\\`*_\[\]<>&|~$#!@]|:(?=\S)", r"\\\g<0>", line)
