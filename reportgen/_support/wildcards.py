"""Names chosen by patterns, in which `*` is any text and `?` any letter."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from reportgen.errors import ReportError, unknown


def fits(name: str, pattern: str) -> bool:
    return fnmatchcase(name, pattern.replace("[", "[[]"))


def chosen(names: Iterable[str], patterns: Iterable[str], what: str) -> list[str]:
    """Each once, in the order of the patterns. A name as it is typed wins over a pattern."""
    known = dict.fromkeys(names)
    found: list[str] = []
    for pattern in patterns:
        if fitting := [pattern] if pattern in known else [n for n in known if fits(n, pattern)]:
            found += fitting
        elif "*" not in pattern and "?" not in pattern:
            raise ReportError(unknown(what, pattern, known))
        else:
            alike = [name for name in known if fits(name.lower(), pattern.lower())]
            remedy = f"Capitals count, as in '{alike[0]}'." if alike else "Check the names."
            raise ReportError(f"no {what} fits '{pattern}'. {remedy}")
    return list(dict.fromkeys(found))
