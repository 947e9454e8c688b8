"""One solver for loss + penalty along falling λ, whatever the loss (datafits.py) and the penalty (penalties.py).

Only the working set's variables may be non-zero. On them the loss is replaced by a quadratic, which is minimised with
the penalty (subproblem.py): the proximal Newton method. A variable joins the set when its gradient exceeds the
penalty's slope at zero, and a solution is accepted only once no variable outside does.
"""

from typing import Any, NamedTuple

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices
from shrinklab.estimators.core.gram import Gram
from shrinklab.estimators.core.penalty import Penalty

from . import penalties
from .datafits import correlate, evaluate, fill_hessian, new_log_loss, new_squares
from .indexed_rows import add_rows
from .jit import integer, kernel, long_step, routine, span, step
from .newton import CONVERGED, STALLED
from .subproblem import SIZE, Subproblem, forget_factor, minimise, new_subproblem

FULL = -1
"""An outcome: the working set has outgrown its room."""

_LOSS, _ROUNDING, _WASTED, _EMPTY_LOSS = 0, 1, 2, 3


class WorkingSet(NamedTuple):
    """The solver's state."""

    sub: Subproblem
    variables: Indices
    """The variable in each slot."""
    slot: Indices
    """Each variable's, or −1."""
    slots: Indices
    """0, 1, 2, …"""
    xr: Array
    """Minus the gradient, by variable."""
    last_w: Array
    """By variable, at the penalty before; as is `last_xr`."""
    last_xr: Array
    saved_w: Array
    """By slot, before the latest step; as is `saved_xr`."""
    saved_xr: Array
    numbers: Array
    """The loss; the gradient's rounding error; evaluations that a newer Hessian might have saved; the first loss."""


@step
def _evaluate(datafit: Any, state: WorkingSet) -> None:
    sub = state.sub
    loss, rounding = evaluate(datafit, state.variables[: sub.counts[SIZE]], sub.w, sub.xr)
    state.numbers[_LOSS], state.numbers[_ROUNDING] = loss, rounding


@long_step
def _extend_hessian(datafit: Any, state: WorkingSet, first: int) -> None:
    H, m = state.sub.H, state.sub.counts[SIZE]
    fill_hessian(datafit, state.variables[:m], first, H)
    for b in range(m):
        for a in span(max(first, b + 1), m):
            H[b, a] = H[a, b]


@step
def _count_above(state: WorkingSet, scores: Array, bar: float) -> int:
    """Of the variables outside the working set."""
    count = 0
    for j in range(len(scores)):
        count += (abs(scores[j]) > bar) & (state.slot[j] < 0)
    return count


@long_step
def _admit(datafit: Any, state: WorkingSet, scores: Array, t: float) -> bool:
    """Give a slot to each variable with |score| > t, or to the worst if they are many. False if there is no room."""
    sub, bar = state.sub, t
    first = sub.counts[SIZE]
    for _ in range(10):
        if _count_above(state, scores, bar) <= 10 + first // 2:
            break
        worst = 0.0
        for j in range(len(scores)):
            worst = max(worst, abs(scores[j]) * (state.slot[j] < 0))
        bar = min((bar + worst) / 2, worst * (1 - 1e-15))
    m = first
    for j in range(len(scores)):
        if abs(scores[j]) > bar and state.slot[j] < 0 and m - first < 10 + first:
            if m == len(sub.w):
                return False
            state.variables[m], state.slot[j], sub.w[m], sub.xr[m] = j, m, 0.0, state.xr[j]
            m += 1
    sub.counts[SIZE] = m
    _extend_hessian(datafit, state, first)
    return True


@long_step
def _renew_hessian(datafit: Any, state: WorkingSet, t: float) -> None:
    """Take it at the point last evaluated, without the variables that are far from entering."""
    sub, kept = state.sub, 0
    forget_factor(sub)
    for a in range(sub.counts[SIZE]):
        j = state.variables[a]
        state.slot[j] = -1
        if a < sub.free or sub.w[a] != 0.0 or abs(sub.xr[a]) > 0.9 * t:
            state.variables[kept], state.slot[j], sub.w[kept], sub.xr[kept] = j, kept, sub.w[a], sub.xr[a]
            kept += 1
    sub.counts[SIZE], state.numbers[_WASTED] = kept, 0.0
    _extend_hessian(datafit, state, integer(0))


