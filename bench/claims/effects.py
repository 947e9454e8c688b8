"""A Monte Carlo claim's findings, and its paired comparison across settings, by row of its summary."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from shrinklab.bench.analysis.results import sweep_results
from shrinklab.bench.analysis.statistics import Estimate
from shrinklab.bench.analysis.summary import CellSummary
from shrinklab.bench.planning.plan import Cell, Plan, Setting
from shrinklab.bench.store.store import Store
from shrinklab.reports.claims.results import Effect, Finding, Loss, Role, Simulation
from shrinklab.reports.model.results import Layout

from . import judge
from .book import PlannedClaim
from .claim import Check, Show
from .selection import Side, all_sides, is_same_method

_Rows = dict[tuple[int, int], int]
"""The row of each cell, by its setting's `id` and its own."""


def simulation_of(
    planned: PlannedClaim, judgement: judge.Judgement, plan_id: str, summaries: Sequence[CellSummary], store: Store
) -> Simulation:
    show, plan = planned.claim.show, planned.plan
    rows = {(id(setting), id(cell)): row for row, (setting, cell) in enumerate(plan.cells())}
    parts: dict[Role, Sequence[judge.Finding]] = {
        "rule": judgement.rule,
        "counter": judgement.counter,
        "limit": judgement.limit,
        "control": judgement.control,
    }
    places = {id(check): place for place, check in enumerate(planned.claim.checks)}
    results = sweep_results(_with_shown_keys(plan, show), plan_id, summaries, "reproduce")
    return Simulation(
        replace(results, tied=results.tied[[]]),  # a claim's tests say who wins, by a stricter standard than a tie's
        tuple(_finding(role, one, rows, places[id(one.check)]) for role, findings in parts.items() for one in findings),
        tuple(_contrast(judgement.rule, plan, rows, store)),
        Layout(show.rows, show.columns, show.measures),
        tuple((plot.measure, plot.along) for plot in show.plots),
        tuple(_losses(judgement.rule, plan, rows, store)),
    )


def _with_shown_keys(plan: Plan, show: Show) -> Plan:
    """A label may stand for a key that the claim's table or figure wants by name."""
    known = {key for setting, cell in plan.cells() for key in setting.keys(cell) if "." in key}
    wanted = [*show.rows, *show.columns, *(plot.along for plot in show.plots)]
    return replace(plan, swept=tuple(dict.fromkeys([*plan.swept, *(key for key in wanted if key in known)])))


def _effect(finding: judge.Finding, estimate: Estimate, rows: _Rows) -> Effect:
    side, other, check = finding.side, finding.other, finding.check
    against, other_row = (other.measure, rows[id(other.setting), id(other.cell)]) if other else ("", None)
    row, numbers = rows[id(side.setting), id(side.cell)], (estimate.mean, estimate.se, estimate.count)
    return Effect(
        side.measure,
        row,
        *numbers,
        against,
        other_row,
        ratio=check.test == "ratio",
        log=bool(check.log),
        mark=estimate.mark,
        of_losses=check.baseline is not None,
    )


def _finding(role: Role, finding: judge.Finding, rows: _Rows, test: int) -> Finding:
    effect = _effect(finding, finding.effect, rows)
    given = _effect(finding, finding.given_mle, rows) if finding.given_mle else None
    check = finding.check
    result = finding.verdict, given, finding.withheld
    return Finding(role, check.says, effect, judge.allowed(check), *result, check.group, check.most, test)


def _counterpart(cell: Cell, setting: Setting) -> Cell | None:
    """The same method in another setting."""
    return next((one for one in setting.cells if is_same_method(one, cell)), None)


def _contrast(rule: Sequence[judge.Finding], plan: Plan, rows: _Rows, store: Store) -> Iterator[Effect]:
    """The first comparison of two estimators or criteria that the rule makes, in each setting that has both."""
    for finding in rule:
        side, other, check = finding.side, finding.other, finding.check
        if other and other.setting is side.setting and other.measure == side.measure and not (check.along or check.log):
            break
    else:
        return
    if check.baseline is not None:
        yield from (_effect(one, one.effect, rows) for one in rule if one.check is check)
        return
    for setting in plan.settings:
        first, second = _counterpart(side.cell, setting), _counterpart(other.cell, setting)
        if first and second:
            here = [replace(side, setting=setting, cell=first), replace(other, setting=setting, cell=second)]
            yield _measured(check, here, rows, store)


def _measured(check: Check, sides: list[Side], rows: _Rows, store: Store) -> Effect:
    estimate, _, _ = judge.effect_of(check, sides, judge.read_sides(sides, store))
    return _effect(judge.Finding(check, sides[0], sides[1], estimate, "inconclusive"), estimate, rows)


def _losses(rule: Sequence[judge.Finding], plan: Plan, rows: _Rows, store: Store) -> Iterator[Loss]:
    """The parts of the first test that has a baseline."""
    check = next((finding.check for finding in rule if finding.check.baseline is not None), None)
    for finding in (finding for finding in rule if finding.check is check):
        first, second, first_before, second_before = all_sides(finding.check, finding.side, finding.other, plan)
        pairs = [first, first_before], [second, second_before], [first, second]
        parts = (_measured(replace(finding.check, baseline=None), pair, rows, store) for pair in pairs)
        yield Loss(_effect(finding, finding.effect, rows), *parts)
