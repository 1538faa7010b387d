"""How much each component carries, and how many to keep."""

from dataclasses import replace
from functools import partial

from reportgen._support.formatting import fixed
from reportgen._support.messages import listed, say, sentences
from reportgen.blocks.base import Captioned, Numbered
from reportgen.document import Shown
from reportgen.hints import Analysis, Retention
from reportgen.kinds import Context
from reportgen.options import Count


def _name(rule: str) -> str:
    return say("rule-name", rule=rule)


class Scree(Captioned[Analysis]):
    """The share of the variance that each component carries."""

    kind = "scree"
    main = "components"
    example = "scree"
    needs = "analysis"

    components: Count | None = None
    """How many to show. By default, all that were kept."""
    labels: bool = True
    """Whether to write each percentage above its bar."""
    rules: bool = True
    """Whether to draw the rules of a `component_tests` step, if this analysis has one."""

    def show(self, source: Analysis, context: Context) -> Shown:
        from reportgen.plots import scree
        from reportgen.results.retention import RULES

        percent = source.fit.percent[: self.components]
        leading = listed(source.axis_title(axis) for axis in range(min(len(percent), 3)))
        tests: Retention | None = (
            source.own(context.latest("component_tests")) if self.rules else None
        )
        rules, note = [], ""
        if tests is not None:
            unit = 100 / source.fit.total_variance
            levels = {rule: unit * at[: len(percent)] for rule, at in tests.levels.items()}
            keys = {r: say("rule-and-answer", rule=_name(r), answer=tests.answer(r)) for r in RULES}
            rules = [scree.Rule(keys[rule], tests.counts[rule], levels.get(rule)) for rule in RULES]
            top = scree.ceiling(percent, rules) * (1 + 1e-9)
            above = listed(_name(rule) for rule, at in levels.items() if at.min() > top)
            note = sentences(
                say("scree-rules"),
                rules[0].count < len(percent) and say("scree-pale-bars"),
                above and say("scree-above", rules=above),
            )
        bars = say("scree-alt", count=len(percent), leading=leading, percent=percent.sum())
        title = say("inertia-percent" if source.has_inertia else "variance-percent")
        draw = partial(scree.scree, percent=percent, labelled=self.labels, rules=rules, title=title)
        alt_of_rules = (say("scree-alt-rule", answer=rule.name) for rule in rules)
        caption, data = say("scree-caption", inertia=source.has_inertia), source.table("variance")
        alt = sentences(bars, *alt_of_rules)
        height, width = 210 if rules else 190, max(260, 120 + 32 * len(percent)) + 100 * bool(rules)
        return self.figure(draw, caption, alt, height=height, width=width, note=note, data=data)


class ComponentRules(Numbered[Retention]):
    """A table of how many components each rule keeps."""

    kind = "component_tests"
    example = "component_tests"
    needs = "component_tests"

    def show(self, source: Retention, context: Context) -> Shown:
        from reportgen.results.retention import RULES

        data = source.table("rules")
        return replace(
            self.table(data, say("rules-caption")),
            header=(
                say("heading-rule"),
                say("heading-components"),
                say("variance-percent"),
                say("heading-criterion"),
            ),
            columns=(
                tuple(map(_name, RULES)),
                tuple(map(source.answer, RULES)),
                tuple(fixed(value, 1) for value in data.column("cumulative")),
                tuple(say("rule-criterion", rule=rule) for rule in RULES),
            ),
            numeric=(False, True, True, False),
            note=say("rules-note"),
        )
