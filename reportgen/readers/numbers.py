"""Numbers as people write them: marks, signs, units of money and spellings of a gap."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from reportgen.errors import ReportError
from reportgen.readers.request import ReadOptions

_GAPS = "NA N/A N.A. #N/A #NA <NA> NaN -NaN Null None Missing ND N.D. - -- --- – — . .. ... ? \\N"
MISSING = frozenset(
    spelling for gap in ["", *_GAPS.split()] for spelling in (gap, gap.lower(), gap.upper())
)
_SPACES = str.maketrans("\u00a0\u202f\u2009−–’", "   --'")
_UNIT = r"(?:(?:US|R|A|C)?[$€£¥₹₩₽¢]|USD|EUR|GBP|CHF|JPY)"
_DRESSED = re.compile(rf"([-+]?) ?(?:{_UNIT} ?)?([-+]?)(.*?)(?: ?(?:%|{_UNIT}))?(-?)", re.DOTALL)
_INFINITE = re.compile(r"inf|infinity|∞", re.IGNORECASE)
_MARK_NAMES = {".": "point", ",": "comma", " ": "space", "'": "apostrophe"}


@cache
def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    point, whole = re.escape(decimal), "[0-9]+"
    for mark in map(re.escape, thousands):
        # India groups by two above the thousands.
        whole += rf"|[1-9][0-9]{{0,2}}(?:{mark}[0-9]{{3}})+"
        whole += r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if mark == "," else ""
    return re.compile(rf"(?:(?:{whole})(?:{point}[0-9]*)?|{point}[0-9]+)(?:[eE][-+]?[0-9]+)?")


@cache
def _plain(decimal: str) -> re.Pattern[str]:
    return re.compile("[-+]?" + _pattern(decimal, "").pattern)


@dataclass(frozen=True)
class Notation:
    """A decimal mark, and the marks that may stand between thousands."""

    decimal: str
    thousands: str

    def is_plain(self, text: str) -> bool:
        return text in MISSING or _plain(self.decimal).fullmatch(text) is not None

    def value(self, text: str) -> float | None:
        """NaN for a gap, and None for text that is not a number."""
        if _plain(self.decimal).fullmatch(text):
            return float(text.replace(",", "."))
        if (text := text.translate(_SPACES).strip()) in MISSING:
            return math.nan
        if text.startswith("(") and text.endswith(")"):  # An accountant's minus sign.
            text = "-" + text[1:-1]
        if len(text) > 400 or (parts := _DRESSED.fullmatch(text)) is None:
            return None
        sign, digits = parts[1] + parts[2] + parts[4], parts[3]
        if len(sign) > 1:
            return None
        if _INFINITE.fullmatch(digits):
            return float(f"{sign}inf")
        if not _pattern(self.decimal, self.thousands).fullmatch(digits):
            return None
        for mark in self.thousands:
            digits = digits.replace(mark, "")
        return float(sign + digits.replace(",", "."))

    def __str__(self) -> str:
        return _MARK_NAMES[self.decimal]


POINT, COMMA = Notation(".", ", '"), Notation(",", ". '")


def any_value(text: str) -> float | None:
    """The value in whichever notation fits, for deciding what a cell is."""
    return COMMA.value(text) if (value := POINT.value(text)) is None else value


def is_number(text: str) -> bool:
    return (value := any_value(text)) is not None and not math.isnan(value)


def choose_notation(
    cells: Iterable[str], options: ReadOptions, name: str, separator: str = ""
) -> Notation:
    """The notation that more cells need. `1,234` fits both, and settles nothing."""
    implied = {",": ".", ".": ","}.get(options.thousands or "")
    if decimal := options.decimal or implied:
        usual = POINT if decimal == "." else COMMA
        return usual if options.thousands is None else Notation(decimal, options.thousands)
    lead, doubtful = 0, None
    for cell in cells:
        if "," in cell or "." in cell:
            by_point, by_comma = POINT.value(cell), COMMA.value(cell)
            lead += (by_comma is None) - (by_point is None)
            # Where semicolons separate, the writer may well use a point between thousands.
            if by_point and by_comma and by_point != by_comma and not math.isnan(by_point):
                doubtful = doubtful or (cell if "," in cell or separator == ";" else None)
            if abs(lead) > 200:
                break
    if lead == 0 and doubtful and options.thousands is None:
        raise ReportError(
            f"in {name}, '{doubtful}' may be {POINT.value(doubtful):.15g} or "
            f"{COMMA.value(doubtful):.15g}, and no other number settles it. "
            "Set `decimal` to '.' or ',' under `data`."
        )
    usual = COMMA if lead < 0 or (lead == 0 and doubtful and "," in doubtful) else POINT
    return usual if options.thousands is None else Notation(usual.decimal, options.thousands)


def is_code(text: str) -> bool:
    """Digits that are a label, since a number would lose some: `007`, or a long serial."""
    return text.isdigit() and ((text[0] == "0" and len(text) > 1) or len(text) > 18)