@step
def _objective(state: WorkingSet, penalty: Penalty) -> float:
    total = state.numbers[_LOSS]
    for a in range(state.sub.free, state.sub.counts[SIZE]):
        total += penalties.value(penalty, abs(state.sub.w[a]))
    return total


@step
def _predict(datafit: Any, state: WorkingSet, t: float, ahead: float) -> bool:
    """Carry the path on in a straight line, `ahead` times its last step. False if the working set is full.

    That shows which variables are about to enter, and what the quadratic will get wrong about the gradient.
    """
    sub, guess = state.sub, state.last_xr
    for j in range(len(guess)):
        guess[j] = state.xr[j] + ahead * (state.xr[j] - guess[j])
    if _count_above(state, guess, t) and not _admit(datafit, state, guess, t):
        return False
    m = sub.counts[SIZE]
    if not datafit.is_quadratic:
        for a in range(m):
            j = state.variables[a]
            sub.xr[a], sub.move[a] = guess[j], ahead * (sub.w[a] - state.last_w[j])
        add_rows(sub.H, state.slots, sub.move, m, integer(0), sub.xr[:m])
    for j in range(len(guess)):
        state.last_xr[j], state.last_w[j] = state.xr[j], 0.0
    for a in range(m):
        state.last_w[state.variables[a]] = sub.w[a]
    return True


@step
def _solve(datafit: Any, state: WorkingSet, penalty: Penalty, tolerance: float) -> int:
    """Move to the minimum at one penalty, until a step is shorter than `tolerance`, relatively. Returns the outcome."""
    sub, numbers, last_change = state.sub, state.numbers, np.inf
    for iteration in range(1000):
        m, change = sub.counts[SIZE], 0.0
        for a in range(m):
            state.saved_w[a], state.saved_xr[a] = sub.w[a], sub.xr[a]
        # The first step starts from a guess, so it need not go downhill. It must only not go far wrong.
        limit = np.inf if datafit.is_quadratic else _objective(state, penalty) * (1.0 if iteration else 1.5)
        if not minimise(sub, penalty, numbers[_ROUNDING], datafit.is_quadratic and penalty.ridge == 0.0):
            return STALLED
        for a in range(m):
            change += (sub.w[a] - state.saved_w[a]) * (state.saved_xr[a] - sub.xr[a])

        if iteration > 0 and change <= numbers[_ROUNDING] ** 2 * m + tolerance**2 * numbers[_LOSS]:
            correlate(datafit, state.slot, state.xr)
            if not _count_above(state, state.xr, penalty.t):
                for a in range(m):
                    state.xr[state.variables[a]] = sub.xr[a]
                return CONVERGED
            if not _admit(datafit, state, state.xr, penalty.t):
                return FULL
            for a in range(m):  # back to where the newcomers' gradients were taken
                sub.w[a], sub.xr[a] = state.saved_w[a], state.saved_xr[a]
            last_change = np.inf
            continue

        _evaluate(datafit, state)
        if not datafit.is_quadratic:
            halvings = 0
            while not _objective(state, penalty) <= limit + 1e-13 * numbers[_EMPTY_LOSS] and halvings < 60:
                for a in range(m):
                    sub.w[a] = (sub.w[a] + state.saved_w[a]) / 2
                _evaluate(datafit, state)
                halvings += 1
            numbers[_WASTED] += iteration > 0
            is_slow = halvings > 0 or change > 0.1 * last_change
            if numbers[_WASTED] > 2 + m / 10 or (is_slow and numbers[_WASTED] > m / 50):
                _renew_hessian(datafit, state, penalty.t)
            last_change = change if iteration > 0 else np.inf
    return STALLED


@step
def _tolerance_on_the_way(state: WorkingSet, t: float) -> float:
    """At a penalty that only gives the next its start, the gradient need only be right to a small share of t.

    With a larger error, the next quadratic could fall for ever along a direction that changes no probability.
    """
    curvature = 0.0
    for a in range(state.sub.counts[SIZE]):
        curvature = max(curvature, state.sub.H[a, a])
    return min(1e-2, 0.03 * t / np.sqrt(curvature * state.numbers[_LOSS] + 1e-300))


