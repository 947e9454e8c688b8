"""What happens to a plan: execute, analyse, track, report. A book's plan is several sweeps and some documents."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from shrinklab import reports
from shrinklab.bench.analysis.changes import explain_changes
from shrinklab.bench.analysis.precision import as_finished, next_checkpoint
from shrinklab.bench.analysis.results import sweep_results
from shrinklab.bench.analysis.summary import CellSummary, summarise, summarise_plan
from shrinklab.bench.claims.book import BookPlan, PlannedDocument
from shrinklab.bench.claims.documents import compute_documents
from shrinklab.bench.claims.evidence import book_results
from shrinklab.bench.common.console import Progress, say
from shrinklab.bench.common.errors import InputError
from shrinklab.bench.common.secrets import scrubbed
from shrinklab.bench.common.versions import BENCH, source_digest
from shrinklab.bench.evidence import with_tests, with_theory_lines
from shrinklab.bench.execution.engine import Engine
from shrinklab.bench.execution.pool import Pool, RunOptions
from shrinklab.bench.planning.building import Resources
from shrinklab.bench.planning.plan import Plan, Setting, digest
from shrinklab.bench.planning.plugins import fingerprints
from shrinklab.bench.search import run_search
from shrinklab.bench.store.catalogue import note_size
from shrinklab.bench.store.plans import Stored, load_plan, save_plan
from shrinklab.bench.store.report_folder import folder_of, update_report
from shrinklab.bench.store.store import Store
from shrinklab.bench.store.variants import Variants
from shrinklab.bench.tracking.logger import RunLogger
from shrinklab.reports.claims.report import write_book_report
from shrinklab.reports.claims.results import BookResults
from shrinklab.reports.model.results import Layout, SweepResults
from shrinklab.reports.render.folder import load_drawing
from shrinklab.reports.sweep import write_sweep_report

AnyPlan = Plan | BookPlan
Summaries = Mapping[str, list[CellSummary]]
"""The cells of each of a plan's sweeps."""


@dataclass(frozen=True)
class Report:
    """What has been written, and where."""

    results: SweepResults | BookResults
    folder: Path
    layout: Layout = field(default_factory=Layout)
    failed: Mapping[PlannedDocument, str] = field(default_factory=dict)
    """The documents that failed in this run, and why."""


@dataclass(frozen=True)
class Workspace:
    """What a run holds while it lasts: the locked store, the workers and the logger."""

    store: Store
    pool: Pool
    logger: RunLogger

    @contextmanager
    def engine(
        self, variants: Variants, resources: Resources, doing: str, fits: int = 0
    ) -> Iterator[tuple[Engine, Progress]]:
        """An engine that shows its progress, and at the end says what it computed."""
        with Progress(doing, fits) as progress:
            engine = Engine(
                self.store, variants, resources, self.pool, progress.advance, self.logger.start, load_drawing
            )
            yield engine, progress
        took, stored = time.monotonic() - progress.start, f"{progress.stored:,}" if progress.stored else "none"
        say(f"Computed {progress.computed:,} fits in {took:.1f} s; {stored} were in the store.")
        if engine.repeated_fits:
            say(f"{engine.repeated_fits:,} stored fits were repeated to take the added measures.")


@contextmanager
def workspace(name: str, settings: Sequence[Setting], options: RunOptions) -> Iterator[Workspace]:
    """For the run of this name, with workers that suit these settings."""
    store = Store(options.out, say)
    with options.pool(settings) as pool:
        store.create()
        with store.lock(name), RunLogger(store.out, name) as logger:
            yield Workspace(store, pool, logger)


def find(store: Store, name: str | None) -> Stored[AnyPlan]:
    """The stored plan with this name or id, or the latest."""
    return load_plan(store, name, (Plan, BookPlan))


def with_variants(plan: AnyPlan, resources: Resources, store: Store) -> tuple[AnyPlan, Variants]:
    """The plan keyed by what its plug-ins read when they last ran. Says why any cell will be computed again."""
    variants = Variants(store, fingerprints(resources.sources, resources.packages))
    plan = plan.with_sweeps({claim: variants.applied(sweep) for claim, sweep in plan.sweeps.items()})
    with suppress(InputError):  # nothing, or nothing readable, was run under this name
        if changes := explain_changes(plan.sweeps, find(store, plan.name).plan.sweeps, variants.changed, store):
            say(scrubbed(changes, resources.secrets))
    return plan, variants


