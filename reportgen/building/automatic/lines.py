"""Writes the lines of a spec, in which names from the data stay text."""

import re
from collections.abc import Mapping
from textwrap import wrap

WIDTH = 100

_PLAIN = re.compile(r"[^\W\d][\w.-]*(?:[ /][\w.-]+)*|(?:\.\./)+[\w./-]+")
# YAML 1.1, which editors may follow, reads these as switches or as nothing.
_KEYWORDS = {"null", "true", "false", "yes", "no", "on", "off", "y", "n"}
_OPENS_EXPRESSION = re.compile(r"\{(?=\{\s)")


def value(given: object) -> str:
    """A name, number, switch, list or mapping, on one line."""
    if isinstance(given, Mapping):
        return "{" + ", ".join(f"{value(key)}: {value(item)}" for key, item in given.items()) + "}"
    if isinstance(given, list | tuple):
        return "[" + ", ".join(map(value, given)) + "]"
    return _text(given) if isinstance(given, str) else str(given).lower()


def _text(text: str) -> str:
    if _PLAIN.fullmatch(text) and text.lower() not in _KEYWORDS:
        return text
    text = _OPENS_EXPRESSION.sub('{{ "{" }}', text)
    if text.isprintable():
        return "'" + text.replace("'", "''") + "'"
    return '"' + "".join(map(_escaped, text)) + '"'


def _escaped(letter: str) -> str:
    return letter if letter.isprintable() and letter not in '"\\' else _coded(letter)


def _coded(letter: str) -> str:
    return f"\\u{ord(letter):04x}" if ord(letter) <= 0xFFFF else f"\\U{ord(letter):08x}"


def entry(kind: str, **options: object) -> str:
    """A step or a block. Options that are None are left to their defaults."""
    given = {name: option for name, option in options.items() if option is not None}
    if not given:
        return f"  - {kind}"
    if len(line := f"  - {kind}: {value(given)}") <= WIDTH:
        return line
    return "\n".join([f"  - {kind}:", *(_option(name, given[name]) for name in given)])


def _option(name: str, given: object) -> str:
    line = f"      {name}: {value(given)}"
    if len(line) <= WIDTH or not isinstance(given, list | tuple):
        return line
    return "\n".join([f"      {name}:", *(f"        - {value(item)}" for item in given)])


def comment(words: str, indent: int = 2) -> str:
    """A YAML comment. `words` must be the program's own, never text from the data."""
    return "\n".join(f"{' ' * indent}# {line}" for line in wrap(words, WIDTH - indent - 2))


def prose(*paragraphs: str) -> str:
    """A `text` block of the program's own words. A name from the data goes in as an expression."""
    wrapped = (_wrapped(paragraph) for paragraph in paragraphs if paragraph)
    return "  - text: |\n" + "\n\n".join(wrapped)


def literal(text: str) -> str:
    """An expression that gives `text`, which prose then reads neither as Markdown nor as TeX."""
    letters = (each if each.isalnum() or each in " ,.-_" else _coded(each) for each in text[:80])
    return '{{ "' + "".join(letters) + "…" * (len(text) > 80) + '" }}'


def _wrapped(paragraph: str) -> str:
    unbroken = re.sub(r"\{\{.*?\}\}", lambda found: found[0].replace(" ", "\0"), paragraph)
    lines = wrap(unbroken, WIDTH - 6, break_long_words=False, break_on_hyphens=False)
    return "\n".join("      " + line.replace("\0", " ") for line in lines)
