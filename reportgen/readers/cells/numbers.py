"""Numbers as people write them: marks, signs, units of money and spellings of a gap."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from reportgen._support.messages import say
from reportgen.errors import ReportError
from reportgen.readers.options import ReadOptions

_GAPS = "NA N/A N.A. N.A #N/A #NA <NA> NaN -NaN Null None Missing - -- --- – — . .. ... ? \\N *** :"
GAPS = frozenset(
    spelling for gap in ["", *_GAPS.split()] for spelling in (gap, gap.lower(), gap.upper())
)
# These mean "not detected" in some files and "no data" in others.
ND = frozenset(("ND", "nd", "N.D.", "n.d.", "N.D", "n.d", "N/D", "n/d"))
# The cells that hold no number.
MISSING = GAPS | ND
# Below a limit of detection or quantification that the cell does not give.
BELOW_UNKNOWN_LIMIT = re.compile(
    r"[<≤] ?(?:L?LO[DQR]|[MI]?DL|[QR]L|L[DQ]|NWG|BG)|B(?:DL|QL|LO?[DQ])|b\.d\.(?:l\.)?"
    r"|(?:not |non-?|un)detect(?:ed|able)?|below (?:LO[DQ]|detection(?: limit)?)",
    re.IGNORECASE,
)
_BELOW = "<≤= "
_LOOKALIKES = str.maketrans("\u00a0\u202f\u2009−–’０１２３４５６７８９．－", "   --'0123456789.-")
_UNIT = r"(?:(?:US|R|A|C)?[$€£¥₹₩₽¢]|USD|EUR|GBP|CHF|JPY)"
_DRESSED = re.compile(rf"([-+]?) ?(?:{_UNIT} ?)?([-+]?)(.*?)(?: ?(?:%|{_UNIT}))?(-?)", re.DOTALL)
_INFINITE = re.compile(r"inf|infinity|∞", re.IGNORECASE)
_SIGN = re.compile("[%$€£¥₹₩₽¢]")
_DECISIVE_LEAD = 200
_FLAGGED = re.compile(r"(.*[0-9]|:) ?(?:(@?[A-Za-z]{1,4})|\(([A-Za-z]{1,4})\))")
# The letters of official statistics, such as b for a break, e for estimated, p for provisional.
STATUS = re.compile(r" (?:(?!.*(.).*\1)[bcdefinprsuz]{1,4}|@[A-Z])$")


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
        return text in GAPS or _plain(self.decimal).fullmatch(text) is not None

    def value(self, text: str) -> float | None:
        """NaN for a gap, and None for text that is not a number."""
        if _plain(self.decimal).fullmatch(text):
            return float(text.replace(",", "."))
        if (text := text.translate(_LOOKALIKES).strip()) in MISSING:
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

    def limit(self, text: str) -> float | None:
        """What a reading such as `<0.5` lies below: NaN if it does not say, None for other text."""
        if text in ND or BELOW_UNKNOWN_LIMIT.fullmatch(text):
            return math.nan
        limit = self.value(text.lstrip(_BELOW)) if text.startswith(("<", "≤")) else None
        return limit if limit is not None and math.isfinite(limit) else None

    def __str__(self) -> str:
        return say("decimal-mark-name", comma=self.decimal == ",")


POINT, COMMA = Notation(".", ", '"), Notation(",", ". '")


def any_value(text: str) -> float | None:
    """The value in whichever notation fits, for deciding what a cell is."""
    return COMMA.value(text) if (value := POINT.value(text)) is None else value


def is_number(text: str) -> bool:
    return (value := any_value(text)) is not None and not math.isnan(value)


def split_flag(text: str) -> tuple[str, str]:
    """`12.3 p` as its number and its flag. Any other cell has no flag."""
    found = _FLAGGED.fullmatch(text)
    if found is None or any_value(found[1]) is None or any_value(text) is not None:
        return text, ""
    return found[1], found[2] or found[3]


def without_status(text: str) -> str:
    return STATUS.sub("", text) if " " in text[-5:] else text


def choose_notation(
    columns: Iterable[Iterable[str]], options: ReadOptions, name: str, separator: str = ""
) -> Notation:
    """The notation that more cells need. `1,234` fits both, and alone settles nothing."""
    decimal = options.decimal or {",": ".", ".": ","}.get(options.thousands or "")
    if decimal is None:
        lead, doubtful = _weigh(columns, separator)
        if lead == 0 and doubtful and options.thousands is None:
            raise ReportError(
                f"in {name}, '{doubtful}' may be {POINT.value(doubtful):.15g} or "
                f"{COMMA.value(doubtful):.15g}, and no other number settles it. "
                "Set `decimal` to '.' or ',' under `data`."
            )
        decimal = "," if lead < 0 or (lead == 0 and "," in doubtful) else "."
    usual = POINT if decimal == "." else COMMA
    return usual if options.thousands is None else Notation(decimal, options.thousands)


def _weigh(columns: Iterable[Iterable[str]], separator: str) -> tuple[int, str]:
    """By how many cells the point leads the comma, and a cell that needs this to be settled."""
    lead, hints, doubtful = 0, 0, ""
    for column in columns:
        whole, either = False, []
        for cell in (without_status(written.lstrip(_BELOW)) for written in column):
            if "," not in cell and "." not in cell:
                whole = whole or cell.isdigit()
                continue
            by_point, by_comma = POINT.value(cell), COMMA.value(cell)
            lead += (by_comma is None) - (by_point is None)
            if by_point and by_comma and by_point != by_comma and not math.isnan(by_point):
                either.append(cell)
            if abs(lead) > _DECISIVE_LEAD:
                return lead, ""
        # No format of decimals writes both `950` and `1,200`.
        grouped = whole and any(cell.endswith("0") for cell in either)
        for cell in either[:1]:
            if "," in cell:
                hints += separator != ";" and (grouped or cell.startswith(("$", "£")))
            # Semicolons come with the habit of a point between thousands.
            if "," in cell or separator == ";" or (grouped and separator != ","):
                doubtful = doubtful or cell
    return lead or hints, doubtful


def mixed_units(cells: Iterable[str]) -> tuple[str, str] | None:
    """Two cells that are not on one scale, such as `$5` and `€5`, or `12%` and `0.12`."""
    examples: dict[str, str] = {}
    for cell in cells:
        if sign := _SIGN.search(cell):
            examples.setdefault(sign[0], cell)
        elif "" not in examples and is_number(cell) and any_value(cell):
            examples[""] = cell
    if "%" not in examples:  # Accounts show the currency on their first line only.
        examples.pop("", None)
    first, second, *_ = *examples.values(), "", ""
    return (first, second) if second else None


def is_code(text: str) -> bool:
    """Digits that are a label, since a number would lose some: `007`, or a long serial."""
    return text.isdigit() and ((text[0] == "0" and len(text) > 1) or len(text) > 18)
