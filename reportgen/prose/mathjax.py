"""Runs MathJax, which turns TeX into SVG, in an embedded JavaScript engine."""

import gzip
import json
import re
import threading
from difflib import get_close_matches
from typing import Any

from reportgen._support.resources import shipped
from reportgen.errors import ReportError, unknown

# MathJax stops a macro that calls itself. These stop the rest, such as macros that double.
_MOST_SECONDS = 3
_MOST_BYTES = 256 << 20

UNDRAWABLE = "cannot typeset `{tex}`. Write it with simpler commands."
_RUNAWAY = (
    "the formula `{tex}` is too large, or has a macro that never ends. Split it, or correct the "
    "macro."
)
_UNOPENED = "this formula has a {closing} that closes nothing. Remove it."
_INCOMPLETE = "a command, ^ or _ in `{tex}` lacks an argument. Add it in {{}}."
# Our words for MathJax's faults, by a pattern for its ids and messages.
_MESSAGES = {
    "Unescaped: %": r"% would hide the rest of this formula. Write \% for a percent sign.",
    "Unescaped": r"this formula has a $ inside it. Remove it, or write \$ for a dollar sign.",
    "Misplaced: Misplaced &": r"& belongs in an aligned or matrix environment. Write \& for one.",
    "MissingCloseBrace|ExtraOpenMissingClose": "this formula lacks a closing }}. Add it.",
    r"EnvMissingEnd: Missing (?P<closing>.*)": "this formula lacks a closing {closing}. Add it.",
    "ExtraClose": _UNOPENED.format(closing="}}"),
    r"(EnvBadEnd|MissingBeginExtraEnd):.* (?P<closing>\\end.*)": _UNOPENED,
    "MissingArgFor|MissingScript|MissingOpenFor": _INCOMPLETE,
    "MaxMacroSub|MaxBufferSize|MaxTemplateSubs|MaxColumns": _RUNAWAY,
    r"\w+: (?P<message>.*?)\.?$": "cannot typeset `{tex}`: {message}. Correct the formula.",
}


class _Engines(threading.local):
    """An engine may be used only by the thread that made it. A forked process keeps its own."""

    context: Any = None


_engines = _Engines()


def _start() -> Any:
    import quickjs

    folder = shipped("templates") / "mathjax"
    context = quickjs.Context()
    context.eval(gzip.decompress((folder / "bundle.js.gz").read_bytes()).decode())
    context.eval((folder / "typeset.js").read_text("utf-8"))
    context.set_time_limit(_MOST_SECONDS)
    context.set_memory_limit(_MOST_BYTES)
    return context


def svg(tex: str, display: bool, quoted: str, line_width: float = 0) -> str:
    """`quoted` stands for the formula in messages. Lines are broken at `line_width` ems, if any."""
    from quickjs import JSException

    _engines.context = _engines.context or _start()
    try:
        answer = json.loads(_engines.context.get("typeset")(tex, display, line_width))
    except JSException as error:
        # It was stopped at an unknown point, so it is not used again.
        _engines.context = None
        is_bug = str(error).startswith(("TypeError", "ReferenceError", "Error"))
        raise ReportError((UNDRAWABLE if is_bug else _RUNAWAY).format(tex=quoted)) from None
    if "fault" in answer:
        raise ReportError(_explained(answer["fault"], answer["message"], answer["known"], quoted))
    return str(answer["svg"])


def _explained(fault: str, message: str, known: list[str], quoted: str) -> str:
    if fault == "UndefinedControlSequence":
        commands = sorted("\\" + name.lstrip("\\") for name in known if name[-1].isalpha())
        return _unknown_command(message.removeprefix("Undefined control sequence "), commands)
    if fault == "UnknownEnv":
        return unknown("TeX environment", message.partition("'")[2][:-1], sorted(known))
    return next(
        words.format(tex=quoted, **found.groupdict())
        for pattern, words in _MESSAGES.items()
        if (found := re.match(pattern, f"{fault}: {message}", re.DOTALL))
    )


def _unknown_command(name: str, commands: list[str]) -> str:
    if name == r"\label":
        return r"a display can have one \label, and a formula in a line none. Remove or split it."
    if name in (r"\ref", r"\eqref"):
        return f"a formula cannot hold {name}. Write @ and the id in the text beside it."
    if name in (r"\href", r"\url", r"\require", r"\style", r"\class", r"\cssId"):
        return f"a formula cannot hold links, styles or packages. Remove {name}."
    # Capitals matter in TeX, and \lamda is nearer to \lambda than to \Lambda.
    if nearest := get_close_matches(name, commands, n=1, cutoff=0.75):
        return (
            f"there is no TeX command '{name}'. Did you mean '{nearest[0]}'? If not, define it "
            r"with \newcommand before its first use."
        )
    return rf"there is no TeX command '{name}'. Define it with \newcommand before its first use."
