"""Puts a report's files in their folder, in place of those that earlier builds left there.

Only what reportgen wrote is replaced or removed. After a build, all such files of the report's name
come from the same inputs, so no old PDF or CSV can keep an answer that students must not get.
"""

import io
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from reportgen.building import export_record, output, stamps
from reportgen.building.jobs import Outcome
from reportgen.building.stamps import Stamp
from reportgen.errors import Notice, ReportError, listing

_RESULTS = re.compile(rb'\{\s*"format": "reportgen-results"')


@dataclass(frozen=True)
class Edition:
    """An edition that the report has now, whether this build writes it or not.

    `files` are what the build writes of it, by their names in the folder. `results` gives the
    contents of its results file, and is None for a student edition.
    """

    stamp: Stamp
    files: Mapping[str, output.Content]
    results: Callable[[], bytes] | None


def publish(
    folder: Path, name: str, editions: Mapping[str, Edition], inputs: Sequence[Path], force: bool
) -> tuple[list[Path], list[Path]]:
    """Give the files that were written, and those that were removed. `editions` are by stem."""
    files = {folder / file: made for each in editions.values() for file, made in each.files.items()}
    output.require_free(files, inputs)
    read = set(map(output.identity, inputs))
    ours: dict[Path, Stamp] = {}
    stale: list[Path] = []
    stems = (name, f"{name}-solutions")
    for stem in stems:
        edition = editions.get(stem)
        ours |= (found := _earlier_files(folder, stem, edition))
        is_written = edition is not None and bool(edition.files)
        if stem != name and not is_written and _is_another_report(found, editions[name].stamp):
            continue
        stale += [
            path
            for path, stamp in found.items()
            if not (edition and stamp.fingerprint == edition.stamp.fingerprint)
            and path not in files
            and output.identity(path) not in read
        ]
    if not force:
        _require_ours(files, stale, ours)
    output.write(files, inputs, removing=stale)
    for stem in stems:
        fingerprint = editions[stem].stamp.fingerprint if stem in editions else ""
        export_record.update(folder / f"{stem}_files", [*files, *stale], fingerprint)
    return list(files), stale


def remove_open_reports(folder: Path, spec: Path, outcomes: Sequence[Outcome]) -> list[Path]:
    """If a spec now has a student edition, remove the reports that it gave before it had one.

    They hold the answers, under other names: that of a level that is gone from the data, say.
    """
    pages = (file for each in outcomes for file in each.files if file.suffix in (".html", ".pdf"))
    if not (stamp := next(map(stamps.of_page, pages), None)) or stamp.edition != "student":
        return []
    others = {path.stem for path in folder.iterdir() if path.suffix in (".html", ".pdf")}
    others -= {each.name + ending for each in outcomes for ending in ("", "-solutions")}
    read = {output.identity(path) for each in outcomes for path in each.inputs}
    removed: list[Path] = []
    for stem in sorted(stem for stem in others if stem.startswith(spec.stem)):
        found = _earlier_files(folder, stem, None)
        if any((each.edition, each.source) == ("report", stamp.source) for each in found.values()):
            unedited = (path for path, each in found.items() if not each.is_edited)
            stale = [path for path in unedited if output.identity(path) not in read]
            output.write({}, (), removing=stale)
            export_record.update(folder / f"{stem}_files", stale, "")
            removed += stale
    return removed


def removal_notes(removed: Sequence[Path]) -> list[Notice]:
    said = f"Removed what an earlier build made from other inputs: {listing(removed)}."
    return [Notice(said, warning=False)] if removed else []


def _is_another_report(found: Mapping[Path, Stamp], own: Stamp) -> bool:
    """Whether files that are named as this report's solutions come from another spec."""
    return any(
        stamp.edition in ("report", "student") or stamp.source not in ("", own.source)
        for stamp in found.values()
    )


def _earlier_files(folder: Path, stem: str, edition: Edition | None) -> dict[Path, Stamp]:
    pages = (folder / f"{stem}.html", folder / f"{stem}.pdf")
    found = {page: stamp for page in pages if (stamp := stamps.of_page(page))}
    for_students = edition is not None and edition.stamp.edition == "student"
    found |= export_record.read(folder / f"{stem}_files", found, for_students)
    # A results file has no stamp, so that it changes only when the results do.
    results = folder / f"{stem}.results.json"
    if results.is_file() and _RESULTS.match(content := results.read_bytes()):
        is_current = edition and edition.results and edition.results() == content
        found[results] = edition.stamp if edition and is_current else Stamp()
    return found


def _require_ours(
    files: Mapping[Path, output.Content], stale: Sequence[Path], ours: Mapping[Path, Stamp]
) -> None:
    doubtful = [path for path in (*files, *stale) if path not in ours or ours[path].is_edited]
    lost = [path for path in doubtful if _would_be_lost(path, files.get(path, b""))]
    remedy = "Choose another folder with -o, or add --force if it may go."
    if foreign := [path for path in lost if path not in ours]:
        raise ReportError(
            f"this build would replace what reportgen did not write: {listing(foreign)}. {remedy}"
        )
    if lost:
        raise ReportError(
            "this build would replace or remove what may have been edited after reportgen wrote "
            f"it: {listing(lost)}. {remedy}"
        )


def _would_be_lost(path: Path, replacement: output.Content) -> bool:
    if not path.is_file():
        return False
    if not isinstance(replacement, bytes):
        replacement(text := io.StringIO())
        replacement = text.getvalue().encode()
    return path.read_bytes() not in (b"", replacement)
