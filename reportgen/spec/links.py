"""Finds the ids that a spec gives twice, and the references that lead nowhere."""

from collections.abc import Mapping

from markdown_it.token import Token

from reportgen.document import Prose
from reportgen.errors import Location, Problems, located
from reportgen.prose import bibliography, markdown, references
from reportgen.prose.bibtex import BibEntry
from reportgen.spec.plan import PENDING


class Links:
    """`in_solution` says whether what is added now is kept from the students."""

    def __init__(self, problems: Problems) -> None:
        self.in_solution = False
        self.complete = True
        """False once an id is unknown: it depends on a result, or its block has a fault."""
        self._problems = problems
        self._hidden: dict[str, bool] = {}
        self._uses: list[tuple[Token, Location | None, bool]] = []

    def add(self, options: Mapping[str, object]) -> None:
        if isinstance(name := options.get("id"), str):
            self._define(name, getattr(name, "where", None))
        self.complete &= name is not PENDING
        for prose in options.values():
            for token, where in markdown.everything(prose) if isinstance(prose, Prose) else ():
                if name := markdown.defined(token):
                    self._define(name, where)
                if references.name(token):
                    self._uses.append((token, where, self.in_solution))

    def _define(self, name: str, where: Location | None) -> None:
        if name in self._hidden:
            self._problems.add(f"the id '{name}' is used twice. Change one.", where)
        self._hidden[name] = self.in_solution

    def check(self, works: Mapping[str, BibEntry] | None) -> None:
        public = {name: None for name, hidden in self._hidden.items() if not hidden}
        for token, where, in_solution in self._uses if self.complete else ():
            with self._problems.gather(), located(where):
                references.check(
                    token, self._hidden if in_solution else public, works, self._hidden
                )
        # Only the entries that are cited need be sound.
        bibliography.cited(works or {}, (token.content for token, _, _ in self._uses))
