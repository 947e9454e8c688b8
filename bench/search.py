"""The rounds of a search: each chooses its settings by what the earlier ones showed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from shrinklab.bench.analysis.roots import Found, Range, find_roots
from shrinklab.bench.analysis.solutions import gap_at, solutions
from shrinklab.bench.analysis.statistics import Estimate
from shrinklab.bench.common.console import Progress
from shrinklab.bench.execution.engine import Engine
from shrinklab.bench.planning.plan import Plan, Setting, digest
from shrinklab.bench.planning.questions import Search
from shrinklab.bench.store.store import Store
from shrinklab.reports.model.results import is_setting


def run_search(search: Search, engine: Engine, progress: Progress, keep: Callable[[Plan], object]) -> Plan:
    """Before each round `keep` is given the plan so far, so that an interrupted run can be reported."""

    def compute(so_far: Plan, new: Sequence[Setting]) -> None:
        keep(so_far)
        progress.advance(total=sum(setting.reps * len(setting.cells) for setting in new))
        for _ in engine.complete(new):
            pass

    return solved_plan(search, engine.store, compute, engine.variants.applied)


def solved_plan(
    search: Search,
    store: Store,
    compute: Callable[[Plan, Sequence[Setting]], object],
    keyed: Callable[[Plan], Plan] = lambda plan: plan,
) -> Plan:
    """All the problems advance together. `compute` is given the plan so far, and the settings to put in the store."""
    question, problems = search.question, search.problems
    span = Range(question.low, question.high, search.is_whole, question.tolerance)
    searches = [find_roots(span, search.first_reps, question.max_reps) for _ in problems]
    asked = {index: next(one) for index, one in enumerate(searches)}
    found: dict[int, Found] = {}
    tried: dict[tuple[int, float], Setting] = {}

    def so_far() -> Plan:
        return replace(search.plan, settings=tuple(_by_design([tried[place] for place in sorted(tried)])))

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


def _by_design(tried: Sequence[Setting]) -> Iterator[Setting]:
    """Each cell once, at its most replications. A method that lacks the key is the same cell at every point.

    A design's cells share a setting only if all have the same replications. Stars are given within a setting, and
    would otherwise pass over a rival.
    """
    designs: dict[str, dict[str, Setting]] = {}
    for setting in tried:
        for cell in setting.cells:
            keys = setting.keys(cell)
            cells = designs.setdefault(digest({key: keys[key] for key in keys if is_setting(key)}), {})
            if (name := digest(keys)) not in cells or setting.reps > cells[name].reps:
                cells[name] = replace(setting, cells=(cell,))
    for cells in designs.values():
        singles = list(cells.values())
        if len({single.reps for single in singles}) == 1:
            yield replace(singles[0], cells=tuple(single.cells[0] for single in singles))
        else:
            yield from singles
