"""Builds one report."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from reportgen import registry
from reportgen._support.messages import translated
from reportgen.building import inputs, output, request, stamps, summary
from reportgen.building.compose import compose
from reportgen.building.destination import Edition, publish, removal_notes
from reportgen.building.drawings import Drawings
from reportgen.building.jobs import BuildError, BuildOptions, Job, Outcome
from reportgen.building.workers import Workers
from reportgen.engine.cache.codec import Unstorable
from reportgen.engine.cache.keys import code_digest
from reportgen.engine.cache.store import Cache, Store
from reportgen.engine.run import Run
from reportgen.engine.session import Session
from reportgen.engine.sources import named_paths
from reportgen.errors import Notice, ReportError, file_problems
from reportgen.render import figures, pdf, themes
from reportgen.render.editions import Document
from reportgen.render.files import Runner, file_stem, render
from reportgen.spec.plan import Plan


def begin(options: BuildOptions) -> Session:
    """Refuse at once what no report could be built without."""
    if "pdf" in options.formats:
        try:
            ctypes.CDLL("libpangoft2-1.0.so.0")
        except OSError:  # WeasyPrint, which is slow to load, knows its other names.
            pdf.try_out()
    if options.plugins:
        registry.load_plugins(options.plugins)
    registry.reload_edited()
    return Session(Cache(Store.from_environment(), code_digest()) if options.cache else Cache())


def with_plugins(session: Session) -> Session:
    """Call it once the spec has been read, which is when installed plugins load."""
    if (plugins := registry.plugin_digest()) is None:
        return replace(session, cache=Cache())
    return replace(session, cache=replace(session.cache, code=session.cache.code + plugins))


def build(
    job: Job, options: BuildOptions, session: Session, cores: int, plan: Plan | None = None
) -> tuple[Outcome, Run]:
    """Raises `BuildError`. `plan` is the job's own, if it has been read already."""
    read: list[Path] = []
    with (
        _naming_inputs(job, read),
        file_problems(),
        Workers(figures.warm_up, cores) as painters,
        Workers(pdf.warm_up, cores) as printers,
    ):
        if job.path and session.cache.first_sight(str(job.path.absolute())):
            painters.prepare()
        if "pdf" in options.formats:
            printers.prepare()
        with session.memoizing():
            plan = plan or request.plan_of(job)
        session = replace(with_plugins(session), on_work=painters.prepare, reads_ahead=True)
        with session.memoizing():
            automatic = partial(
                inputs.run_for, job.spec, job.data, job.params, job.read, session=session
            )
            run = Run(plan, session) if plan else automatic()
            run.cache.watch(registry.plugin_files())
            try:
                drawings = Drawings(session.cache, painters)
                document, editions, of_pdfs = _contents(run, job, options, drawings, printers)
                findings = summary.findings(run)
                run.cache.require_unchanged()
            finally:
                read += [*run.plan.files, *run.cache.inputs(), *registry.unnamed_plugin_files()]
                run.cache.write()
        written, removed = publish(options.output, job.name, editions, read, options.force)
    title = document.settings.title
    notices = [*run.notices(of_blocks=True), *of_pdfs]
    notices += removal_notes(removed)
    read = list(dict.fromkeys(read))
    return Outcome(job.name, title, written, read, document.checks, notices, findings), run


def _contents(
    run: Run, job: Job, options: BuildOptions, drawings: Runner, printers: Runner
) -> tuple[Document, dict[str, Edition], list[Notice]]:
    """The document, each of its editions by stem, and what is to be said of the PDFs."""
    results = cache(partial(summary.results, run))

    def is_wanted(edition: Document) -> bool:
        return options.edition is None or edition.edition in (options.edition, None)

    # A block from the cache has only what a page shows, and an export needs all its numbers.
    run.recalls_blocks = not options.exports
    document = request.labelled(compose(run, request.origin(job, options.plugins)), job)
    document = translated(document, document.settings.lang)
    with run.plan.settings.blamed():
        themes.require_files(document.settings, printed="pdf" in options.formats)
    shown = list(filter(is_wanted, document.editions()))
    meanwhile = results if shown[-1].edition != "student" else lambda: None
    pages = render(shown, job.name, options.formats, drawings, printers, meanwhile)
    editions, unseen = {}, _unseen_inputs(run, document)
    for edition in document.editions():
        stem, stamp = file_stem(job.name, edition), stamps.for_edition(edition, job.path, unseen)
        own_results = None if edition.edition == "student" else results
        files: dict[str, output.Content] = {}
        if is_wanted(edition):
            names = (f"{stem}.{kind}" for kind in options.formats)
            files |= {name: stamps.stamped(pages[name], stamp) for name in names}
            files |= {f"{stem}.results.json": own_results()} if own_results else {}
            files |= _exports(edition, stem, options, drawings)
        editions[stem] = Edition(stamp, files, own_results)
    return document, editions, pdf.notices(pages)


def _exports(
    edition: Document, stem: str, options: BuildOptions, drawings: Runner
) -> dict[str, output.Content]:
    if not options.exports:
        return {}
    from reportgen.building.exports import exports

    exported = exports(edition, options.exports, drawings)
    return {f"{stem}_files/{name}": content for name, content in exported.items()}


def _unseen_inputs(run: Run, document: Document) -> list[str]:
    """The checksums of what shapes a page without being in its nodes: its look, and plugins."""
    checksums: list[str] = []
    for path in (*named_paths(document.settings), *registry.plugin_files()):
        with suppress(Unstorable):
            checksums += run.session.sources.checksums(path).values()
    return checksums


@contextmanager
def _naming_inputs(job: Job, read: list[Path]) -> Iterator[None]:
    try:
        yield
    except ReportError as error:
        failure = BuildError.of(error.problems)
        known = [path for path in (job.spec, job.data, *read) if isinstance(path, Path)]
        failure.inputs = list(dict.fromkeys([*known, *error.blamed_files()]))
        raise failure from None
