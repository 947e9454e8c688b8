"""`solve`: a sweep whose settings are chosen in rounds, by what the earlier ones showed."""

from shrinklab.bench import workflow
from shrinklab.bench.analysis.summary import summarise_plan
from shrinklab.bench.execution.pool import RunOptions
from shrinklab.bench.planning.plan import Plan
from shrinklab.bench.planning.plugins import fingerprints
from shrinklab.bench.planning.questions import Search
from shrinklab.bench.search import run_search
from shrinklab.bench.store.catalogue import note_size
from shrinklab.bench.store.plans import save_plan
from shrinklab.bench.store.variants import Variants


def solve(search: Search, options: RunOptions) -> workflow.Report:
    """Every point that was tried is a cell of the stored plan, which also holds the solutions."""
    resources, question = search.resources, search.question
    ends = [round(end) if search.is_whole else end for end in (question.low, question.high)]
    at_ends = [setting for problem in search.problems for end in ends if (setting := problem.at(end, 1))]
    with workflow.workspace(search.plan.name, at_ends, options) as space:
        store, saved = space.store, None
        variants = Variants(store, fingerprints(resources.sources, resources.packages))
        with space.engine(variants, resources, "Solving") as (engine, progress):

            def keep(so_far: Plan) -> None:
                nonlocal saved
                saved = save_plan(store, so_far, replacing=saved).id

            plan = run_search(search, engine, progress, keep)
        space.pool.close()
        final, summaries = save_plan(store, plan, replacing=saved), summarise_plan(plan, store)
        note_size(store, plan.name, final.id)
        space.logger.add(plan, summaries)
        asked = plan.layout.measures
        return workflow.publish(final, {"": summaries}, store, space.logger, asked, track=True, force=False)
