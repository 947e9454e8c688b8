"""Means and their Monte Carlo standard errors. The unit is a replication, or a group of them that share points."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
lazy from scipy.special import stdtrit

from .marks import FEW_REPLICATIONS, FEWEST_UNITS, HEAVY_TAIL


@dataclass(frozen=True)
class Estimate:
    mean: float
    se: float
    count: int
    """The replications behind it."""
    units: int
    """How many of those, or groups of them, are independent."""
    mark: str = ""
    """Why it cannot be trusted."""
    tail: int = 0
    """Where a heavy tail is the only reason: +1 if the truth may be far above the estimate, −1 if far below."""

    def marked(self, reason: str) -> Estimate:
        """With a reason that comes before any of its own."""
        return replace(self, mark=reason, tail=0) if reason else self

    @property
    def margin(self) -> float:
        """Half the width of a 95% interval."""
        return float(stdtrit(self.units - 1, 0.975)) * self.se if self.units > 1 else math.nan

    def trusted_part(self, low: float, high: float) -> tuple[float, float]:
        """An interval for it, with each end that its mark puts in doubt left open."""
        if not self.mark:
            return low, high
        return low if self.tail > 0 else -math.inf, high if self.tail < 0 else math.inf


@dataclass(frozen=True)
class Terms:
    """A value for each of some replications. Their mean estimates a measure, or a difference of two."""

    reps: np.ndarray
    values: np.ndarray
    group_size: int = 1
    """Replications with the same `rep // group_size` share evaluation points."""
    test_train_ratio: float = 0.0
    """Test rows over training rows, where the replications are splits of one table (Nadeau and Bengio, 2003)."""
    is_discrete: bool = False
    """Whether it is a share or a count, which might have varied even if it did not."""
    table_rows: float = 0.0
    """For an error rate on a table. However well the splits agree, it has only these rows to go by."""
    is_influence: bool = False
    """Whether they are a quantile's, which take two values by construction: neither is rare by chance, nor a tail."""
    exact_mean: float | None = None
    """Their mean, if it is known without the rounding of a sum."""
    sample: np.ndarray | None = None
    """For a quantile, the values of which it is one."""

    def estimate(self) -> Estimate:
        values, count = self.values, len(self.values)
        groups = group_numbers(self.reps, self.group_size)
        units = int(groups[-1]) + 1 if count else 0
        with np.errstate(invalid="ignore", over="ignore"):
            mean = math.nan if not count else float(values[0] if is_constant(values) else values.sum() / count)
            mean = mean if self.exact_mean is None else self.exact_mean
            if units < 2:
                return Estimate(mean, math.nan, count, units, FEW_REPLICATIONS)
            deviations = np.bincount(groups, values - mean) if units < count else values - mean
            unusual, unseen = (values[:0], 0.0) if self.is_influence else _unusual(values, self.is_discrete)
            squares = (float(np.square(deviations).sum()) + unseen) * units / (units - 1)
            se = math.sqrt(squares / count * (1 / count + self.test_train_ratio))
            if self.table_rows:
                rate = (mean * self.table_rows + 2) / (self.table_rows + 4)
                se = max(se, math.sqrt(rate * (1 - rate) / self.table_rows))
            tail = _heavy_tail(deviations if unusual is None else unusual, abs(mean))
        if units < FEWEST_UNITS:
            return Estimate(mean, se, count, units, FEW_REPLICATIONS)
        return Estimate(mean, se, count, units, HEAVY_TAIL if tail else "", tail)


def group_numbers(reps: np.ndarray, group_size: int) -> np.ndarray:
    """Each replication's group, numbered from 0 without gaps. `reps` are in rising order."""
    if group_size == 1:
        return np.arange(len(reps))
    return np.cumsum(np.diff(reps // group_size, prepend=reps[:1] // group_size) > 0)


def is_constant(values: np.ndarray) -> bool:
    return bool(values[0] == values[-1] and (values == values[0]).all())


def _unusual(values: np.ndarray, is_discrete: bool) -> tuple[np.ndarray | None, float]:
    """Where most values are one number: the others' distances from it, and what to add to the sum of squares.

    Rare values are as often missed as seen, so up to two more are allowed for. For a rate this is Agresti and Coull's
    width, to first order.
    """
    distances = values - np.partition(values, len(values) // 2)[len(values) // 2]
    usual_share = 1 - np.count_nonzero(distances) / len(values)
    if usual_share <= 0.5:
        return None, 0.0
    unusual = distances[distances != 0]
    square = float(np.square(unusual).mean()) if len(unusual) else float(is_discrete)
    return unusual, 2 * (2 * usual_share - 1) ** 2 * square


def _heavy_tail(distances: np.ndarray, size: float) -> int:
    """The side on which distances from a centre are too skewed for their number, or 0.

    A t interval loses coverage in proportion to skewness²/count. `size` tells rounding from spread.
    """
    largest = float(np.abs(distances).max(initial=0))
    if not largest > 1e-10 * size:
        return 0 if math.isfinite(largest) else 1
    skew = skewness(distances / largest)
    return int(math.copysign(1, skew)) if skew**2 > max(len(distances) / 5, 3) else 0


def skewness(distances: np.ndarray) -> float:
    """About the centre from which the distances are taken."""
    squares = distances * distances
    return float((squares * distances).mean() / squares.mean() ** 1.5) if squares.any() else 0.0


def as_columns(found: Mapping[str, Estimate]) -> dict[str, float]:
    """Each mean under its name, followed by its SE under NAME_se."""
    return {name + end: value for name, one in found.items() for end, value in (("", one.mean), ("_se", one.se))}


def is_rate(values: np.ndarray) -> bool:
    return bool(((values == 0) | (values == 1)).all())


def wilson(rate: float, count: float, z: float) -> tuple[float, float]:
    centre, half = rate + z**2 / (2 * count), z * math.sqrt(rate * (1 - rate) / count + z**2 / (4 * count**2))
    return (centre - half) / (1 + z**2 / count), (centre + half) / (1 + z**2 / count)
