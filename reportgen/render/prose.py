"""Turns prose into HTML."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import fields

from markdown_it.token import Token
from markupsafe import Markup, escape

from reportgen.document import Document, Prose, Words, walk
from reportgen.errors import Problems, located
from reportgen.prose import bibliography, markdown, references
from reportgen.render import formulas
from reportgen.render.outline import Heading, Outline

_LINK = Markup('<a class="reference" href="#{}">{}</a>')
_MARK = Markup('<sup class="mark"><a href="#note:{0}"{1} role="doc-noteref">{0}</a></sup>')
_PRINTED_NOTE = Markup('<span class="footnote" id="note:{0}"><sup>{0}</sup> {1}</span>')
_EQUATION = Markup('<span class="display numbered" id="{}">{}<span class="tag">({})</span></span>')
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
        self.notes: list[Markup] = []
        self._note_numbers: dict[int, tuple[int, list[Token]]] = {}
        path = document.settings.bibliography
        self._entries = bibliography.read(path) if path else None
        self.works = bibliography.cited(self._entries, _asked(document)) if self._entries else {}

    def blocks(self, prose: Prose) -> Markup:
        return self._written(self._outline.tokens(prose), prose)

    def inline(self, words: Words) -> Markup:
        """A caption or a title, with no paragraph around it."""
        return escape(words) if isinstance(words, str) else self._run(markdown.parse(words), words)

    def entry(self, heading: Heading) -> Markup:
        """A heading as the contents show it."""
        parts = [part for part in heading.title.children or [] if part.type not in _NOT_IN_CONTENTS]
        return Markup().join(
            escape(html.striptags()) if references.names(part) else html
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

    def _own(self, token: Token, prose: Prose) -> Markup | None:
        """The HTML of a token that Markdown itself has none for."""
        if formula := markdown.formula(token, prose):
            image = formulas.markup(formula, self._printed)
            if target := self._outline.target(token):
                return _EQUATION.format(target.anchor, image, target.number)
            return (
                Markup('<span class="display">{}</span>').format(image)
                if formula.display
                else image
            )
        if references.names(token):
            references.check(token, self._outline.named, self._entries)
            return self._citation(token, prose) if token.type == "citation" else self._named(token)
        if token.type == "footnote_ref":
            return self._footnote(token.meta["note"], prose)
        if token.type == "fence":
            return _highlighted(prose.filled(token.content), token.info, self._printed)
        return None

    def _named(self, token: Token) -> Markup:
        if target := self._outline.named.get(token.content):
            return _LINK.format(target.anchor, target.label)
        if work := self.works.get(key := token.content.lower()):
            return _LINK.format(f"work:{key}", f"{work.cited_as} ({work.year})")
        return escape(f"@{token.content}")

    def _citation(self, token: Token, prose: Prose) -> Markup:
        parts = []
        for cited in token.meta["cited"]:
            work = self.works[cited.key.lower()]
            link = _LINK.format(f"work:{cited.key.lower()}", f"{work.cited_as} {work.year}")
            parts.append(prose.filled(cited.before) + link + prose.filled(cited.after))
        return "(" + Markup("; ").join(parts) + ")"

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
                yield from references.names(token)


def _html(markup: Markup) -> Token:
    return Token("html_inline", "", 0, content=str(markup))


def _filled(token: Token, prose: Prose) -> list[Token]:
    filled = copy(token)
    filled.content = prose.filled(token.content)
    filled.attrs = {name: prose.filled(str(value)) for name, value in token.attrs.items()}
    if number := token.meta.get("number"):
        return [filled, _html(Markup('<span class="number">{}</span> ').format(number))]
    if token.type == "table_open":
        return [_html(Markup('<div class="scroll typed" tabindex="0">')), filled]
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
