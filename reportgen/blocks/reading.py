from reportgen._support.messages import clauses, listed, say
from reportgen.document import Prose, Shown
from reportgen.hints import Dataset
from reportgen.kinds import Block, Context

_FORMAT = ("format", "encoding", "separator", "decimal-mark")
_MOST_LETTERS = 300


class Reading(Block[Dataset]):
    """What was read and decided: the size, the format, the role of each column, what was skipped.

    Give it `of: data` to describe the data before any step has changed them.
    """

    kind = "reading"
    example = "reading: {of: data}"
    needs_variables = False
    needs = "dataset"

    def show(self, source: Dataset, context: Context) -> Shown:
        facts = dict(source.facts)
        format_, *dialect = (say("fact", subject=each) for each in _FORMAT)
        given = [name for name in dialect if name in facts]
        details = [say("fact-detail", subject=name, value=facts.pop(name)) for name in given]
        if details:
            facts[format_] = clauses([facts.get(format_), *details])
        few = sum(map(len, source.variables[:_MOST_LETTERS])) <= _MOST_LETTERS
        most = len(source.variables) if few else 3
        facts.setdefault(say("fact", subject="variables"), listed(source.variables, most))
        values = [text for fact in facts.items() for text in fact]
        return Prose.of("- **%s:** %s\n" * len(facts), *values)
