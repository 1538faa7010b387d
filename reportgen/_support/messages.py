"""What a report says. Code names a message of the catalogue, and rendering picks the language.

Put messages together only with the functions here, since `+` or an f-string would leave the
result in English for good.
"""

from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, Self, TypeVar

from reportgen._support import catalogue
from reportgen._support.catalogue import Argument, Catalogue
from reportgen._support.text import legible

T = TypeVar("T")


class Message(str):
    """A message in English, with the `key` and `arguments` by which it can be translated.

    It is a string, so it goes wherever a plugin's own text does.
    """

    key: str
    arguments: Mapping[str, Argument]

    @classmethod
    def of(cls, english: str, key: str, arguments: Mapping[str, Argument]) -> Self:
        message = cls(english)
        message.key, message.arguments = key, arguments
        return message

    def __str__(self) -> Self:
        return self


def say(key: str, /, **arguments: object) -> Message:
    """The message `key` of templates/languages/en.ftl. Give it numbers as numbers, not as text."""
    plain = {name: _plain(value) for name, value in arguments.items()}
    return Message.of(catalogue.of("en").words(key, plain), key, plain)


def _plain(value: object) -> Any:
    if value is None or isinstance(value, Message):
        return value
    if isinstance(value, str):
        return legible(value)
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    return value.item() if hasattr(value, "item") else value  # One of numpy's numbers.


def sentences(*parts: object) -> str:
    """Whole sentences in a row. Any part that is false is left out: `is_weak and say(…)`."""
    return _joined("sentences", parts)


def series(parts: Iterable[object]) -> str:
    """`a, b, c`."""
    return _joined("series", parts)


def clauses(parts: Iterable[object]) -> str:
    """`a; b; c`."""
    return _joined("clauses", parts)


def _joined(key: str, parts: Iterable[object]) -> str:
    kept = tuple(str(part) for part in parts if part)
    return say(key, parts=kept) if len(kept) > 1 else next(iter(kept), "")


def listed(names: Iterable[object], most: int = 8) -> str:
    """`a, b and c`, or `a, b and 5 more`."""
    every = list(names)
    texts = [str(name) for name in every[:most]]
    if len(every) > most:
        texts.append(say("more", count=len(every) - most))
    return say("list", first=series(texts[:-1]), last=texts[-1]) if texts[1:] else series(texts)


def translated(value: T, language: str) -> T:
    """`value` in that language, through any lists, tuples, dicts and dataclasses in it."""
    words = catalogue.of(language)
    return value if words is catalogue.of("en") else _translated(value, words)


def section(prefix: str, language: str, **arguments: object) -> dict[str, str]:
    """Every message whose key starts with `prefix`, for a template or script that has no `say`."""
    keys = (key for key in catalogue.of("en").entries if key.startswith(f"{prefix}-"))
    return translated({key[len(prefix) + 1 :]: say(key, **arguments) for key in keys}, language)


def _translated(value: Any, words: Catalogue) -> Any:
    if isinstance(value, Message):
        return words.words(value.key, _translated(value.arguments, words))
    if type(value) in (list, tuple):
        return type(value)(_translated(each, words) for each in value)
    if type(value) is dict:
        return {key: _translated(each, words) for key, each in value.items()}
    if is_dataclass(value) and not isinstance(value, type):
        parts = {each.name: getattr(value, each.name) for each in fields(value) if each.init}
        return replace(value, **_translated(parts, words))
    return value
