"""Verdicts, computed from stored replications.

An effect is supported when it clears its threshold by four standard errors, contradicted when it misses it by as
many, and inconclusive otherwise. A rate is judged by its Wilson bounds at the same z. A marked effect decides nothing,
except that a heavy tail leaves the bound on its other side standing.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from shrinklab.bench.analysis.cell_results import CellResults, read_cell
from shrinklab.bench.analysis.estimates import with_marks
from shrinklab.bench.analysis.marks import FEWEST_UNITS, MOST_FAILED, NO_MLE
from shrinklab.bench.analysis.pairs import Pairs
from shrinklab.bench.analysis.statistics import Estimate, Terms, is_rate, wilson
from shrinklab.bench.planning.plan import Plan
from shrinklab.bench.store.store import Store
from shrinklab.reports.model.document import Verdict

from .claim import Check, Claim, Premise
from .selection import Side, all_sides, comparisons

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
    limit: tuple[Finding, ...] = ()
    premises: tuple[tuple[Premise, bool], ...] = ()
    """Each with whether all the cells of the counterexample meet it."""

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
        """A case outside the source's premises says nothing against it."""
        verdict = overall(self.counter) if self.counter else None
        return "inconclusive" if verdict == "supported" and not all(met for _, met in self.premises) else verdict

    @property
    def limit_verdict(self) -> Verdict | None:
        return overall(self.limit) if self.limit else None


def overall(findings: Iterable[Finding]) -> Verdict:
    """Supported if every check is, and contradicted if any is."""
    by_check = (list(own) for _, own in groupby(findings, lambda finding: id(finding.check)))
    verdicts = {verdict for own in by_check for verdict in _of_check(own)}
    return (
        "contradicted" if "contradicted" in verdicts else "supported" if verdicts == {"supported"} else "inconclusive"
    )


def _of_check(findings: Sequence[Finding]) -> list[Verdict]:
    """Those of its cells; or, if most of them suffice, one for them all."""
    verdicts = [finding.verdict for finding in findings]
    if not findings[0].check.most:
        return verdicts
    if 2 * verdicts.count("supported") > len(verdicts):
        return ["supported"]
    return ["contradicted" if 2 * verdicts.count("contradicted") >= len(verdicts) else "inconclusive"]


def judge(claim: Claim, plan: Plan, store: Store) -> Judgement:
    def findings(checks: tuple[Check, ...]) -> tuple[Finding, ...]:
        pairs = ((check, pair) for check in checks for pair in comparisons(check, plan))
        return tuple(_finding(check, all_sides(check, *pair, plan), store) for check, pair in pairs)

    counter = findings(claim.counter)
    cells = [side.keys for finding in counter for side in (finding.side, finding.other) if side]
    premises = tuple((premise, all(map(premise.is_met, cells))) for premise in claim.premises if cells)
    return Judgement(findings(claim.rule), findings(claim.control), counter, findings(claim.limit), premises)


def _finding(check: Check, sides: list[Side], store: Store) -> Finding:
    side, other = sides[0], sides[1] if sides[1:] else None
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
    """The estimate, and its bounds at Z: of one side, of two, or of two less their baselines."""
    terms = [cells[0].terms(sides[0].measure)] if len(sides) == 1 else []
    for first in range(0, len(sides) - 1, 2):
        pairs = Pairs.of(cells[first], cells[first + 1], sides[first].measure, sides[first + 1].measure)
        terms += [pairs.first, pairs.second]
    if check.log:
        with np.errstate(divide="ignore", invalid="ignore"):
            terms = [replace(each, values=np.log(each.values), is_discrete=False, table_rows=0) for each in terms]
    measured = [(cell, side.measure) for side, cell in zip(sides, cells, strict=True)]
    if len(sides) == 4:
        effect = Pairs(_gaps(*terms[:2]), _gaps(*terms[2:])).difference()
        effect = with_marks(effect, measured[:1:-1], bool(check.log))  # the baselines enter with the other signs
    elif len(sides) == 2:
        effect = Pairs(*terms).ratio() if check.test == "ratio" else Pairs(*terms).difference()
    else:
        effect = terms[0].estimate()
    effect = with_marks(effect, measured[:2], bool(check.log))
    if len(sides) == 1 and effect.count and is_rate(terms[0].values):
        return effect, *wilson(effect.mean, _effective_count(terms[0], effect), Z)
    size = 1.0 if check.test == "ratio" else max(float(np.abs(each.values).max(initial=0)) for each in terms)
    return effect, effect.mean - Z * effect.se - 1e-12 * size, effect.mean + Z * effect.se + 1e-12 * size


def _gaps(first: Terms, second: Terms) -> Terms:
    """The first less the second, on each draw that both have."""
    terms, own, other = Pairs(first, second).on_same_draws()
    return replace(terms, values=own - other)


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
