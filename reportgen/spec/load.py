"""Checks a spec as far as that can be done without its data, and gives its plan."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from reportgen._support.text import read_text
from reportgen.blocks import layout, writing
from reportgen.blocks.base import Numbered
from reportgen.document import Prose
from reportgen.errors import Location, Problems, ReportError, listing, located, unknown
from reportgen.kinds import AnyBlock, AnyStep, Blocks, Kind
from reportgen.options import Options, Refers, Scalar, beside_its_spec
from reportgen.prose import bibliography, expressions, markdown
from reportgen.prose.expressions import Expression
from reportgen.prose.macros import Macros
from reportgen.prose.source import without_front_matter
from reportgen.registry import block_kinds, step_kinds
from reportgen.spec import echo, solutions, source, tree
from reportgen.spec.links import Links
from reportgen.spec.plan import PENDING, Item, Plan, PlannedCheck, PlannedStep, holds
from reportgen.spec.settings import Settings
from reportgen.steps.levels import KeepLevel, ReadForLevels
from reportgen.steps.read import Read

K = TypeVar("K", bound=Kind)
D = TypeVar("D", bound=Options)

SECTIONS = ("extends", "params", "data", "steps", "report", "checks")
MOST_STEPS = 100
MOST_BLOCKS = 10_000


def load(
    spec: Path | Mapping[str, object],
    data: object = None,
    params: Mapping[str, object] | None = None,
    level: KeepLevel | None = None,
    read: Mapping[str, object] | None = None,
) -> Plan:
    """`data` replaces the spec's source: a path, or an object such as a DataFrame. `read` has
    options that replace those under `data`.

    `level`, for one of the reports of `--each`, is inserted after every step that reads.
    """
    problems = Problems()
    files = source.Files(problems)
    with problems.gather():
        if isinstance(spec, Path):
            keys, stem = files.spec(spec), spec.stem
        else:
            keys, stem = files.inherit(tree.from_python(spec)), "report"
        settings = {key: value for key, value in keys.items() if key in Settings.model_fields}
        plan = Plan(
            stem,
            source.parameters(keys, params or {}, problems),
            Item(Settings, "spec", settings, tree.where_of(keys), 0),
            files=files.read,
            supplied=None if isinstance(data, str | Path) else data,
        )
        _Planner(plan, files, level).add(keys, source.read_options(keys, data, read or {}))
    problems.raise_any()
    return plan


def _is_on(value: object) -> bool:
    return str(value).lower() in ("true", "yes", "on", "1", "t", "y")


def _givers(model: type[Kind]) -> list[str]:
    return [name for name, kind in step_kinds().items() if model.needs in kind.gives]


def _made(model: type[AnyBlock], origin: Item[AnyBlock], main: object) -> Item[AnyBlock]:
    """A block that nobody typed, on the line of the one that asked for it."""
    return Item(model, model.kind, {str(model.main): main}, origin.where, origin.visible)


def _at_level(step: PlannedStep, level: KeepLevel) -> list[PlannedStep]:
    whole, position = step.item, step.item.visible
    if whole.model is Read:
        options = {**whole.options, "split_by": str(level.column)}
        whole = replace(whole, model=ReadForLevels, options=options, checked=None)
    keep = level.model_copy(update={"is_first": position == 0})
    kept: Item[AnyStep] = Item(
        KeepLevel, whole.subject, {}, whole.where, position + 1, position, keep
    )
    return [replace(step, item=whole, hidden=True), replace(step, item=kept, stands_for=step.item)]


class _Planner:
    def __init__(self, plan: Plan, files: source.Files, level: KeepLevel | None) -> None:
        self.level = level
        self.plan, self.files, self.problems = plan, files, files.problems
        self.block_count = 0
        self.echo_figures = False
        # Where the block before this one left its solution empty, which a dedent also does.
        self.empty_solution: Location | None = None
        self.links = Links(self.problems)
        # In the reader's order, each with whether it is in a solution.
        self.texts: list[tuple[Prose, bool]] = []
        # Steps that could not be planned. What depends on them is not reported a second time.
        self.broken = False

    def add(self, keys: Mapping[str, object], read_options: object) -> None:
        for key in keys:
            if key not in (known := (*SECTIONS, *Settings.model_fields)):
                self.problems.add(unknown("key", key, known), tree.where_of(key))
                self.broken = True
        if read_options is not None:
            where = tree.where_of(tree.key_of(keys, "data"))
            self._add_step({Scalar("read", where): read_options}, is_data=True)
        if len(steps := self._list(keys, "steps")) > MOST_STEPS:
            where = tree.where_of(steps[MOST_STEPS])
            raise ReportError(f"a spec may have {MOST_STEPS} steps. Split it.", where)
        for entry in steps:
            self._add_step(entry)
        self.plan.settings = replace(self.plan.settings, visible=len(self.plan.steps))
        self.plan.settings, settings = self._check_options(self.plan.settings)
        self.echo_figures = _is_on(settings.get("echo"))
        self.plan.blocks = self._blocks(self._list(keys, "report"), tuple(self.files.read[:1]))
        self._check_texts()
        for entry in self._list(keys, "checks"):
            with self.problems.gather(), located(tree.where_of(entry)):
                self._add_check(entry)
        with self.problems.gather(), located(self.plan.settings.place("bibliography")):
            self._check_links(settings.get("bibliography"))

    def _check_texts(self) -> None:
        macros = Macros()
        for prose, in_solution in self.texts:
            with self.problems.gather():
                markdown.check(prose, macros, in_solution)

    def _check_links(self, works: object) -> None:
        if works is None:
            self.links.check(None)
        elif isinstance(works, str):
            try:
                path = beside_its_spec(works)
            except ValueError:
                return  # Reported with the other settings.
            self.links.check(bibliography.read(path))

    def _list(self, keys: Mapping[str, object], section: str) -> list[Any]:
        entries = keys.get(section) or []
        if not isinstance(entries, list):
            where = tree.where_of(tree.key_of(keys, section))
            self.problems.add(f"`{section}` must be a list. Start each entry with `- `.", where)
            self.broken = True
            return []
        return entries

    def _item(self, entry: Any, kinds: Mapping[str, type[K]], what: str) -> Item[K]:
        """Read an entry, which is `- kind`, `- kind: {options}` or `- kind: value`."""
        where = tree.where_of(entry)
        if isinstance(entry, dict) and (stray := tree.key_of(entry, "solution")):
            raise ReportError(solutions.MISPLACED, stray.where)
        if isinstance(entry, dict) and len(entry) > 1:
            raise ReportError(
                f"each {what} has one name, and this has {listing(entry)}. Indent the options "
                f"further, under '{next(iter(entry))}:', or start a new entry with `- `.",
                where,
            )
        if not entry or isinstance(entry, list):
            raise ReportError(f"this entry names no {what}. Write `- kind: options`.", where)
        ((name, given),) = entry.items() if isinstance(entry, dict) else [(entry, None)]
        if name not in kinds:
            other, section = (
                (block_kinds(), "report") if what == "step" else (step_kinds(), "steps")
            )
            misplaced = f"'{name}' is not a {what}. Move it under `{section}`."
            raise ReportError(misplaced if name in other else unknown(what, name, kinds), where)
        model = kinds[name]
        if given is not None and not isinstance(given, dict):
            if model.main is None:
                raise ReportError(f"{name} takes named options: `{name}: {{option: …}}`.", where)
            given = {Scalar(model.main, where): given}
        return Item(model, str(name), given or {}, where, len(self.plan.steps))

    def _add_step(self, entry: object, is_data: bool = False) -> None:
        try:
            item = self._item(entry, step_kinds(), "step")
        except ReportError as error:
            self.problems.found += error.problems
            self.broken = True
            return
        item = self._link(*self._check_options(item))
        given = item.options.get("name")
        name = "data" if is_data else str(given or item.model.kind)
        self._check_name(item, name, named=given is not None)
        step = PlannedStep(item, name, branch=bool(given) and not is_data)
        reads = item.model.needs is None and "dataset" in item.model.gives
        self.plan.steps += _at_level(step, self.level) if self.level and reads else [step]

    def _check_name(self, item: Item[AnyStep], name: str, named: bool) -> None:
        twins = [step for step in self.plan.steps if step.name == name]
        if named and name in ("data", "params"):
            self.problems.add(f"the name '{name}' is reserved. Choose another.", item.place("name"))
        elif twins and (named or twins[0].branch):
            self.problems.add(f"another step is named '{name}'. Rename one.", item.place("name"))
        elif twins and not item.model.repeatable:
            self.problems.add(f"a second {name} needs a name. Add `name: other`.", item.where)

    def _blocks(
        self, entries: list[object], within: tuple[Path, ...]
    ) -> tuple[Item[AnyBlock], ...]:
        items: list[Item[AnyBlock]] = []
        for entry in entries:
            self.block_count += 1
            if self.block_count > MOST_BLOCKS:
                raise ReportError(f"a report may have {MOST_BLOCKS:,} blocks. Split it.")
            try:
                item = self._item(entry, block_kinds(), "block")
                is_exercise = item.model is writing.Exercise
                if self.empty_solution and not is_exercise:
                    self.problems.add(solutions.EMPTY, self.empty_solution)
                self.empty_solution = None
                items += self._block(item, within)
                if is_exercise:
                    self.empty_solution = solutions.empty_at(item.options)
            except ReportError as error:
                self.problems.found += error.problems
                self.links.complete = False
        return tuple(items)

    def _block(self, item: Item[AnyBlock], within: tuple[Path, ...]) -> tuple[Item[AnyBlock], ...]:
        written, options = item, dict(item.options)
        if item.model is writing.Exercise:
            solutions.check(options)
        # A title is read before the blocks under it, and a question before its solution.
        place = len(self.texts)
        for name, value in sorted(options.items(), key=lambda option: option[0] == "solution"):
            if value is not None and holds(item.model, name, Blocks):
                entries = (
                    [{Scalar("text", value.where): value}] if isinstance(value, Scalar) else value
                )
                listed = entries if isinstance(entries, list) else [entries]
                outer = self.links.in_solution
                self.links.in_solution |= name == "solution"
                options[name] = Blocks(self._blocks(listed, within))
                self.links.in_solution = outer
        item, resolved = self._check_options(replace(item, options=options), place)
        shown = self._expanded(self._link(item, resolved), within)
        wanted = resolved.get("echo")
        if wanted is None and issubclass(item.model, Numbered):
            wanted = self.echo_figures
        if wanted != "beside" and not _is_on(wanted):
            return shown
        parts = (_made(writing.TextBlock, item, echo.of_block(written)), *shown)
        if wanted == "beside":
            sides = [parts[0], _made(layout.Panel, item, Blocks(shown))]
            return (_made(layout.Columns, item, Blocks(sides)),)
        return (_made(layout.Panel, item, Blocks(parts)),)

    def _expanded(
        self, item: Item[AnyBlock], within: tuple[Path, ...]
    ) -> tuple[Item[AnyBlock], ...]:
        """The blocks that an `include` or an `echo` stands for, or else the block itself."""
        if item.model not in (writing.Include, writing.Echo):
            return (item,)
        with item.blamed():
            block = item.declare(self._evaluate_now)
            if isinstance(block, writing.Include):
                return self._included(block.path, self.files.enter(block.path, within))
            assert isinstance(block, writing.Echo)
            if self.broken:
                return ()
            listing_of_steps = echo.of_steps([*self.plan.shown_steps.values()], block.steps)
            return (_made(writing.TextBlock, item, listing_of_steps),)

    def _included(self, path: Path, within: tuple[Path, ...]) -> tuple[Item[AnyBlock], ...]:
        if path.suffix.lower() in (".yaml", ".yml"):
            if not isinstance(entries := tree.read(path, self.problems), list):
                raise ReportError(f"{path} must hold a list of blocks. Start each with `- `.")
        else:
            where = Location(str(path), 1)
            text = without_front_matter(read_text(path, tree.MOST_BYTES))
            entries = [{Scalar("text", where): Scalar(text, where)}]
        return self._blocks(entries, within)

    def _add_check(self, entry: object) -> None:
        test, name = entry, None
        if isinstance(entry, dict) and entry.keys() <= {"that", "name"}:
            test, name = entry.get("that"), entry.get("name")
        if not isinstance(test, Scalar) or not isinstance(name, Scalar | None):
            raise ReportError("write a check as `- a > b`, or as `- {that: a > b, name: …}`.")
        braced = expressions.EMBEDDED.fullmatch(test.strip())
        expression = expressions.embedded(braced) if braced else expressions.parse(str(test))
        self._evaluate(expression)
        self.plan.checks.append(PlannedCheck(expression, name and str(name), test.where))

    def _check_options(self, item: Item[D], place: int = 0) -> tuple[Item[D], dict[str, Any]]:
        """Check an item's options. Its prose goes at `place` among the spec's texts."""
        values: list[Any] = []

        def evaluate(expression: Expression) -> Any:
            values.append(self._evaluate(expression))
            return values[-1]

        resolved = item.resolve(evaluate, self.problems)
        declared = item.validate(resolved, self.problems)
        self.links.add(resolved)
        texts = (value for value in resolved.values() if isinstance(value, Prose))
        self.texts[place:place] = [(prose, self.links.in_solution) for prose in texts]
        waits = any(value is PENDING for value in values)
        return item if waits else replace(item, checked=declared), resolved

    def _evaluate(self, expression: Expression) -> Any:
        """The value if it needs only parameters; otherwise PENDING, once its names are checked."""
        needs_results = False
        for name, part in expression.references():
            if name == "params":
                if part:
                    self.plan.params.get(part)
            else:
                needs_results = True
                if not self.broken:
                    self.plan.table(f"{name}.{part}" if part else name)
        return PENDING if needs_results else expression.value(lambda _: self.plan.params)

    def _evaluate_now(self, expression: Expression) -> Any:
        if (value := self._evaluate(expression)) is PENDING:
            raise ReportError("this is needed before any step runs. Use only `params` in it.")
        return value

    def _link(self, item: Item[K], resolved: Mapping[str, Any]) -> Item[K]:
        """Find the item's input, and check the other steps that it names."""
        if self.broken:
            return item
        for name, declared in item.model.model_fields.items():
            for mark in declared.metadata:
                given = resolved.get(name) if isinstance(mark, Refers) else None
                for each in given if isinstance(given, list) else [given]:
                    with self.problems.gather(), located(item.place(name)):
                        if isinstance(each, str):
                            self.plan.table(each) if mark.to == "table" else self._named(
                                each, mark.to
                            )
        with self.problems.gather(), located(item.place("of")):
            taken = self._input(item.model, of := resolved.get("of"))
            return replace(item, source=taken, named=None if of is None else self.plan.step(of))
        return item

    def _input(self, model: type[Kind], of: object) -> int | None:
        if model.needs is None:
            if of is not None:
                raise ReportError(f"{model.kind} takes no input. Remove `of`.")
            return None
        if of is not None:
            if not isinstance(of, str):
                raise ReportError("`of` must be the name of one step.")
            if (found := self.plan.input(self.plan.step(of), model.needs)) is None:
                self._refuse_other_analysis(model, self.plan.input(self.plan.step(of), "analysis"))
            return self._named(of, model.needs) if found is None else found
        if (latest := self.plan.latest(model.needs, len(self.plan.steps))) is not None:
            return latest
        if named := [s.name for s in self.plan.steps if model.needs in s.item.model.gives]:
            raise ReportError(f"{model.kind} does not see named steps. Add `of: {named[-1]}`.")
        if model.needs == "dataset":
            raise ReportError(f"{model.kind} needs data. Add `data: FILE`, or pass --data FILE.")
        self._refuse_other_analysis(model, self.plan.latest("analysis", len(self.plan.steps)))
        giver = min(_givers(model), key=lambda name: name != "pca")
        raise ReportError(
            f"{model.kind} needs an earlier {giver} step. Add `- {giver}` to `steps`."
        )

    def _refuse_other_analysis(self, model: type[Kind], position: int | None) -> None:
        if position is not None and model.because:
            other = self.plan.steps[position].item.model.kind
            fitting = listing(_givers(model)).replace(" and ", " or ")
            raise ReportError(
                f"{model.kind} does not apply to {other}, because {model.because}. It takes "
                f"{fitting}. Remove it, or add such a step."
            )

    def _named(self, name: str, needs: str) -> int:
        position = self.plan.step(name)
        if needs not in self.plan.steps[position].item.model.gives:
            fitting = [step.name for step in self.plan.steps if needs in step.item.model.gives]
            remedy = f"Choose from {listing(fitting)}." if fitting else "Add one that does."
            raise ReportError(f"the step '{name}' gives no {needs}. {remedy}")
        return position
