"""Verdicts, computed from stored replications.

An effect is supported when it clears its threshold by four standard errors, contradicted when it misses it by as
many, and inconclusive otherwise. A rate is judged by its Wilson bounds at the same z. A marked effect decides nothing,
except that a heavy tail leaves the bound on its other side standing.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from shrinklab.bench.analysis.cell_results import CellResults, read_cell
from shrinklab.bench.analysis.estimates import with_marks
from shrinklab.bench.analysis.marks import FEWEST_UNITS, MOST_FAILED, NO_MLE
from shrinklab.bench.analysis.pairs import Pairs
from shrinklab.bench.analysis.statistics import Estimate, Terms, is_rate, wilson
from shrinklab.bench.planning.plan import Plan
from shrinklab.bench.store.store import Store
from shrinklab.reports.model.document import Verdict

from .claim import Check, Claim
from .selection import Side, comparisons

Z = 4.0

_STRONGEST_FIRST: tuple[Verdict, ...] = ("supported", "inconclusive", "contradicted")


@dataclass(frozen=True)
class Finding:
    """One check on one cell, or on one pair of cells."""

    check: Check
    side: Side
    other: Side | None
    effect: Estimate
    """The mean, the difference (side − other) or the ratio (side/other)."""
    verdict: Verdict
    given_mle: Estimate | None = None
    """The same difference over only the replications in which the MLE exists, where it sometimes does not."""
    withheld: str = ""
    """Why the verdict is inconclusive whatever the effect."""


@dataclass(frozen=True)
class Judgement:
    rule: tuple[Finding, ...]
    control: tuple[Finding, ...]
    counter: tuple[Finding, ...]

    @property
    def verdict(self) -> Verdict:
        """A control that passes shows that the rule proves nothing."""
        verdict = overall(self.rule)
        return "inconclusive" if verdict == self.control_verdict == "supported" else verdict

    @property
    def control_verdict(self) -> Verdict | None:
        """Of several controls, that of the one which comes nearest to passing."""
        groups = {finding.check.group for finding in self.control}
        verdicts = {overall(finding for finding in self.control if finding.check.group == group) for group in groups}
        return next((verdict for verdict in _STRONGEST_FIRST if verdict in verdicts), None)

    @property
    def counter_verdict(self) -> Verdict | None:
        return overall(self.counter) if self.counter else None


def overall(findings: Iterable[Finding]) -> Verdict:
    verdicts = {finding.verdict for finding in findings}
    return (
        "contradicted" if "contradicted" in verdicts else "supported" if verdicts == {"supported"} else "inconclusive"
    )


def judge(claim: Claim, plan: Plan, store: Store) -> Judgement:
    def findings(checks: tuple[Check, ...]) -> tuple[Finding, ...]:
        return tuple(_finding(check, *sides, store) for check in checks for sides in comparisons(check, plan))

    return Judgement(findings(claim.rule), findings(claim.control), findings(claim.counter))


def _finding(check: Check, side: Side, other: Side | None, store: Store) -> Finding:
    sides = [side] if other is None else [side, other]
    cells = read_sides(sides, store)
    effect, low, high = effect_of(check, sides, cells)
    given = None
    if other is not None and any(cell.share("no_mle") for cell in cells):
        given, _, _ = effect_of(check, sides, [cell.with_mle() for cell in cells])
    centre = 1.0 if check.test == "ratio" else 0.0
    # A missing MLE is judged by the effect where it exists.
    verdict = _verdict(check, *((low, high) if effect.mark == NO_MLE and given else effect.trusted_part(low, high)))
    if any(_lacks_results(cell, one.measure) for one, cell in zip(sides, cells, strict=True)):
        withheld = f"more than {MOST_FAILED:.0%} of the fits failed or are missing"
    elif effect.units < FEWEST_UNITS:
        withheld = f"fewer than {FEWEST_UNITS} independent replications have this measure"
    elif not math.isfinite(effect.mean + effect.se):
        withheld = "the effect or its standard error is not a finite number"
    elif given and (given.mean - centre) * (effect.mean - centre) < 0:
        withheld = "its sign changes where the MLE exists"
    elif verdict != _verdict(check, low, high):
        withheld = effect.mark
    else:
        return Finding(check, side, other, effect, verdict, given)
    return Finding(check, side, other, effect, "inconclusive", given, withheld)


def _lacks_results(cell: CellResults, measure: str) -> bool:
    lost = cell.lost.get(cell.sources.get(measure, measure), 0)
    return len(cell.succeeded) - lost < (1 - MOST_FAILED) * cell.setting.reps


def read_sides(sides: Iterable[Side], store: Store) -> list[CellResults]:
    return [read_cell(store, side.setting, side.cell) for side in sides]


def effect_of(check: Check, sides: list[Side], cells: list[CellResults]) -> tuple[Estimate, float, float]:
    """The estimate, and its bounds at Z."""
    if len(sides) == 2:
        pairs = Pairs.of(cells[0], cells[1], sides[0].measure, sides[1].measure)
        terms = [pairs.first, pairs.second]
    else:
        terms = [cells[0].terms(sides[0].measure)]
    if check.log:
        with np.errstate(divide="ignore", invalid="ignore"):
            terms = [replace(each, values=np.log(each.values), is_discrete=False, table_rows=0) for each in terms]
    if len(sides) == 2:
        effect = Pairs(*terms).ratio() if check.test == "ratio" else Pairs(*terms).difference()
    else:
        effect = terms[0].estimate()
    effect = with_marks(
        effect, [(cell, side.measure) for side, cell in zip(sides, cells, strict=True)], bool(check.log)
    )
    if len(sides) == 1 and effect.count and is_rate(terms[0].values):
        return effect, *wilson(effect.mean, _effective_count(terms[0], effect), Z)
    size = 1.0 if check.test == "ratio" else max(float(np.abs(each.values).max(initial=0)) for each in terms)
    return effect, effect.mean - Z * effect.se - 1e-12 * size, effect.mean + Z * effect.se + 1e-12 * size


def _effective_count(rate: Terms, effect: Estimate) -> float:
    """How many independent replications would tell as much. A group that shares its points counts as one."""
    return 1 / (1 / effect.units + rate.test_train_ratio)


def allowed(check: Check) -> tuple[float, float]:
    """The range in which the check says that the effect lies."""
    if check.to is not None and check.within is not None:
        return check.to - check.within, check.to + check.within
    if check.direction is not None:
        return (0.0, math.inf) if check.direction == "rises" else (-math.inf, 0.0)
    return -math.inf if check.above is None else check.above, math.inf if check.below is None else check.below


def _verdict(check: Check, low: float, high: float) -> Verdict:
    least, most = allowed(check)
    if least < low and high < most:
        return "supported"
    return "contradicted" if high < least or low > most else "inconclusive"
