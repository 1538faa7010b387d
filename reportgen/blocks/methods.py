from itertools import groupby
from operator import itemgetter

from reportgen._support.messages import say, sentences
from reportgen._support.version import __version__
from reportgen.document import Prose, Shown
from reportgen.errors import ReportError
from reportgen.kinds import Block, Context

_FULL_PARAGRAPH = 300


class Methods(Block[None]):
    """Paragraphs for a paper, in which each step says what it did, with conventions and counts."""

    kind = "methods"
    example = "methods"

    software: bool = True
    """Whether to end by naming this program and its version."""

    def show(self, source: None, context: Context) -> Shown:
        accounts = _of_data(context)
        for name, group in groupby(context.descriptions(), itemgetter(0)):
            said = [sentence for _, sentence in group]
            if name:
                said = [say("methods-of-branch", name=name, text=sentences(*said))]
            accounts += said
        paragraphs: list[list[str]] = [[]]
        for account in accounts:
            if sum(map(len, paragraphs[-1])) >= _FULL_PARAGRAPH:
                paragraphs.append([])
            paragraphs[-1].append(account)
        if self.software:
            paragraphs[-1].append(say("methods-software", version=__version__))
        return [
            Prose.of("%s", say("unbroken", text=sentences(*each))) for each in paragraphs if each
        ]


def _of_data(context: Context) -> list[str]:
    try:
        data = context.result("data")
    except ReportError:
        # The spec has no `data`. Had reading it failed, asking for the descriptions says so.
        return []
    rows, columns = data.matrix.shape
    if rows > 1 and len(data.annotations) > max(columns, 1):
        return [say("methods-survey", rows=rows, columns=columns + len(data.annotations))]
    return [say("methods-data", rows=rows, columns=columns)]
