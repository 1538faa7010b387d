"""What is done to a dataset once it has been read, whatever its format."""

from functools import partial

import numpy as np

from reportgen._support.arrays import Labels, as_labels
from reportgen._support.messages import listed, say, sentences
from reportgen.columns import Categories, Quantities
from reportgen.dataset import Dataset
from reportgen.errors import ReportError, listing, unknown
from reportgen.matrix.block import RowBlock
from reportgen.matrix.sparse import SparseBlock
from reportgen.readers.cells.labels import as_categories, first_repeat, made_unique, texts_of
from reportgen.readers.cells.naming import Renaming
from reportgen.readers.cells.roles import require_known
from reportgen.readers.log import ReadLog
from reportgen.readers.options import DEFAULTS, ReadOptions


def refusing_infinities(dataset: Dataset, source: str) -> Dataset:
    """Each block is checked when it is first read, which spares a pass over a large file."""
    check = partial(_finite, source, dataset.variables)
    for name, column in dataset.annotations.items():
        if isinstance(column, Quantities) and len(rows := np.flatnonzero(np.isinf(column.values))):
            raise _infinite(source, dataset.individuals[rows[0]], name)
    return dataset.derive(matrix=dataset.matrix.checked(check, dataset.individuals))


def _finite(source: str, variables: Labels, block: RowBlock, individuals: Labels) -> None:
    if np.isinf(block.raw.data if isinstance(block, SparseBlock) else block.dense()).any():
        for span, values in block.pieces():
            for row, column in np.argwhere(np.isinf(values)):
                raise _infinite(source, individuals[span][row], variables[column])


def _infinite(source: str, row: str, column: str) -> ReportError:
    return ReportError(
        f"in {source}, row '{row}', column '{column}', is infinite. Correct it, or make it a "
        "missing value."
    )


def transposed(dataset: Dataset, log: ReadLog) -> Dataset:
    log.state("transposed", say("read-transposed"))
    log.facts.pop("annotations", None)
    return dataset.transposed()


def renamed(dataset: Dataset, renaming: Renaming, source: str, again: bool = False) -> Dataset:
    if not (renaming.new_names if again else renaming.waiting):
        return dataset
    count, described = len(dataset.annotations), dataset.variable_annotations
    own = [dataset.index_name, *dataset.annotations, *dataset.variables]
    index_name, *names = renaming.apply(own, source, again)
    descriptions = renaming.apply(list(described), source, again)
    return dataset.derive(
        index_name=index_name,
        annotations=dict(zip(names[:count], dataset.annotations.values(), strict=True)),
        variables=as_labels(names[count:]),
        variable_annotations=dict(zip(descriptions, described.values(), strict=True)),
    )


def with_variable_names(dataset: Dataset, name: str, log: ReadLog) -> Dataset:
    """Name the variables by one of their annotations. Their old names become another."""
    described, ids = dataset.variable_annotations, dataset.variables.tolist()
    if name not in described:
        message = f"in {log.name}, {unknown('annotation of the variables', name, described)}"
        if name in dataset.annotations:
            message += " If the variables are in rows, set `transpose` to true."
        raise ReportError(message, option="variable_names")
    column = described[name]
    given = (column if isinstance(column, Categories) else texts_of(column.values)).values.tolist()
    taken = [*dataset.annotations, *filter(None, [dataset.index_name])]
    names, repeats = made_unique(
        [*taken, *(new or old for new, old in zip(given, ids, strict=True))]
    )
    key = made_unique([*described, "name" if "id" in described else "id"])[0][-1]
    gaps = sum(not each for each in given)
    fact = sentences(
        say("read-variable-names", name=name, key=key),
        repeats and say("read-variable-names-repeats", count=repeats),
        gaps and say("read-variable-names-gaps", count=gaps),
    )
    log.add("variables", fact)
    return dataset.derive(
        variables=names[len(taken) :], variable_annotations={key: Categories.of(ids), **described}
    )


def with_roles(dataset: Dataset, options: ReadOptions, log: ReadLog) -> Dataset:
    """Apply the options that name columns, where reading has not already."""
    if not (options.annotations or options.categorical or options.variables or options.dates):
        return dataset
    source = log.name
    require_known(options, dataset.column_names, source)
    positions = {name: at for at, name in enumerate(dataset.variables)}
    listed = dict.fromkeys((*options.annotations, *options.categorical))
    annotations = dict(dataset.annotations)
    if moved := [name for name in listed if name in positions]:
        values = dataset.matrix.columns(np.array([positions.pop(name) for name in moved])).dense()
        annotations |= dict(zip(moved, map(Quantities, values.T), strict=True))
    for name in options.categorical:
        if isinstance(column := annotations.get(name), Quantities):
            annotations[name] = as_categories(texts_of(column.values))
    chosen = dict.fromkeys(options.variables or positions)
    if others := [name for name in chosen if name not in positions]:
        message = f"in {source}, {listing(others)} cannot be a variable. Unlist it."
        raise ReportError(message, option="variables")
    if len(chosen) < len(positions):
        log.add("variables", say("read-chosen", count=len(chosen), total=len(positions)))
    kept = np.array([positions[name] for name in chosen], int)
    return dataset.columns(kept).derive(annotations=annotations)


def without_empty_variables(dataset: Dataset, log: ReadLog) -> Dataset:
    """A column that held only marks for a gap is left out, like one that was empty in the file."""
    empty = dataset.moments.missing == len(dataset.individuals)
    if len(empty) and empty.all():
        raise ReportError(f"every value of {log.name} is a gap. Check `na` and `below_limit`.")
    if empty.any():
        names = dataset.variables[empty]
        log.leave_out("left-out-empty-columns", count=len(names), names=listed(names))
    return dataset.columns(np.flatnonzero(~empty))


def with_index(dataset: Dataset, name: str, options: ReadOptions, source: str) -> Dataset:
    """Label the rows of a matrix by one of its columns."""
    if name == dataset.index_name:
        return dataset
    require_known(DEFAULTS.changed(index=name), dataset.column_names, source)
    column = dataset.column(name)
    texts = column if isinstance(column, Categories) else texts_of(column.values)
    split = options.split_column(dataset.annotations)
    groups = dataset.texts(split) if split else [None] * len(texts.codes)
    if texts.gaps.any() or first_repeat(zip(texts.values, groups, strict=True)):
        message = f"in {source}, column '{name}' has gaps or repeats. Choose another `index`."
        raise ReportError(message, option="index")
    return dataset.columns(np.flatnonzero(dataset.variables != name)).derive(
        individuals=as_labels(texts.values),
        index_name=name,
        annotations={key: values for key, values in dataset.annotations.items() if key != name},
    )
