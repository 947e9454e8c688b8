"""Two methods on the same draws. Stars, `compare` and the tests of claims all take their differences here."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from shrinklab.bench.planning.plan import Setting
from shrinklab.bench.store.records import Records

from .statistics import Estimate, mean_of, reps_with, terms


@dataclass(frozen=True)
class Pairs:
    """The terms of a measure in two cells of one setting, over the replications in which both have it."""

    first: np.ndarray
    second: np.ndarray
    test_train_ratio: float

    @classmethod
    def of(cls, setting: Setting, first: Records, second: Records, measure: str, other: str | None = None) -> Pairs:
        """`other` is the second cell's measure, if it differs."""
        other = other or measure
        reps = np.intersect1d(reps_with(first, measure), reps_with(second, other), assume_unique=True)
        return cls(terms(first, measure, reps), terms(second, other, reps), setting.test_train_ratio)

    def difference(self) -> Estimate:
        """The first less the second."""
        with np.errstate(invalid="ignore"):
            return mean_of(self.first - self.second, self.test_train_ratio)

    def ratio(self) -> Estimate:
        """The first's mean over the second's, with an SE by the delta method."""
        count = len(self.second)
        if count == 0 or self.second.mean() == 0:
            return Estimate(math.nan, math.nan, count)
        ratio = float(self.first.mean() / self.second.mean())
        residual = mean_of(self.first - ratio * self.second, self.test_train_ratio)
        return Estimate(ratio, residual.se / abs(float(self.second.mean())), count)
