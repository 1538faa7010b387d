"""The end of a report: what it was made from, and how to make it again."""

import json
import os
import platform
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from reportgen._support import checksums
from reportgen._support.messages import say, series
from reportgen._support.text import legible
from reportgen._support.version import __version__
from reportgen.document import Group, Node, Prose
from reportgen.engine.cache.codec import Unstorable
from reportgen.engine.cache.keys import digest, libraries
from reportgen.engine.run import Run
from reportgen.engine.sources import folder_of, named_paths
from reportgen.kinds import Kind
from reportgen.options import Options

_LIBRARIES = ("numpy", "scipy", "pyarrow", "matplotlib", "weasyprint")
_MOST_FILES_OF_A_FOLDER = 6

Row = tuple[str, str]


@dataclass(frozen=True)
class Origin:
    """`command` follows `reportgen build`, and is empty if no command could make the report."""

    command: Sequence[str | Path] = ()
    plugins: Sequence[Path] = ()


def provenance(run: Run, origin: Origin) -> Group:
    """All that comes from the spec is under `verification`, which a student edition lacks."""
    plan = run.plan
    for step in plan.steps:
        run.declare(step.item)
    home = plan.files[0].parent if plan.files else None
    data = run.declare(plan.steps[0].item) if plan.steps else None
    read = [*_supplied(run), *(_inputs(run, data, home) if data else ())]
    others = [
        (_name(file, home), checksums.of_file(file)) for file in (*plan.files, *origin.plugins)
    ]
    # Sorted, since the order in which options were computed depends on the cache.
    others += sorted(row for each in run.declared.values() for row in _inputs(run, each, home))
    settings = [(name, written(value)) for name, value in plan.params.plain().items()]
    private = [
        *_table(say("provenance-input"), "SHA-256", [row for row in others if row not in read]),
        *_table(say("provenance-parameter"), say("value"), settings),
        *_table(say("provenance-seed"), say("value"), _seeds(run)),
    ]
    if origin.command:
        words = [_name(word, home) if isinstance(word, Path) else word for word in origin.command]
        command = shlex.join(["reportgen", "build", *words])
        private.append(Prose.of("%s\n\n```\n%s\n```", say("provenance-command"), command))
    versions = [f"reportgen {__version__}", f"Python {platform.python_version()}"]
    versions += [f"{name} {libraries()[name]}" for name in _LIBRARIES if name in libraries()]
    made = Prose.of("%s", say("provenance-versions", versions=series(versions)))
    public = _table(say("provenance-data"), "SHA-256", read)
    nodes = (made, *public, Group("verification", tuple(private)))
    return Group("provenance", nodes, say("provenance-heading"))


def _table(first: str, second: str, rows: Iterable[Row]) -> list[Node]:
    if not (rows := list(dict.fromkeys(rows))):
        return []
    source = "| %s | %s |\n|---|---|\n" + "| %s | `%s` |\n" * len(rows)
    return [Prose.of(source, first, second, *(cell for row in rows for cell in row))]


def _name(path: Path, home: Path | None) -> str:
    """The path from the spec's folder, or else the file's name, so that no user is named."""
    full, base = Path(os.path.abspath(path)), os.path.abspath(home or "")  # noqa: PTH100
    inside = home is not None and full.is_relative_to(base)
    return legible(full.relative_to(base).as_posix() if inside else full.name)


def written(value: Any, nested: bool = False) -> str:
    """A parameter as it would be typed, but for the folders of an absolute path."""
    if isinstance(value, dict):
        pairs = (f"{written(key, True)}: {written(part, True)}" for key, part in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(written(part, True) for part in value) + "]"
    text = str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)
    if Path(text).is_absolute() and os.path.lexists(text):
        text = Path(text).name or text
    is_plain = not nested or re.fullmatch(r"(?!-$)[\w.+-]+( [\w.+-]+)*", text)
    return text if is_plain else json.dumps(text, ensure_ascii=False)


def _inputs(run: Run, options: Options, home: Path | None) -> Iterator[Row]:
    if (url := getattr(options, "url", None)) and (sha256 := getattr(options, "sha256", None)):
        yield PurePosixPath(urlsplit(url).path).name or say("provenance-download"), sha256
    for path in named_paths(options):
        with suppress(Unstorable):
            files = run.session.sources.checksums(path)
            if len(files) > _MOST_FILES_OF_A_FOLDER:
                # Names count too: a folder named `site=Oslo` gives its rows a value.
                whole = digest(list(files.items()))
                yield say("provenance-folder", name=_name(path, home), count=len(files)), whole
            elif path.is_dir():
                folder = PurePosixPath(_name(path, home))
                yield from ((str(folder / file), files[file]) for file in files)
            else:
                yield from ((_name(folder_of(path) / file, home), files[file]) for file in files)


def _supplied(run: Run) -> Iterator[Row]:
    if run.plan.supplied is not None:
        data: Any = run.result(0)
        with suppress(Unstorable):
            values = list(data.matrix.map(digest))
            labels = (data.individuals, data.variables, dict(data.annotations))
            yield (
                say("provenance-object", type=type(run.plan.supplied).__name__),
                digest((labels, values)),
            )


def _seeds(run: Run) -> list[Row]:
    names = {step.item: step.name for step in run.plan.steps}
    return sorted(
        (names.get(item) or options.kind, str(seed))
        for item, options in run.declared.items()
        if isinstance(options, Kind) and (seed := getattr(options, "seed", None)) is not None
    )
