"""Dealing rows into folds."""

import numpy as np

from .arrays import Indices
from .errors import BadData

Random = np.random.Generator | np.random.RandomState


def group_codes(groups: np.ndarray, n: int) -> Indices | None:
    """Each row's group, numbered from 0; or None if no two rows share one."""
    if np.shape(groups) != (n,):
        raise BadData(f"There are {n} rows but groups has shape {np.shape(groups)}. Give one label for each row.")
    try:
        labels, codes = np.unique(groups, return_inverse=True)
    except TypeError:
        raise BadData("groups holds missing labels, or a mixture of types. Give all numbers or all text.") from None
    if len(labels) < 2:
        raise BadData("All the rows are in one group, so none can be held out. Give at least two groups.")
    return codes if len(labels) < n else None


def deal_rows(rng: Random, n: int, count: int, labels: Indices | None) -> list[Indices]:
    """Each fold's rows: shuffle them, sort them by class, and deal them out like cards."""
    rows = rng.permutation(n)
    if labels is not None:
        rows = rows[np.argsort(labels[rows], kind="stable")]
    table = np.full((-(-n // count), count), n)  # a column for each fold, where n fills the gaps and sorts last
    table.flat[:n] = rows
    hands = np.sort(table.T.copy())
    return [hands[first, : (n - first - 1) // count + 1] for first in range(count)]


def deal_groups(rng: Random, groups: Indices, count: int, labels: Indices | None) -> list[Indices]:
    """Each fold's rows: shuffled groups go, largest first, to the fold that has least of their classes."""
    labels = np.zeros_like(groups) if labels is None else labels
    members = np.zeros((groups.max() + 1, labels.max() + 1))
    np.add.at(members, (groups, labels), 1)
    if count == len(members):
        return [np.flatnonzero(groups == group) for group in range(count)]
    order = rng.permutation(len(members))
    order = order[np.argsort(-members[order].sum(axis=1), kind="stable")]
    shares = members / np.maximum(members.sum(axis=0), 1)
    held, sizes, fold_of = np.zeros((count, members.shape[1])), np.zeros(count), np.empty(len(members), np.int64)
    for group in order:
        fold_of[group] = fold = np.lexsort((sizes, held @ shares[group]))[0]
        held[fold] += members[group]
        sizes[fold] += members[group].sum()
    folds = fold_of[groups]
    return [np.flatnonzero(folds == fold) for fold in range(count)]
