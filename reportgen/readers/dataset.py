"""The one door to the readers: a path or a Python object goes in, and a dataset comes out."""

from collections.abc import Callable
from pathlib import Path

from reportgen.dataset import Dataset
from reportgen.errors import ReportError
from reportgen.formatting import counted
from reportgen.readers.request import Account, ReadOptions, ignore


def read_dataset(
    source: Path | object,
    options: ReadOptions = ReadOptions(),  # noqa: B008
    note: Callable[[str], None] = ignore,
) -> Dataset:
    """`note` hears what the reader of any report must know; the dataset's facts hold it all."""
    if not isinstance(source, Path) or not source.exists():
        raise ReportError(f"there is no file {source}. Check the path.", option="path")
    if options.member:
        from reportgen.readers.cache import unpack

        source = unpack(source, options.member)
    account = Account(source.name, note)
    account.state("File", source.name)
    if source.is_dir():
        from reportgen.readers.tenx import read_folder

        dataset = read_folder(source, options, account)
    else:
        from reportgen.readers.delimited import read_delimited
        from reportgen.readers.roles import assign_roles

        dataset = assign_roles(read_delimited(source, options, account), options, account)
    height, width = dataset.matrix.shape
    account.state("Size", f"{counted(height, 'individual')} and {counted(width, 'variable')}")
    return dataset.derive(facts=tuple(account.facts.items()))
