"""The step that `data:` stands for."""

from reportgen.errors import ReportError
from reportgen.hints import Dataset
from reportgen.kinds import Context, Step
from reportgen.readers.options import ReadOptions


class Read(ReadOptions, Step[None]):
    """Reads a table or a matrix of counts. What is not given is detected, and stated."""

    kind = "read"
    main = "path"
    needs = None
    example = "read: {name: by_year, path: penguins.csv, categorical: year}"

    def run(self, source: None, context: Context) -> Dataset:
        from reportgen.readers.dataset import read_dataset

        origin: object = self.path or context.supplied
        if self.url and self.sha256:
            from reportgen.readers.files.download import download

            origin = download(self.url, self.sha256)
        if origin is None:
            raise ReportError(
                "there is nothing to read. Give a `path` or a `url`, or pass `--data`."
            )
        return read_dataset(origin, self, context.note, context.describe, context.remember)
