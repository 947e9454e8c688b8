"""Two cells on the same random numbers. `compare` and the tests of claims take their differences here."""

import math
from dataclasses import dataclass, replace

import numpy as np

from .cell_results import CellResults
from .marks import HEAVY_TAIL
from .statistics import Estimate, Terms


@dataclass(frozen=True)
class Pairs:
    """The terms of a measure in two cells."""

    first: Terms
    second: Terms

    @classmethod
    def of(cls, first: CellResults, second: CellResults, measure: str, other: str | None = None) -> Pairs:
        """Methods of one setting are compared only on the draws where both have the measure.

        `other` is the second cell's measure, if it differs.
        """
        other, shared = other or measure, None
        if first.setting is second.setting:
            shared = np.intersect1d(first.source(measure)[0], second.source(other)[0], assume_unique=True)
        return cls(first.terms(measure, shared), second.terms(other, shared))

    def difference(self) -> Estimate:
        """The first less the second."""
        return self._less(1.0)

    def ratio(self) -> Estimate:
        """The first's mean over the second's, with an SE by the delta method."""
        if not len(self.first.values) or not len(self.second.values) or not (base := float(self.second.values.mean())):
            return replace(self._less(1.0), mean=math.nan, se=math.nan)
        ratio = float(self.first.values.mean()) / base
        residual = self._less(ratio)
        return replace(residual, mean=ratio, se=residual.se / abs(base), tail=residual.tail * (1 if base > 0 else -1))

    def on_same_draws(self) -> tuple[Terms, np.ndarray, np.ndarray]:
        """The replications that both have, as terms with no values yet; and the two cells' values in them."""
        reps, here, there = np.intersect1d(self.first.reps, self.second.reps, assume_unique=True, return_indices=True)
        group_size = max(self.first.group_size, self.second.group_size)
        ratio = max(self.first.test_train_ratio, self.second.test_train_ratio)
        return Terms(reps, np.zeros(len(reps)), group_size, ratio), self.first.values[here], self.second.values[there]

    def _less(self, factor: float) -> Estimate:
        first, second = self.first, self.second
        reps = np.union1d(first.reps, second.reps) if len(first.reps) and len(second.reps) else first.reps[:0]
        with np.errstate(invalid="ignore"):
            values = _over(first, reps) - factor * _over(second, reps)
        group_size = max(first.group_size, second.group_size)
        ratio = max(first.test_train_ratio, second.test_train_ratio)
        estimate = Terms(
            reps,
            values,
            group_size,
            ratio,
            first.is_discrete or second.is_discrete,
            is_influence=first.is_influence and second.is_influence,
        ).estimate()
        estimate = replace(estimate, se=math.sqrt(estimate.se**2 + self._unseen_variance(factor)))
        tails = {estimate.tail, first.estimate().tail, (1 if factor < 0 else -1) * second.estimate().tail} - {0}
        if tails and estimate.mark in ("", HEAVY_TAIL):
            estimate = replace(estimate, mark=HEAVY_TAIL, tail=sum(tails))
        if len(first.reps) == len(second.reps) == len(reps):
            return estimate
        smaller = min(first, second, key=lambda terms: len(terms.reps)).estimate()
        return replace(estimate, count=smaller.count, units=smaller.units).marked("" if smaller.tail else smaller.mark)

    def _unseen_variance(self, factor: float) -> float:
        """Two quantiles' terms differ only on the draws that fall on opposite sides of them, which may be none.

        So two more such draws are allowed for; or the variance of a nearby draw's difference, if that is less.
        """
        first, second = self.first, self.second
        if first.sample is None or second.sample is None:
            return 0.0
        _, here, there = np.intersect1d(first.reps, second.reps, assume_unique=True, return_indices=True)
        spacing = np.ptp(first.values) / len(first.values)
        nearby = np.argsort(np.abs(first.sample[here] - first.exact_mean))[: max(len(here) // 8, 10)]
        one_draw = np.var((first.sample[here] - factor * second.sample[there])[nearby]) if len(here) else math.inf
        return float(min(2 * spacing**2, one_draw))


def _over(terms: Terms, reps: np.ndarray) -> np.ndarray:
    """Terms for more replications than it has, with the same mean and each one's influence on it."""
    if len(reps) in (0, len(terms.reps)):
        return terms.values[: len(reps)]
    mean = terms.values.mean()
    values = np.full(len(reps), mean)
    values[reps.searchsorted(terms.reps)] += (terms.values - mean) * (len(reps) / len(terms.reps))
    return values
