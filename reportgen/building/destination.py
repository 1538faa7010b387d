"""Puts a report's files in their folder, in place of those that earlier builds left there.

Only what reportgen wrote is replaced or removed. After a build, all such files of the report's name
come from the same inputs, so no old PDF or CSV can keep an answer that students must not get.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from reportgen.building import export_record, stamps
from reportgen.building.stamps import Stamp
from reportgen.engine import output
from reportgen.errors import ReportError, listing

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
        found = _earlier_files(folder, stem, edition)
        if edition is None and any(stamp.edition == "report" for stamp in found.values()):
            continue  # They come from another spec, whose own name ends in -solutions.
        ours |= found
        stale += [
            path
            for path, stamp in found.items()
            if not (edition and stamp.fingerprint == edition.stamp.fingerprint)
            and path not in files
            and output.identity(path) not in read
        ]
    if not force:
        _require_ours([*files, *stale], ours)
    output.write(files, inputs, removing=stale)
    for stem in stems:
        fingerprint = editions[stem].stamp.fingerprint if stem in editions else ""
        export_record.update(folder / f"{stem}_files", [*files, *stale], fingerprint)
    return list(files), stale


def _earlier_files(folder: Path, stem: str, edition: Edition | None) -> dict[Path, Stamp]:
    pages = (folder / f"{stem}.html", folder / f"{stem}.pdf")
    found = {page: stamp for page in pages if (stamp := stamps.of_page(page))}
    found |= export_record.read(folder / f"{stem}_files", list(found.values()))
    # A results file has no stamp, so that it changes only when the results do.
    results = folder / f"{stem}.results.json"
    if results.is_file() and _RESULTS.match(content := results.read_bytes()):
        is_current = edition and edition.results and edition.results() == content
        found[results] = edition.stamp if edition and is_current else Stamp()
    return found


def _require_ours(paths: Sequence[Path], ours: Mapping[Path, Stamp]) -> None:
    remedy = "Choose another folder with -o, or add --force if it may go."
    foreign = [path for path in paths if path not in ours and _holds_anything(path)]
    if foreign:
        raise ReportError(
            f"this build would replace what reportgen did not write: {listing(foreign)}. {remedy}"
        )
    if edited := [path for path in paths if path in ours and ours[path].is_edited]:
        raise ReportError(
            "this build would replace or remove what was edited after reportgen wrote it: "
            f"{listing(edited)}. {remedy}"
        )


def _holds_anything(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0
