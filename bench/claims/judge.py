"""Verdicts, computed from stored replications.

An effect is supported when it clears its threshold by four standard errors, contradicted when it misses it by as
many, and inconclusive otherwise. A rate is judged by its Wilson bounds at the same z.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from shrinklab.bench.analysis.pairs import Pairs
from shrinklab.bench.analysis.statistics import Estimate, is_rate, mean_of, terms, wilson
from shrinklab.bench.planning.plan import Plan
from shrinklab.bench.store.records import Records
from shrinklab.bench.store.store import Store
from shrinklab.reports.model.document import Verdict

from .claim import Check, Claim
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
    records = succeeded(sides, store)
    effect, low, high = effect_of(check, sides, records)
    given = None
    if other is not None and any("no_mle" in each["status"] for each in records):
        given, _, _ = effect_of(check, sides, [each.take(each["status"] == "ok") for each in records])
    centre = 1.0 if check.test == "ratio" else 0.0
    if any(len(kept) < (1 - MOST_FAILURES) * each.setting.reps for each, kept in zip(sides, records, strict=True)):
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


def succeeded(sides: Iterable[Side], store: Store) -> list[Records]:
    return [store.read(side.cell.key, side.setting.reps).succeeded for side in sides]


def effect_of(check: Check, sides: list[Side], records: list[Records]) -> tuple[Estimate, float, float]:
    """The estimate, and its bounds at Z."""
    setting = sides[0].setting
    if is_paired := len(sides) == 2 and sides[1].setting is setting:
        pairs = Pairs.of(setting, records[0], records[1], sides[0].measure, sides[1].measure)
        values = [pairs.first, pairs.second]
    else:
        values = [terms(each, side.measure) for side, each in zip(sides, records, strict=True)]
    if check.log:
        with np.errstate(divide="ignore", invalid="ignore"):
            values = [np.log(each) for each in values]
    means = [mean_of(each, side.setting.test_train_ratio) for side, each in zip(sides, values, strict=True)]
    if is_paired:
        pairs = replace(pairs, first=values[0], second=values[1])
        effect = pairs.ratio() if check.test == "ratio" else pairs.difference()
    elif len(sides) == 2:
        effect = _independent(check, *means)
    elif (effect := means[0]).count and is_rate(values[0]):
        return effect, *wilson(effect.mean, effect.count, Z)
    rounding = 1e-12 * max(float(np.abs(each).max(initial=0)) for each in values) if check.test != "ratio" else 1e-12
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
