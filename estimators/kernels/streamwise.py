"""One pass over the variables, each accepted or refused for good."""

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices
from shrinklab.estimators.core.gram import Gram

from .factor import Factor, clear, enter, helps, is_independent, new_factor, position, write_coef
from .jit import integer, kernel


@kernel
def streamwise_path(gram: Gram, costs: Array, sequence: Indices, kept: int, limit: int) -> tuple[Array, float]:
    """For each cost, accept the variables of `sequence` that lower the RSS by more, up to `limit` of them.

    The first `kept` were accepted earlier. Also returns the condition met.
    """
    fit = new_factor(gram, limit, 0.0)
    coef = np.zeros((len(costs), len(gram.xy)))
    k, refused = integer(0), np.inf
    for g in range(len(costs)):
        if refused > costs[g]:  # otherwise this pass would repeat the last
            clear(gram, fit, 0.0)
            k, refused = integer(0), 0.0
            for turn in range(len(sequence)):
                if k == limit:
                    break
                at = position(fit, k, sequence[turn])
                if is_independent(gram, fit, at):
                    gain = fit.overlap[at] ** 2 / fit.remainder[at] if helps(gram, fit, at) else 0.0
                    if turn < kept or gain > costs[g]:
                        enter(gram, fit, k, at)
                        k += 1
                    else:
                        refused = max(refused, gain)
        write_coef(gram, fit.order, fit.coef, k, coef[g])
    return coef, fit.condition[0]


@kernel
def start_stream(gram: Gram, limit: int) -> Factor:
    return new_factor(gram, limit, 0.0)


@kernel
def offer(gram: Gram, fit: Factor, k: int, variable: int) -> Array:
    """Add a variable to a fit of k (−1 adds none), and return the fall in RSS that each variable would now bring."""
    if variable >= 0:
        enter(gram, fit, k, position(fit, k, variable))
        k += 1
    gains = np.zeros(len(fit.order))
    for at in range(k, len(gains)):
        if helps(gram, fit, at):
            gains[fit.order[at]] = fit.overlap[at] ** 2 / fit.remainder[at]
    return gains
