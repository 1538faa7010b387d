"""Reads text files in the encodings that editors and spreadsheets save."""

from pathlib import Path

from reportgen.errors import ReportError

# Between the parts of a label that stands for several columns, as in `Adelie / male`.
KEY_SEPARATOR = " / "


def decode(raw: bytes) -> tuple[str, str] | None:
    """The text of `raw` and the name of its encoding, or None if it is not text."""
    from charset_normalizer import from_bytes

    # Left to choose among all encodings, the library garbles Western European text.
    # Its threshold of messiness would reject a table full of symbols.
    matches = from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100)
    # Almost any bytes are valid Windows-1252, and the library may rank that above valid UTF-8.
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    return None if match is None else (str(match), match.encoding)


def read_bytes(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read(most_bytes + 1)
    except OSError as error:
        raise ReportError(f"cannot read {path}: {error.strerror}. Check the path.") from None
    if len(raw) > most_bytes:
        raise ReportError(f"{path} is over the limit of {most_bytes:,} bytes. Split it.")
    return raw


def read_text(path: Path, most_bytes: int) -> str:
    if (decoded := decode(read_bytes(path, most_bytes))) is None:
        raise ReportError(f"{path} is not a text file. Save it as UTF-8.")
    return decoded[0].replace("\r\n", "\n").replace("\r", "\n")


def legible(text: str) -> str:
    """A file's name may hold bytes that are not UTF-8, which no page can."""
    return text.encode(errors="surrogateescape").decode(errors="replace")
