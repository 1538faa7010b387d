"""Turns prose into HTML."""

from collections.abc import Sequence
from copy import copy

from markdown_it.token import Token
from markupsafe import Markup, escape

from reportgen.document import Prose, Words
from reportgen.errors import Problems, ReportError, located, unknown
from reportgen.prose import markdown, tex
from reportgen.render.embedding import data_uri
from reportgen.render.formulas import typeset
from reportgen.render.outline import Outline

_FORMULA = Markup(
    '<img class="math" src="{}" alt="{}" '
    'style="width:{:.3f}em;height:{:.3f}em;vertical-align:{:.3f}em">'
)


class Writer:
    """Writes the prose of one edition. Problems are gathered, so that all are reported at once."""

    def __init__(self, outline: Outline, edition: str | None, problems: Problems) -> None:
        self._outline, self._edition, self._problems = outline, edition, problems

    def blocks(self, prose: Prose) -> Markup:
        return self.tokens(self._outline.tokens(prose), prose)

    def inline(self, words: Words) -> Markup:
        """A caption or a title, with no paragraph around it."""
        if isinstance(words, str):
            return escape(words)
        lines = [token for token in markdown.parse(words) if token.nesting == 0]
        return Markup(" ").join(self.tokens([token], words) for token in lines)

    def tokens(self, tokens: Sequence[Token], prose: Prose) -> Markup:
        finished: list[Token] = []
        for token, where in markdown.leaves(tokens, prose):
            with self._problems.gather(), located(where):
                finished += self._finish(token, prose)
        parser = markdown.parser()
        return Markup(parser.renderer.render(finished, parser.options, {}))

    def _finish(self, token: Token, prose: Prose) -> list[Token]:
        if formula := markdown.formula(token, prose):
            return [_html(_formula(formula))]
        if token.type == "reference":
            return [_html(self._reference(token.content))]
        filled = copy(token)
        filled.content = prose.filled(token.content)
        filled.attrs = {name: prose.filled(str(value)) for name, value in token.attrs.items()}
        if token.type == "link_open" and "%EE%80%80" in str(token.attrs["href"]):
            raise ReportError("a link's address cannot hold an expression. Type it out.")
        if number := token.meta.get("number"):
            return [filled, _html(Markup('<span class="number">{}</span> ').format(number))]
        return [filled]

    def _reference(self, name: str) -> Markup:
        if (target := self._outline.named.get(name)) is None:
            message = unknown("id", name, self._outline.named)
            if self._edition == "student":
                message += " Only a solution can refer to what is inside a solution."
            raise ReportError(message)
        return Markup('<a class="reference" href="#{}">{}</a>').format(target.anchor, target.label)


def _html(markup: Markup) -> Token:
    return Token("html_inline", "", 0, content=str(markup))


def _formula(formula: tex.Formula) -> Markup:
    image = typeset(formula)
    sizes = (image.width, image.height, -image.depth)
    markup = _FORMULA.format(data_uri(image.svg), formula.spoken, *sizes)
    return Markup('<span class="display">{}</span>').format(markup) if formula.display else markup