@long_step
def _follow(
    datafit: Any, state: WorkingSet, unit: Penalty, grid: Array, tolerance: float, coef: Array
) -> tuple[int, int]:
    """λ falls in small steps, between the grid's if need be: a concave penalty's minimum depends on the route."""
    sub, negligible = state.sub, state.numbers[_ROUNDING] ** 2
    lam, last_fall, ratio = 0.0, np.inf, 0.9 if unit.concavity > 0.0 else 0.5
    for j in range(len(state.xr)):
        lam = max(lam, abs(state.xr[j]) / unit.t * (1 - 1e-14))
    for g in range(len(grid)):
        while lam > grid[g]:
            fall = np.log(lam / max(grid[g], ratio * lam))
            lam = max(grid[g], ratio * lam)
            penalty = penalties.at_lam(unit, lam)
            if not _predict(datafit, state, penalty.t, fall / last_fall if fall < 2 * last_fall else 0.0):
                return g, FULL
            is_on_the_way = lam > grid[g] and not datafit.is_quadratic
            enough = max(tolerance, _tolerance_on_the_way(state, penalty.t)) if is_on_the_way else tolerance
            outcome, last_fall = _solve(datafit, state, penalty, enough), fall
            if outcome != CONVERGED:
                return g, outcome
        for a in range(sub.counts[SIZE]):
            if a < sub.free or sub.w[a] ** 2 * sub.H[a, a] > negligible:
                coef[g, state.variables[a]] = sub.w[a]
    return len(grid), CONVERGED


@routine
def _path(
    datafit: Any, unit: Penalty, grid: Array, start: Array, free: Indices, capacity: int, tolerance: float
) -> tuple[Array, int, int]:
    """Solutions at the falling, positive penalties `grid`; how many were found; and how the last search ended.

    `start` is the best fit with only the `free` variables.
    """
    size, sub = len(start), new_subproblem(capacity, len(free))
    variables, slot, slots = np.empty(capacity, np.int64), np.empty(size, np.int64), np.arange(capacity)
    full, saved, coef = np.zeros((3, size)), np.zeros((2, capacity)), np.zeros((len(grid), size))
    state = WorkingSet(sub, variables, slot, slots, full[0], full[1], full[2], saved[0], saved[1], np.zeros(4))
    for j in range(size):
        slot[j] = -1
    for a in range(len(free)):
        variables[a], slot[free[a]], sub.w[a] = free[a], a, start[free[a]]
    sub.counts[SIZE] = len(free)
    _evaluate(datafit, state)
    _extend_hessian(datafit, state, integer(0))
    correlate(datafit, slot, state.xr)
    state.numbers[_EMPTY_LOSS] = state.numbers[_LOSS]
    found, outcome = _follow(datafit, state, unit, grid, tolerance, coef)
    return coef, found, outcome


@kernel
def least_squares_path(gram: Gram, unit: Penalty, grid: Array, capacity: int) -> tuple[Array, int, int]:
    """The path of RSS/2 + penalty, exact but for rounding."""
    free = np.empty(0, np.int64)
    return _path(new_squares(gram, capacity), unit, grid, np.zeros(len(gram.xy)), free, capacity, 0.0)


@kernel
def logistic_path(
    Z: Array,
    y: Indices,
    weights: Array,
    basis: Array,
    start: Array,
    free: Indices,
    tolerance: float,
    unit: Penalty,
    grid: Array,
    capacity: int,
) -> tuple[Array, int, int]:
    """The path of −loglik + penalty."""
    return _path(new_log_loss(Z, y, weights, basis), unit, grid, start, free, capacity, tolerance)


@kernel
def logistic_hessian(Z: Array, y: Indices, weights: Array, basis: Array, variables: Indices, w: Array) -> Array:
    """The lower triangle of the Hessian of −loglik, among the variables that have the coefficients `w`."""
    datafit, H = new_log_loss(Z, y, weights, basis), np.zeros((len(w), len(w)))
    evaluate(datafit, variables, w, np.empty(len(w)))
    fill_hessian(datafit, variables, integer(0), H)
    return H
