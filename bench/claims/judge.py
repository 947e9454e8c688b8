"""Verdicts, computed from stored replications.

An effect is supported when it clears its threshold by four standard errors, contradicted when it misses it by as
many, and inconclusive otherwise. A rate is judged by its Wilson bounds at the same z.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from shrinklab.bench.analysis.statistics import Estimate, is_rate, mean_of, paired, ratio_of, terms, wilson
from shrinklab.bench.planning.plan import Plan
from shrinklab.bench.store.records import Records
from shrinklab.bench.store.store import Store

from .claim import Check, Claim, Verdict
from .selection import Side, comparisons

Z = 4.0
FEWEST_REPS = 10
MOST_FAILURES = 0.01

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
        own = overall(self.rule)
        return "inconclusive" if own == "supported" and self.control_verdict == "supported" else own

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
    records = [store.read(each.cell.key).first(each.setting.reps).succeeded for each in sides]
    effect, low, high = _effect(check, sides, records)
    given = None
    if other is not None and any("no_mle" in own["status"] for own in records):
        given = _effect(check, sides, [own.take(own["status"] == "ok") for own in records])[0]
    centre = 1.0 if check.test == "ratio" else 0.0
    if any(len(own) < (1 - MOST_FAILURES) * each.setting.reps for each, own in zip(sides, records, strict=True)):
        withheld = f"more than {MOST_FAILURES:.0%} of the fits failed or are missing"
    elif effect.count < FEWEST_REPS:
        withheld = f"fewer than {FEWEST_REPS} replications have this measure"
    elif not math.isfinite(effect.mean + effect.se):
        withheld = "the effect or its standard error is not a finite number"
    elif given and (given.mean - centre) * (effect.mean - centre) < 0:
        withheld = "its sign changes where the MLE exists"
    else:
        return Finding(check, side, other, effect, _verdict(check, low, high), given)
    return Finding(check, side, other, effect, "inconclusive", given, withheld)


def _effect(check: Check, sides: list[Side], records: list[Records]) -> tuple[Estimate, float, float]:
    """The estimate, and its bounds at Z."""
    test_train_ratio = sides[0].setting.test_train_ratio
    is_paired = len(sides) == 2 and sides[0].setting is sides[1].setting
    if is_paired:
        values = list(paired(records[0], records[1], sides[0].measure, sides[1].measure))
    else:
        values = [terms(own, side.measure) for side, own in zip(sides, records, strict=True)]
    if check.log:
        with np.errstate(divide="ignore", invalid="ignore"):
            values = [np.log(own) for own in values]
    if len(sides) == 1:
        effect = mean_of(values[0], test_train_ratio)
        if effect.count and is_rate(values[0]):
            return effect, *wilson(effect.mean, effect.count, Z)
    elif is_paired:
        effect = (
            ratio_of(values[0], values[1], test_train_ratio)
            if check.test == "ratio"
            else mean_of(values[0] - values[1], test_train_ratio)
        )
    else:
        effect = _independent(
            check, *(mean_of(own, side.setting.test_train_ratio) for side, own in zip(sides, values, strict=True))
        )
    rounding = 1e-12 * max(float(np.abs(own).max(initial=0)) for own in values) if check.test != "ratio" else 1e-12
    return effect, effect.mean - Z * effect.se - rounding, effect.mean + Z * effect.se + rounding


def _independent(check: Check, first: Estimate, second: Estimate) -> Estimate:
    """Different settings have different draws."""
    count = min(first.count, second.count)
    if check.test != "ratio":
        return Estimate(first.mean - second.mean, math.hypot(first.se, second.se), count)
    ratio = first.mean / second.mean if second.mean else math.nan
    return Estimate(ratio, math.hypot(first.se, ratio * second.se) / abs(second.mean or math.nan), count)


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
