"""`solve`: a sweep whose settings are chosen in rounds, by what the earlier ones showed."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from shrinklab.bench import workflow
from shrinklab.bench.analysis.roots import Found, Range, find_roots
from shrinklab.bench.analysis.solutions import gap_at, solutions
from shrinklab.bench.analysis.statistics import Estimate
from shrinklab.bench.analysis.summary import summarise_plan
from shrinklab.bench.common.console import Progress, say
from shrinklab.bench.execution.engine import Engine
from shrinklab.bench.execution.pool import RunOptions
from shrinklab.bench.planning.plan import Plan, Setting
from shrinklab.bench.planning.plugins import fingerprints
from shrinklab.bench.planning.questions import Search
from shrinklab.bench.store.catalogue import note_size
from shrinklab.bench.store.plans import save_plan
from shrinklab.bench.store.store import Store
from shrinklab.bench.store.variants import Variants
from shrinklab.bench.tracking.logger import RunLogger


def solve(search: Search, options: RunOptions) -> workflow.Report:
    """Every point that was tried is a cell of the stored plan, which also holds the solutions."""
    store, resources, question = Store(options.out, say), search.resources, search.plan.question
    assert question
    ends = [round(end) if search.is_whole else end for end in (question.low, question.high)]
    at_ends = [setting for problem in search.problems for end in ends if (setting := problem.at(end, 1))]
    with options.pool(at_ends) as pool:
        store.create()
        with store.lock(search.plan.name), RunLogger(store.out, search.plan.name) as logger:
            variants, saved = Variants(store, fingerprints(resources.sources, resources.packages)), None
            with Progress("Solving", 0) as progress:
                engine = Engine(store, variants, resources, pool, progress.advance, logger.start)

                def compute(so_far: Plan, new: Sequence[Setting]) -> None:
                    nonlocal saved
                    saved = save_plan(store, so_far, replacing=saved).id  # so that an interrupted run can be reported
                    progress.advance(total=sum(setting.reps * len(setting.cells) for setting in new))
                    for _ in engine.complete(new):
                        pass

                plan = solved_plan(search, store, compute, variants.applied)
            pool.close()
            took, stored = time.monotonic() - progress.start, f"{progress.stored:,}" if progress.stored else "none"
            say(f"Computed {progress.computed:,} fits in {took:.1f} s; {stored} were in the store.")
            final, summaries = save_plan(store, plan, replacing=saved), summarise_plan(plan, store)
            note_size(store, plan.name, final.id)
            logger.add(plan, summaries)
            return workflow.publish(
                final, {"": summaries}, store, logger, plan.layout.measures, track=True, force=False
            )


def solved_plan(
    search: Search,
    store: Store,
    compute: Callable[[Plan, Sequence[Setting]], object],
    keyed: Callable[[Plan], Plan] = lambda plan: plan,
) -> Plan:
    """All the problems advance together. `compute` is given the plan so far, and the settings to put in the store."""
    question, problems = search.plan.question, search.problems
    assert question
    span = Range(question.low, question.high, search.is_whole, question.tolerance)
    searches = [find_roots(span, search.first_reps, question.max_reps) for _ in problems]
    asked = {index: next(one) for index, one in enumerate(searches)}
    found: dict[int, Found] = {}
    tried: dict[tuple[int, float], Setting] = {}

    def so_far() -> Plan:
        return replace(search.plan, settings=tuple(tried[place] for place in sorted(tried)))

    def setting_at(index: int, x: float, reps: int) -> Setting | None:
        if (setting := problems[index].at(x, reps)) is None:
            return None
        [setting] = keyed(replace(search.plan, settings=(setting,))).settings
        tried[index, x] = max(setting, tried.get((index, x), setting), key=lambda one: one.reps)
        return setting

    while asked:
        settings = {index: [setting_at(index, *point) for point in points] for index, points in asked.items()}
        compute(so_far(), [setting for some in settings.values() for setting in some if setting])
        asked = {}
        for index, some in settings.items():
            gaps: list[Estimate] = [gap_at(store, setting, question) for setting in some]
            try:
                asked[index] = searches[index].send(gaps)
            except StopIteration as done:
                found[index] = done.value
    answers = (one for index, problem in enumerate(problems) for one in solutions(found[index], problem, question))
    return replace(so_far(), solutions=tuple(answers))
