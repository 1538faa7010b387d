"""Turns prose into HTML."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import fields
from itertools import pairwise

from markdown_it.token import Token
from markupsafe import Markup, escape

from reportgen._support.messages import translated
from reportgen.document import TEXT_WIDTH, Prose, Words, walk
from reportgen.errors import Problems, ReportError, located
from reportgen.prose import bibliography, markdown, references, tex
from reportgen.render import fonts, formulas, typed_tables
from reportgen.render.editions import Document
from reportgen.render.outline import Heading, Outline

_LINK = Markup('<a class="reference" href="#{}">{}</a>')
_MARK = Markup('<sup class="mark"><a href="#note:{0}"{1} role="doc-noteref">{0}</a></sup>')
_PRINTED_NOTE = Markup('<span class="footnote" id="note:{0}"><sup>{0}</sup> {1}</span>')
_COLUMN = Markup('<col style="width:{}pt">')
# In lines: about half a page, which is the most that keeping it whole can leave empty.
_LONGEST_WHOLE_LISTING = 30
# Neither a link nor a footnote can stand inside a link of the contents.
_NOT_IN_CONTENTS = ("link_open", "link_close", "footnote_ref")


class Writer:
    """Writes the prose of one edition. Problems are gathered, so that all are reported at once."""

    def __init__(
        self, document: Document, outline: Outline, printed: bool, problems: Problems
    ) -> None:
        self._outline, self._printed, self._problems = outline, printed, problems
        self._ruler = fonts.ruler(fonts.faces(document.settings)["regular"]) if printed else None
        self.notes: list[Markup] = []
        self._note_numbers: dict[int, tuple[int, list[Token]]] = {}
        path = document.settings.bibliography
        self._entries = bibliography.read(path) if path else None
        works = bibliography.cited(self._entries, _asked(document)) if self._entries else {}
        self.works = translated(works, document.settings.lang)

    def blocks(self, prose: Prose, room: float = TEXT_WIDTH) -> Markup:
        """`room` is the width at hand in print, in points."""
        tokens = self._outline.tokens(prose)
        _mark_numbers(tokens, prose)
        if self._ruler:
            ruler = typed_tables.Ruler(self._ruler, lambda token: self._shown(token, prose))
            tokens = list(typed_tables.fitted(tokens, room, ruler))
        return self._written(tokens, prose)

    def inline(self, words: Words) -> Markup:
        """A caption or a title, with no paragraph around it."""
        if isinstance(words, str):
            return escape(words)
        return self._run(self._outline.tokens(words), words)

    def entry(self, heading: Heading) -> Markup:
        """A heading as the contents show it."""
        parts = [part for part in heading.title.children or [] if part.type not in _NOT_IN_CONTENTS]
        return Markup().join(
            escape(html.striptags()) if references.name(part) else html
            for part in parts
            for html in [self._written([part], heading.prose)]
        )

    def _run(self, tokens: Sequence[Token], prose: Prose) -> Markup:
        return Markup(" ").join(self._written([each], prose) for each in tokens if not each.nesting)

    def _written(self, tokens: Sequence[Token], prose: Prose) -> Markup:
        finished: list[Token] = []
        for token, where in markdown.leaves(tokens, prose):
            with self._problems.gather(), located(where):
                own = self._own(token, prose)
                finished += _filled(token, prose) if own is None else [_html(own)]
        parser = markdown.parser()
        return Markup(parser.renderer.render(finished, parser.options, {}))

    def _shown(self, token: Token, prose: Prose) -> str | float:
        """The text that a token of a table prints, or the width of its formula in ems."""
        # A problem is reported with its line when the token is written.
        with suppress(ReportError):
            if formula := markdown.formula(token, prose):
                return tex.typeset(formula).width
            if references.name(token):
                return self._named(token).striptags()
        return "0" if token.type == "footnote_ref" else prose.filled(token.content)

    def _own(self, token: Token, prose: Prose) -> Markup | None:
        """The HTML of a token that Markdown itself has none for."""
        if formula := markdown.formula(token, prose):
            if not formula.display:
                return formulas.markup(formula, self._printed)
            target, tag = self._outline.target(token), markdown.tag(token, prose)
            return formulas.display(formula, target, tag, self._printed)
        if references.name(token):
            return self._named(token)
        if token.type == "locator":
            return escape(token.meta["cited"] if self._work(token.meta["of"]) else token.content)
        if token.type == "footnote_ref":
            return self._footnote(token.meta["note"], prose)
        if token.type == "fence":
            return _highlighted(prose.filled(token.content), token.info, self._printed)
        return None

    def _work(self, name: str) -> bibliography.Work | None:
        return None if name in self._outline.named else self.works.get(name.lower())

    def _named(self, token: Token) -> Markup:
        references.check(token, self._outline.named, self._entries)
        name, year_only = token.content, token.meta["year_only"]
        if token.type == "citation":
            work = self.works[name.lower()]
            label = work.year if year_only else f"{work.cited_as} {work.year}"
        elif found := self._work(name):
            label = f"({found.year}" if year_only else f"{found.cited_as} ({found.year}"
            # A locator brings the closing parenthesis.
            label += "" if token.meta.get("open") else ")"
        elif target := self._outline.named.get(name):
            label = target.label
            if target.tag:
                label += "\u00a0" + formulas.tag_text(target.tag, self._printed)
            return ("-" if year_only else "") + _LINK.format(target.anchor, label)
        else:
            return escape(token.markup)
        return _LINK.format(f"work:{name.lower()}", label)

    def _footnote(self, note: list[Token], prose: Prose) -> Markup:
        if id(note) in self._note_numbers:
            return _MARK.format(self._note_numbers[id(note)][0], "")
        self.notes.append(text := self._run(note, prose))
        number = len(self.notes)
        # The note is kept with its number, so that no later one can take its id.
        self._note_numbers[id(note)] = number, note
        mark = _MARK.format(number, Markup(' id="mark:{}"').format(number))
        return mark + _PRINTED_NOTE.format(number, text) if self._printed else mark


def _asked(document: Document) -> Iterator[str]:
    """Every name that follows an @ in this edition."""
    nodes = list(walk(document.nodes))
    held = [getattr(node, field.name) for node in nodes for field in fields(node)]
    for prose in (document.settings.abstract, *nodes, *held):
        if isinstance(prose, Prose) and "@" in prose.source:
            for token, _ in markdown.everything(prose):
                if name := references.name(token):
                    yield name


def _mark_numbers(tokens: Sequence[Token], prose: Prose) -> None:
    """A cell that holds a number gets a class that keeps it on one line."""
    for opening, cell in pairwise(tokens):
        if opening.type in ("th_open", "td_open"):
            text = "".join(part.content for part in cell.children or [])
            if typed_tables.is_number(prose.filled(text)):
                opening.attrSet("class", "whole")


def _html(markup: Markup) -> Token:
    return Token("html_inline", "", 0, content=str(markup))


def _filled(token: Token, prose: Prose) -> list[Token]:
    filled = copy(token)
    filled.content = prose.filled(token.content)
    filled.attrs = {name: prose.filled(str(value)) for name, value in token.attrs.items()}
    if number := token.meta.get("number"):
        return [filled, _html(Markup('<span class="number">{}</span> ').format(number))]
    if token.type == "table_open":
        columns = Markup().join(map(_COLUMN.format, token.meta.get("widths", [])))
        return [_html(Markup('<div class="scroll typed" tabindex="0">')), filled, _html(columns)]
    return [filled, _html(Markup("</div>"))] if token.type == "table_close" else [filled]


def _highlighted(code: str, info: str, printed: bool) -> Markup:
    html = escape(code)
    if language := info.strip("{}. ").partition(" ")[0]:
        from pygments import highlight
        from pygments.formatters.html import HtmlFormatter
        from pygments.lexers import get_lexer_by_name
        from pygments.util import ClassNotFound

        with suppress(ClassNotFound):
            formatter = HtmlFormatter(nowrap=True, classprefix="code-")
            html = Markup(highlight(code, get_lexer_by_name(language), formatter))
    whole = printed and code.count("\n") <= _LONGEST_WHOLE_LISTING
    opening = Markup('<pre class="brief">' if whole else "<pre>")
    return opening + Markup("<code>{}</code></pre>\n").format(html.rstrip("\n"))
