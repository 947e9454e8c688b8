"""Quantiles and the SD of a measure, each as the mean of its influence terms.

So they get their SEs, differences, ratios and stars in the same way as means do.
"""

import math
from dataclasses import replace

import numpy as np

from .statistics import Terms, skewness

_FEWEST_BEYOND = 5


def summary_terms(terms: Terms, level: float | None) -> Terms:
    """Those of the quantile at `level`, or for None of the SD."""
    if len(terms.values) < 2:
        return replace(terms, values=terms.values * (math.nan if level is None else 1))
    terms = replace(terms, is_discrete=False, table_rows=0.0, is_influence=level is not None)
    if level is None:
        return replace(terms, values=_sd_terms(terms.values))
    quantile = float(np.quantile(terms.values, level))
    return replace(
        terms, values=quantile + _quantile_influence(terms, level, quantile), exact_mean=quantile, sample=terms.values
    )


def _sd_terms(values: np.ndarray) -> np.ndarray:
    """The delta method, with no assumption about the tails.

    A sample that lacks large values has both a low SD and a low SE, so the terms are spread by 1 + skewness²/count.
    """
    squares = np.square(values - values.mean()) * (len(values) / (len(values) - 1))
    if not (sd := math.sqrt(squares.mean())):
        return squares
    influence = (squares / sd**2 - 1) / 2
    return sd * (1 + influence * (1 + skewness(influence) ** 2 / len(values)))


def _quantile_influence(terms: Terms, level: float, quantile: float) -> np.ndarray:
    """Whether each value lies above the quantile, times the slope of the quantile function (Woodruff, 1952).

    The slope is taken across the 95% interval of the level. Where its two sides differ, as in a tail or between whole
    numbers, the steeper counts for more, since the interval that we give is symmetric.
    """
    values = terms.values
    ranks = np.argsort(np.lexsort((_shuffled(terms.reps), values)))
    above = np.clip(ranks + 1 - level * len(values), 0, 1)
    reach = replace(terms, values=above).estimate().margin
    reach = reach if reach > 0 else 0.5
    ends = np.clip([level - reach, level + reach], 0, 1)
    low, high = np.quantile(values, ends)
    if len(np.unique(values[(values >= low) & (values <= high)])) < reach * len(values):  # mostly ties
        low, high = np.quantile(values, ends[0], method="lower"), np.quantile(values, ends[1], method="higher")
        width = max(quantile - low, high - quantile) * (1 + 1e-9)
    else:
        width = (high - low + max(quantile - low, high - quantile)) / 3
    return (above - above.mean()) * (width / reach)


def _shuffled(reps: np.ndarray) -> np.ndarray:
    """An order for tied values that is the same for all methods, and does not keep a group's replications together."""
    return reps * (math.sqrt(5) - 1) / 2 % 1


def is_too_skewed(values: np.ndarray) -> bool:
    """Whether an SD needs more replications. The samples whose intervals fail are those that show no large square."""
    return len(values) < 20 + 75 * skewness(values - values.mean()) ** 2


def is_too_extreme(level: float, count: int) -> bool:
    """Whether too few replications lie beyond a quantile for its interval to have both ends."""
    return min(level, 1 - level) * count < _FEWEST_BEYOND - 1e-9
