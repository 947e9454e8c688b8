"""Least squares on every subset of the columns."""

from functools import cache

import numpy as np

from shrinklab.estimators.core.arrays import Array, Mask

from .regression_data import centre


@cache
def all_subsets(p: int) -> Mask:
    """Subset i holds column j if bit j of i is set."""
    return (np.arange(2**p)[:, None] >> np.arange(p)) % 2 == 1


def subset_number(support: Mask) -> int:
    """A support's place in `all_subsets`."""
    return int(np.sum(2 ** np.flatnonzero(support)))


def refit(X: Array, y: Array, supports: Mask) -> Array:
    """The least-squares slopes on one support, or on each row of many."""
    X = centre(X)
    gram = np.where(supports[..., None] & supports[..., None, :], X.T @ X, np.eye(X.shape[1]))
    return np.linalg.solve(gram, (supports * (centre(y) @ X))[..., None])[..., 0].astype(float)


def all_rss(X: Array, y: Array) -> Array:
    """The RSS of each of `all_subsets`.

    Column by column, each cross-product matrix of what remains splits in two: the column left out, or regressed out.
    """
    data = centre(np.column_stack([X, y]))
    S = (data.T @ data)[..., None]
    while len(S) > 1:
        S = np.concatenate([S[1:, 1:], S[1:, 1:] - S[1:, :1] * S[:1, 1:] / S[:1, :1]], axis=-1)
    return S[0, 0]


def best_of_each_size(X: Array, y: Array) -> Array:
    """The slopes of least RSS with 0, 1, …, p columns."""
    subsets, p = all_subsets(X.shape[1]), X.shape[1]
    of_size = np.where(subsets.sum(axis=1) == np.arange(p + 1)[:, None], all_rss(X, y), np.inf)
    return refit(X, y, subsets[of_size.argmin(axis=1)])


def l0_solution(X: Array, y: Array, lam: float) -> Array:
    """The slopes of least RSS + λ·size."""
    subsets = all_subsets(X.shape[1])
    return refit(X, y, subsets[np.argmin(all_rss(X, y) + lam * subsets.sum(axis=1))])


def unreachable_sizes(least_rss: Array) -> int:
    """How many sizes k minimise RSS_k + λk for no λ: those above the lower convex hull of k ↦ RSS_k."""
    k = np.arange(len(least_rss))
    larger = k > k[:, None]
    break_even = (least_rss[:, None] - least_rss) / np.where(k == k[:, None], 1, k - k[:, None])
    lowest = break_even.max(axis=1, where=larger, initial=0)
    highest = break_even.min(axis=1, where=larger.T, initial=np.inf)
    return int(np.sum(lowest > highest))
