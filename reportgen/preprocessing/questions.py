"""Which columns take part in an analysis of categories, and which of their levels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen._support import column_names
from reportgen._support.arrays import Floats, Integers, as_labels
from reportgen._support.messages import listed, say
from reportgen.columns import Categories, Dates
from reportgen.dataset import Dataset
from reportgen.numerics.geometry import Mixture
from reportgen.preprocessing.encoding import Encoding, Question

_RARE = 0.02
# Among many levels all are small, and a rare one has under a fifth of an even share.
_RARE_AMONG_MANY = 0.2
_MOST_ANSWERS_IN_NUMBERS = 10


@dataclass(frozen=True, eq=False)
class Choice:
    """`means` and `spreads` are those of the `numbers`, and then of the levels' indicators.

    `rare` and `gaps` are labels. `groups` has one for each of `names`, if there are any.
    """

    numbers: tuple[str, ...]
    questions: tuple[Question, ...]
    means: Floats
    spreads: Floats
    rare: tuple[str, ...]
    gaps: tuple[str, ...]
    remarks: tuple[str, ...]
    groups: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.numbers, *(question.name for question in self.questions))

    @property
    def origins(self) -> Integers:
        """For each encoded column, its place among `names`."""
        sizes = [1] * len(self.numbers) + [len(question.levels) for question in self.questions]
        return np.repeat(np.arange(len(sizes)), sizes)

    def encoding(self, data: Dataset) -> Encoding:
        names = set(self.names)
        read = as_labels([name for name in data.variables if name in names])
        return Encoding(read, self.numbers, self.questions)

    def geometry(self, weights: Floats | float) -> Mixture:
        is_level = self.origins >= len(self.numbers)
        return Mixture.of(
            self.means, self.spreads, is_level, self.origins, weights + 0 * self.means
        )


def choose(
    data: Dataset,
    wanted: Sequence[str] | None,
    aside: Sequence[str],
    rare: float | None,
    with_numbers: bool = True,
) -> Choice:
    """Without `wanted`, every column that suits. Without `with_numbers`, all are categories."""
    left_out: dict[str, list[str]] = {"identifier": [], "constant": [], "other": []}
    if wanted is None:
        wanted = _suitable(data, with_numbers)
        left_out["other"] = [n for n in data.variables if n not in wanted and n not in aside]
        left_out["other"] += [
            n
            for n, c in data.annotations.items()
            if isinstance(c, Categories) and n not in (*wanted, *aside)
        ]
    names = [name for name in wanted if name not in aside]
    texts = {
        n for n in names if not with_numbers or isinstance(data.annotations.get(n), Categories)
    }
    numbers = data.as_variables([name for name in names if name not in texts])
    moments = numbers.moments
    numbers.require_complete()
    numbers.require_variances(moments)
    left_out["constant"] += numbers.variables[moments.constant].tolist()
    questions, shares = [], [moments.mean[~moments.constant]]
    for name in filter(texts.__contains__, names):
        question, own, fault = _question(name, data.groups(name), rare)
        if fault:
            left_out[fault].append(name)
        else:
            questions.append(question)
            shares.append(own)
    means = np.concatenate(shares)
    spreads = np.sqrt(moments.squares / len(data.individuals))[~moments.constant]
    rare_ones = [label for each in questions for label in each.labels(each.rare)]
    gaps = [each.name for each in questions if None in (*each.levels, *each.rare)]
    remarks = [
        say("columns-left-out", reason=why, names=listed(each))
        for why, each in left_out.items()
        if each
    ]
    remarks += [say("levels-gaps", names=listed(gaps))] if gaps else []
    remarks += (
        [say("levels-rare", count=len(rare_ones), names=listed(rare_ones))] if rare_ones else []
    )
    return Choice(
        tuple(numbers.variables[~moments.constant]),
        tuple(questions),
        means,
        np.append(spreads, np.ones(len(means) - len(spreads))),
        tuple(rare_ones),
        tuple(gaps),
        tuple(remarks),
    )


def _suitable(data: Dataset, with_numbers: bool) -> list[str]:
    design = (data.sampling.subject, data.sampling.time)
    categories = [
        name
        for name, column in data.annotations.items()
        if isinstance(column, Categories) and not isinstance(column, Dates)
        if name not in design and not column_names.is_identifier(name)
    ]
    if with_numbers:
        return [*categories, *data.variables]
    moments = data.moments
    narrow = data.variables[moments.maximum - moments.minimum <= _MOST_ANSWERS_IN_NUMBERS]
    columns = data.as_variables(narrow.tolist()).as_columns()
    return [
        *categories,
        *(name for name, each in columns.items() if not (each.values % 1 > 0).any()),
    ]


def _question(name: str, answers: Categories, rare: float | None) -> tuple[Question, Floats, str]:
    """The question, the shares of its levels, and why it cannot take part, if it cannot."""
    sizes = np.roll(np.bincount(answers.codes + 1, minlength=len(answers.levels) + 1), -1)
    levels, shares = as_labels([*answers.levels, None]), sizes / sizes.sum()
    if rare is None:
        rare = min(_RARE, _RARE_AMONG_MANY / np.count_nonzero(sizes))
    kept = (sizes > 0) & (shares >= rare)
    question = Question(name, tuple(levels[kept]), tuple(levels[~kept & (sizes > 0)]))
    if 2 * (sizes == 1).sum() > sizes.sum():
        return question, shares, "identifier"
    return question, shares[kept], "constant" if kept.sum() < 2 else ""
