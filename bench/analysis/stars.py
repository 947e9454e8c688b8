"""The methods of a setting that may be the best: multiple comparisons with the best, by sign flips.

A method loses its star if some other beats it on the draws that both have. Each of its K − 1 comparisons is one-sided
at level 0.05/(K − 1), or 0.025 if that is less, so the best of any number of methods keeps its star in 95% of studies.
"""

import math
from collections.abc import Container, Sequence
from functools import cache

import numpy as np
lazy from scipy.special import ndtr, stdtr, stdtrit

from .marks import FEWEST_UNITS
from .pairs import Pairs
from .statistics import Terms

_LARGEST_SHARE = 0.1  # of the sum of squares. While no draw has more, the flipped sums are close to normal.
_FLIPPED = 64  # the largest differences, whose signs are drawn. The sum of the others is taken as normal.
_FLIPS = 4000


def may_be_best(methods: Sequence[Terms], better: int, harmless: Container[int] = ()) -> list[bool]:
    """`better` is +1 if high values are good and −1 if low ones are. The `harmless` beat none.

    Where nothing differs, none is starred.
    """
    level = min(0.025, 0.05 / (len(methods) - 1))
    if any(terms.sample is not None for terms in methods):
        return _by_intervals(methods, better, harmless, level)
    losses = np.full((len(methods), max(int(terms.reps.max(initial=0)) for terms in methods) + 1), np.nan)
    for row, terms in zip(losses, methods, strict=True):
        row[terms.reps] = -better * terms.values
    group_size, ratio = max(terms.group_size for terms in methods), methods[0].test_train_ratio
    starts = np.arange(0, losses.shape[1], group_size)
    stars, anything_differs = [], False
    for own in losses:
        with np.errstate(invalid="ignore"):
            excess = own - losses
            shared = np.add.reduceat(~np.isnan(own) & ~np.isnan(losses), starts, axis=1, dtype=bool)
            differs = (np.abs(excess) > 1e-12 * np.abs(losses)) | np.isinf(excess)
        anything_differs |= bool(differs.any())
        excess = np.add.reduceat(np.where(differs, np.clip(excess, -1e100, 1e100), 0), starts, axis=1)
        totals = excess.sum(axis=1)
        rivals = (rival for rival in np.argsort(-totals) if totals[rival] > 0 and rival not in harmless)
        stars.append(not any(_is_beaten(excess[rival, shared[rival]], level, ratio) for rival in rivals))
    return [star and anything_differs for star in stars]


def _by_intervals(methods: Sequence[Terms], better: int, harmless: Container[int], level: float) -> list[bool]:
    """A quantile is no sum over the draws, so there are no signs to flip."""

    def beats(rival: Terms, own: Terms) -> bool:
        gap = Pairs(rival, own).difference()
        return gap.units >= FEWEST_UNITS and better * gap.mean > stdtrit(gap.units - 1, 1 - level) * gap.se

    values = [better * terms.estimate().mean for terms in methods]
    least = 1e-12 * max(map(abs, values))
    rivals = [place for place in np.argsort(values)[::-1] if place not in harmless]
    stars = [
        not any(beats(methods[rival], own) for rival in rivals if values[rival] > value + least)
        for own, value in zip(methods, values, strict=True)
    ]
    return [star and max(values) - min(values) > least for star in stars]


def _is_beaten(excess: np.ndarray, level: float, test_train_ratio: float) -> bool:
    """Whether these independent differences in loss, or those of splits of a table, are above zero on average."""
    if len(excess) < FEWEST_UNITS:
        return False
    if (excess > 0).all():
        return True
    if test_train_ratio:  # splits share rows, so their signs cannot be flipped one by one
        se = excess.std(ddof=1) * math.sqrt(1 / len(excess) + test_train_ratio)
        return bool(stdtr(len(excess) - 1, -excess.mean() / se) <= level)
    return sign_flip_p_value(excess) <= level


def sign_flip_p_value(differences: np.ndarray) -> float:
    """The chance of a sum this large if each difference were as likely to have had the other sign."""
    sizes = np.sort(np.abs(differences[differences != 0]))[::-1]
    total, sizes = differences.sum() / sizes[0], sizes / sizes[0]
    squares = np.square(sizes)
    if squares.sum() > 1 / _LARGEST_SHARE and len(sizes) > _FLIPPED:
        return float(ndtr(-(total - sizes[-1]) / math.sqrt(squares.sum())))
    short = total - np.einsum("ij,i->j", _signs()[: len(sizes)], sizes[:_FLIPPED]) - 1e-12 * abs(total)
    if rest := math.sqrt(squares[_FLIPPED:].sum()):
        return float(ndtr(-short / rest).mean())
    return float(np.mean(short <= 0))


@cache
def _signs() -> np.ndarray:
    """Always the same, so that a report is a function of the store."""
    return np.random.default_rng(0).choice([-1.0, 1.0], size=(_FLIPPED, _FLIPS))
