"""One pass over the variables, each accepted or refused for good."""

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices
from shrinklab.estimators.core.gram import Gram

from .factor import Factor, clear, enter, is_independent, lowers_rss, new_factor, position, write_coef
from .jit import integer, kernel


@kernel
def streamwise_path(gram: Gram, costs: Array, sequence: Indices, kept: int) -> tuple[Array, float]:
    """For each cost, accept the variables of `sequence` that lower the RSS by more.

    The first `kept` were accepted earlier. Also returns the condition met.
    """
    fit = new_factor(gram, gram.rank, 0.0)
    coef = np.zeros((len(costs), len(gram.xy)))
    k, refused = integer(0), np.inf
    for g in range(len(costs)):
        if refused > costs[g]:  # otherwise this pass would repeat the last
            clear(gram, fit, 0.0)
            k, refused = integer(0), 0.0
            for i in range(len(sequence)):
                if k == gram.rank:
                    break
                at = position(fit, k, sequence[i])
                if is_independent(gram, fit, at):
                    reduction = fit.xr[at] ** 2 / fit.remainder[at] if lowers_rss(gram, fit, at) else 0.0
                    if i < kept or reduction > costs[g]:
                        enter(gram, fit, k, at)
                        k += 1
                    else:
                        refused = max(refused, reduction)
        write_coef(gram, fit.order, fit.coef, k, coef[g])
    return coef, fit.condition[0]


@kernel
def offer(gram: Gram, fit: Factor, k: int, variable: int) -> Array:
    """Add a variable to a fit of k (−1 adds none), and return the fall in RSS that each variable would now bring."""
    if variable >= 0:
        enter(gram, fit, k, position(fit, k, variable))
        k += 1
    reductions = np.zeros(len(fit.order))
    for at in range(k, len(reductions)):
        if lowers_rss(gram, fit, at):
            reductions[fit.order[at]] = fit.xr[at] ** 2 / fit.remainder[at]
    return reductions
