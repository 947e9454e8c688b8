"""A Monte Carlo claim's findings, and its paired comparison across settings, by row of its summary."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from shrinklab.bench.analysis.results import sweep_results
from shrinklab.bench.analysis.statistics import Estimate
from shrinklab.bench.analysis.summary import CellSummary
from shrinklab.bench.planning.plan import Cell, Plan, Setting
from shrinklab.bench.store.store import Store
from shrinklab.reports.claims.results import Effect, Finding, Role, Simulation
from shrinklab.reports.model.results import Layout

from . import judge
from .book import PlannedClaim
from .claim import Show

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
        "control": judgement.control,
    }
    designs = [setting.design.keys for setting in plan.settings]
    results = sweep_results(_with_shown_keys(plan, show), plan_id, summaries, "reproduce")
    return Simulation(
        replace(results, tied=results.tied[[]]),  # a claim's tests say who wins, by a stricter standard than a tie's
        tuple(_finding(role, finding, rows) for role, findings in parts.items() for finding in findings),
        tuple(_contrast(judgement.rule, plan, rows, store)),
        Layout(show.rows, show.columns, show.measures),
        tuple((plot.measure, plot.along) for plot in show.plots),
        {
            f"design.{key}": value
            for key, value in designs[0].items()
            if all(keys.get(key) == value for keys in designs)
        },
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
        side.measure, row, *numbers, against, other_row, check.test == "ratio", bool(check.log), estimate.mark
    )


def _finding(role: Role, finding: judge.Finding, rows: _Rows) -> Finding:
    effect = _effect(finding, finding.effect, rows)
    given = _effect(finding, finding.given_mle, rows) if finding.given_mle else None
    check = finding.check
    return Finding(
        role, check.says, effect, judge.allowed(check), finding.verdict, given, finding.withheld, check.group
    )


def _counterpart(cell: Cell, setting: Setting) -> Cell | None:
    """The same method in another setting."""

    def method(one: Cell) -> tuple[object, ...]:
        return one.label, one.estimator.digest, one.criterion and one.criterion.digest

    return next((one for one in setting.cells if method(one) == method(cell)), None)


def _contrast(rule: Sequence[judge.Finding], plan: Plan, rows: _Rows, store: Store) -> Iterator[Effect]:
    """The first comparison of two estimators or criteria that the rule makes, in each setting that has both."""
    for finding in rule:
        side, other, check = finding.side, finding.other, finding.check
        if other and other.setting is side.setting and other.measure == side.measure and not (check.along or check.log):
            break
    else:
        return
    for setting in plan.settings:
        first, second = _counterpart(side.cell, setting), _counterpart(other.cell, setting)
        if first and second:
            here = [replace(side, setting=setting, cell=first), replace(other, setting=setting, cell=second)]
            estimate, _, _ = judge.effect_of(check, here, judge.read_sides(here, store))
            yield _effect(replace(finding, side=here[0], other=here[1]), estimate, rows)
