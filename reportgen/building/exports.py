"""An edition's tables as CSV and its figures as images, in a folder beside the report."""

import re
from collections.abc import Sequence
from functools import partial

from reportgen._support.spreadsheet import Sheet
from reportgen.building.output import Content
from reportgen.document import Figure, TableNode, walk
from reportgen.render import figures
from reportgen.render.editions import Document
from reportgen.render.figures import image
from reportgen.render.files import Runner
from reportgen.render.outline import Outline


def exports(edition: Document, kinds: Sequence[str], runner: Runner) -> dict[str, Content]:
    """Each is named by its id or its number in the report. A figure's numbers count as a table."""
    outline = Outline(edition)
    files: dict[str, Content] = {}
    jobs = {}
    nodes = [node for node in walk(edition.nodes) if isinstance(node, Figure | TableNode)]
    for position, node in enumerate(nodes, 1):
        target = outline.target(node)
        name = re.sub(r"[^\w.-]", "-", target.anchor if target else f"unnumbered.{position}")
        if "csv" in kinds and not isinstance(node.data, Sheet | None):
            files[f"{name}.csv"] = node.data.write_guarded_csv
        elif "csv" in kinds and isinstance(node, TableNode):
            files[f"{name}.csv"] = node.as_shown().text.encode()
        if isinstance(node, Figure):
            arguments = figures.job(node, edition.settings).args
            for kind in (kind for kind in kinds if kind != "csv"):
                jobs[f"{name}.{kind}"] = partial(image, kind, *arguments)
    return files | dict(zip(jobs, runner.start(list(jobs.values()))(), strict=True))
