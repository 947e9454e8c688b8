"""Counting what a search does from outside it: by giving it responses whose right answer is known."""

from collections.abc import Callable, Iterator

import numpy as np

from shrinklab.estimators.core.arrays import Array

from .brute_force import all_subsets
from .regression_data import centre

Search = Callable[[Array, Array], Array]
"""From X and y to a row of slopes for each step, starting with the empty model."""


def subsets_found(search: Search, X: Array) -> int:
    """Of the 2^p subsets, those that it has at their own size when each is the whole truth, with signs in turn."""
    signs, found = (-1.0) ** np.arange(X.shape[1]), 1  # every path starts with the empty one
    for subset in (subset for subset in all_subsets(X.shape[1]) if subset.any()):
        path = search(X, X @ (signs * subset))
        found += subset.sum() < len(path) and np.array_equal(np.abs(path[subset.sum()]) > 1e-6, subset)
    return int(found)


def candidates_seen(search: Search, X: Array) -> list[int]:
    """For each step k from 0, the columns that it takes next when each is made the best after the first k."""
    p, counts = X.shape[1], []
    for k in range(p):
        taken = 0
        for column in range(k, p):
            order = [*range(k), column]
            y = np.linalg.qr(centre(X[:, order]))[0] @ 0.25 ** np.arange(k + 1)  # each direction dwarfs the later ones
            taken += set(np.flatnonzero(search(X, y)[k + 1])) == set(order)
        counts.append(taken)
    return counts


class CountedColumns:
    """A stream of X's columns that counts how many are read."""

    def __init__(self, X: Array) -> None:
        self.X, self.reads = X, 0

    def __iter__(self) -> Iterator[Array]:
        for column in self.X.T:
            self.reads += 1
            yield column