def run(plan: AnyPlan, resources: Resources, options: RunOptions) -> Report:
    """Compute what the store lacks of a plan, log it to MLflow, and report it."""
    with workspace(plan.name, plan.settings, options) as space:
        store = space.store
        plan, variants = with_variants(plan, resources, store)
        stored: Stored[AnyPlan] = save_plan(store, plan)  # so that an interrupted run can be reported
        settings, summaries = _execute(plan, resources, variants, space) if plan.settings else ((), {})
        if isinstance(plan, BookPlan) and resources.searches:
            stored = _solve_flips(Stored(plan, stored.id), resources, variants, space)
        failed = compute_documents(plan.documents, resources, store, space.pool) if isinstance(plan, BookPlan) else {}
        space.pool.close()
        if isinstance(plan, Plan) and plan.precision:
            stored = save_plan(store, as_finished(plan, settings, store), replacing=stored.id)
        note_size(store, plan.name, stored.id)
        asked = plan.layout.measures if isinstance(plan, Plan) else ()
        return replace(publish(stored, summaries, store, space.logger, asked, track=True, force=False), failed=failed)


def report(
    store: Store, stored: Stored[Plan] | Stored[AnyPlan], force: bool = True, asked: tuple[str, ...] = ()
) -> Report:
    """Report a plan from the store alone. MLflow is brought up to date too, unless a run is at it.

    Nothing is written unless the results have the measures that were `asked` for.
    """
    plan = stored.plan
    with store.lock(plan.name, wait=False) as locked, RunLogger(store.out, plan.name) as logger:
        summaries = {claim: summarise_plan(sweep, store) for claim, sweep in plan.sweeps.items()}
        for claim, sweep in plan.sweeps.items():
            logger.add(sweep, summaries[claim], claim)
        return publish(stored, summaries, store, logger, asked, track=locked and stored.is_latest, force=force)


def _execute(
    plan: AnyPlan, resources: Resources, variants: Variants, space: Workspace
) -> tuple[tuple[Setting, ...], Summaries]:
    """Each setting is summarised and logged as it is finished. Returns them, at the counts where they stopped."""
    store, sweeps, settings = space.store, plan.sweeps, list(plan.settings)
    claims = [claim for claim, sweep in sweeps.items() for _ in sweep.settings]
    found: dict[int, list[CellSummary]] = {}
    more = partial(next_checkpoint, plan.precision if isinstance(plan, Plan) else None, store)
    fits = sum(setting.reps * len(setting.cells) for setting in settings)
    with space.engine(variants, resources, "Fitting", fits) as (engine, _):
        for index, setting in engine.complete(settings, more):
            settings[index], found[index] = setting, summarise(setting, store, sweeps[claims[index]].asked)
            space.logger.add(sweeps[claims[index]], found[index], claims[index])
    summaries: dict[str, list[CellSummary]] = {claim: [] for claim in sweeps}
    for index, claim in enumerate(claims):
        summaries[claim] += found[index]
    return tuple(settings), summaries


def _solve_flips(
    stored: Stored[BookPlan], resources: Resources, variants: Variants, space: Workspace
) -> Stored[AnyPlan]:
    """The book's plan, stored again with each search's cells and solutions."""
    plan = stored.plan
    with space.engine(variants, resources, "Solving for the flips") as (engine, progress):
        try:
            for claim, search in resources.searches.items():
                plan = plan.with_flip(claim, run_search(search, engine, progress, keep=lambda _: None))
        finally:
            saved: Stored[AnyPlan] = save_plan(space.store, plan, replacing=stored.id)
    return saved


def publish(
    stored: Stored[Plan] | Stored[AnyPlan],
    summaries: Summaries,
    store: Store,
    logger: RunLogger,
    asked: tuple[str, ...],
    track: bool,
    force: bool,
) -> Report:
    """Write a plan's report from its summaries and, with `track`, finish its logging."""
    plan, folder, content = stored.plan, folder_of(store, stored), digest(logger.state, stored.id)
    if isinstance(plan, Plan):
        sweep = sweep_results(plan, stored.id, summaries[""])
        if sweep.measures and (absent := [name for name in asked if name not in sweep.measures]):
            raise InputError(
                f"No cell has the measure {', '.join(absent)}. There are: {', '.join(sweep.measures)}. "
                "The results are stored, and the report is left as it was."
            )
        if sweep.coefficients:  # the logger has seen none of them
            content = digest(content, [found[:1] for found in sweep.coefficients.values()])
        layout = replace(plan.layout, measures=tuple(name for name in plan.layout.measures if name in sweep.measures))
        done, write = Report(sweep, folder, layout), partial(_write_sweep, sweep, plan, summaries[""], store, layout)
    else:
        book = book_results(plan, stored.id, summaries, store)
        content = digest(content, [claim.missing for claim in book.claims])
        done, write = Report(book, folder), partial(write_book_report, book)
    form = digest(done.layout, source_digest(Path(reports.__file__).parent, BENCH / "claims"))
    update_report(store, folder, write, content, form, force)
    if track and plan.sweeps:
        logger.finish(plan.fields, folder, stored.id)
    return done


def _write_sweep(
    results: SweepResults, plan: Plan, summaries: list[CellSummary], store: Store, layout: Layout, folder: Path
) -> None:
    write_sweep_report(with_theory_lines(with_tests(results, plan, summaries, store), plan), folder, layout)
