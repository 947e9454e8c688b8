"""The subset of least RSS at each size: proven, or not returned."""

import math
from functools import lru_cache
from typing import Annotated

import numpy as np
from pydantic import Field

from shrinklab.estimators import kernels
from shrinklab.estimators.core.arrays import Array, Indices, Mask
from shrinklab.estimators.core.errors import OutOfBudget
from shrinklab.estimators.core.method import MaxSize, Options, method
from shrinklab.estimators.core.paths import LinearPath
from shrinklab.estimators.core.sample import Sample

from .stepwise import sizes_up_to

_ANY_SIZE = 64  # up to this many columns, branch and bound is tried at every size
_MOST_SUBSETS = 10**14  # beyond that many, only if there are no more subsets than this
_SPLIT_NODES = 200  # what one case of a split costs, in nodes
_WORST_INFLATION = 1e8
_ADVICE = "Lower max_size, or use swap_subset (SwapSubset in Python), which is approximate."


@lru_cache
def _enumeration_nodes(p: int, cap: int) -> int:
    """The work of trying every subset, in nodes. Sizes past 80 need not be counted to see that it is hopeless."""
    return sum(math.comb(p, k) for k in range(min(cap, 80))) * (64 + p) // 1024


def _reach(n: int, p: int, options: Options) -> None:
    cap = min(p, n - 1, p if options["max_size"] is None else options["max_size"])
    nodes = _enumeration_nodes(p, cap)
    if nodes > options["budget"] and (p >= n or (p > _ANY_SIZE and 16 * nodes * p // max(cap, 1) > _MOST_SUBSETS)):
        raise OutOfBudget(
            f"An exact search for up to {cap} of {p} columns with {n} rows is beyond best_subset's reach. {_ADVICE}"
        )


@method(axis="size", reach=_reach)
def best_subset(
    sample: Sample,
    grid: Indices | None = None,
    *,
    max_size: MaxSize = None,
    budget: Annotated[int, Field(ge=1, le=10**15, description="nodes searched before the fit fails")] = 50_000_000,
) -> LinearPath:
    """The subset of least RSS at each size, by branch and bound or by enumeration."""
    sample = sample.standardised
    gram, varying = sample.gram, np.flatnonzero(sample.varies)
    sizes = sizes_up_to(sample, max_size) if grid is None else grid
    cap = min(int(sizes[-1]), len(varying), sample.rank)
    _reach(sample.n, len(varying), {"max_size": cap, "budget": budget})

    # Good guesses prune most of the tree. Their RSS is marked up, so that the search decides close calls itself.
    guesses, _ = kernels.swap_path(gram, np.arange(cap + 1))
    best, supports = gram.yy * (1 + 1e-12) - guesses @ gram.xy, guesses != 0
    best = np.minimum.accumulate(best)
    if cap > 0 and gram.yy > 0:
        listing = _enumeration_nodes(sample.p, cap)
        bounding = len(varying) <= sample.rank and (listing > 100 or listing > budget)
        if not (bounding and _bound(sample, varying, best, supports, min(budget, listing))):
            if listing > budget:
                raise OutOfBudget(f"The search was not finished within its budget of {budget:,} nodes. {_ADVICE}")
            kernels.enumerate_subsets(gram, best, supports)
    coef, condition = kernels.fit_supports(gram, supports[np.minimum(sizes, cap)])
    return LinearPath(sample, sizes, coef, condition=condition)


def _bound(sample: Sample, varying: Indices, best: Array, supports: Mask, budget: int) -> bool:
    """Branch and bound, if it ends within the budget.

    It needs a sound inverse. Where a column all but depends on others, the search splits in two: without that
    column, and with it forced in and projected out of the rest.
    """
    gram = sample.gram
    cases = [(kernels.gram_block(gram, varying), gram.xy[varying], gram.yy, varying, np.zeros(sample.p, bool))]
    while cases and budget >= 0:
        G, xy, yy, free, forced = cases.pop()
        keep = _distinct(G, sample.tolerance, sample.total_weight)
        G, xy, free = G[np.ix_(keep, keep)], xy[keep], free[keep]
        root, weak = np.zeros((0, 0)), -1
        if len(free):
            root, _, weak = kernels.whitener(G, 1.0, 0.0, np.ones(len(free)) * 1e-9, 1 / _WORST_INFLATION)
        inverse = root.T @ root
        if weak < 0 and (inflation := inverse.diagonal() * G.diagonal()).max(initial=0) > _WORST_INFLATION:
            weak = int(inflation.argmax())
        if weak < 0:
            z = root @ xy
            rss = yy - float(z @ z)
            budget -= kernels.branch_and_bound(inverse, z @ root, rss, free, forced, best, supports, budget)
            continue
        budget -= _SPLIT_NODES
        rest = np.arange(len(free)) != weak
        inner, link = G[np.ix_(rest, rest)], G[weak, rest] / G[weak, weak]
        cases.append((inner, xy[rest], yy, free[rest], forced))
        if forced.sum() < len(best) - 1:
            projected = inner - np.outer(link, G[weak, rest]), xy[rest] - link * xy[weak]
            with_it = forced | (np.arange(sample.p) == free[weak])
            cases.append((*projected, yy - xy[weak] ** 2 / G[weak, weak], free[rest], with_it))
    return budget >= 0


def _distinct(G: Array, tolerance: float, n: float) -> Mask:
    """The columns that have something left, and are not multiples of an earlier one."""
    squares = G.diagonal()
    left = squares > tolerance * n
    repeats = np.tril(np.square(G) >= (1 - tolerance) * np.outer(squares, squares), -1)
    return left & ~repeats[:, left].any(axis=1)
