"""Which of a table's rows belong together, and random splits that keep them so."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.random import Generator

Copies = Literal["auto", "together", "apart"]

FEW_GROUPS = 20


class Splitter:
    """Holds out a fixed number of groups, each with the same chance. Without `groups`, each row is one.

    `classes` has a code for each row. `n` is the number of training rows: its mean, if groups differ in size.
    """

    def __init__(self, classes: np.ndarray, groups: np.ndarray | None, test_size: float) -> None:
        self._groups = np.arange(len(classes)) if groups is None else groups
        sizes = np.bincount(self._groups)
        self._held = min(max(round(test_size * len(sizes)), 1), len(sizes) - 1)
        self._class = _commonest(classes, self._groups)
        self._octave = np.frexp(sizes)[1]  # exact sizes would fix the order, and leave only a few splits
        self.n = round(len(classes) * (1 - self._held / len(sizes)))
        self.test_train_ratio = self._held / (len(sizes) - self._held)

    def test_rows(self, rng: Generator) -> np.ndarray:
        """A mask of the held-out rows.

        The groups are lined up by class and size, and taken at even steps from a random start. So each class gives
        its share, rounded up or down at random.
        """
        count = len(self._class)
        turn = rng.permutation(self._class.max() + 1)
        line = np.lexsort((rng.permutation(count), self._octave, turn[self._class]))
        held = np.empty(count, dtype=bool)
        held[line] = (np.arange(count) * self._held + rng.integers(count)) % count < self._held
        return held[self._groups]


def _commonest(classes: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each group's most frequent class."""
    width = classes.max() + 1
    pairs, counts = np.unique(groups * width + classes, return_counts=True)
    pairs = pairs[np.lexsort((-counts, pairs // width))]
    return pairs[np.unique(pairs // width, return_index=True)[1]] % width


def patterns(columns: Sequence[np.ndarray]) -> np.ndarray:
    """A code for each row, from 0, that equal rows share."""
    codes = np.zeros(len(columns[0]), dtype=np.int64)
    for column in columns:
        codes = np.unique(codes * len(codes) + np.unique(column, return_inverse=True)[1], return_inverse=True)[1]
        if codes.max() == len(codes) - 1:
            break
    return codes


def find_copies(features: Sequence[np.ndarray], y: np.ndarray, copies: Copies) -> np.ndarray | None:
    """The groups of rows that are copies of each other, in their features or in y too. None if there are none."""
    if copies == "apart":
        return None
    same_x = patterns(features)
    if copies == "together" or same_x.max() == len(y) - 1:
        return joined(same_x)
    same_row = patterns([same_x, y])
    return joined(_beyond_chance(features, same_x), _beyond_chance([*features, y], same_row), _repeats(same_row))


def _beyond_chance(columns: Sequence[np.ndarray], codes: np.ndarray) -> np.ndarray | None:
    """The groups of equal rows that the frequencies of their values do not explain."""
    rows, size = len(codes), np.bincount(codes)[codes]
    expected = np.full(rows, rows - 1.0)  # how many rows would equal each, were the columns independent
    for column in columns:
        _, value, counts = np.unique(column, return_inverse=True, return_counts=True)
        expected *= counts[value] / rows
    unlikely = expected < 1
    if codes.max() + 1 <= rows / 2:  # among few kinds of row, a large set is a category that several columns describe
        unlikely &= size <= max(3, rows / FEW_GROUPS)
    if (size[unlikely] - 1).sum() <= 2 * expected[unlikely].sum():
        return None
    return np.where(unlikely, codes, rows + np.arange(rows))


def _repeats(codes: np.ndarray) -> np.ndarray | None:
    """Groups of k equal rows, if every kind of row occurs a multiple of k times, as in a table appended to itself."""
    counts = np.bincount(codes)
    if len(counts) < FEW_GROUPS:
        return None
    return np.argsort(np.argsort(codes, kind="stable")) // np.gcd.reduce(counts)


def joined(*labellings: np.ndarray | None) -> np.ndarray | None:
    """The finest groups that split none of those given, numbered by their first rows. None if each row is alone."""
    given = [np.unique(labels, return_inverse=True)[1] for labels in labellings if labels is not None]
    if not given:
        return None
    rows = len(given[0])
    first, before = np.arange(rows), np.full(rows, -1)
    while (first != before).any():
        before = first
        for labels in given:
            lowest = np.full(rows, rows)
            np.minimum.at(lowest, labels, first)
            first = first[lowest[labels]]
    groups = np.unique(first, return_inverse=True)[1]
    return groups if groups.max() < rows - 1 else None
