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

_LOSS, _ROUNDING, _WASTED = 0, 1, 2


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
    """The loss, the gradient's rounding error, and the evaluations that a newer Hessian might have saved."""


@long_step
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


@long_step
def _admit(datafit: Any, state: WorkingSet, scores: Array, t: float) -> int:
    """Give a slot to each variable with |score| > t, or to the worst if they are many. Returns how many, or FULL."""
    sub, bar = state.sub, t
    first = sub.counts[SIZE]
    for _ in range(10):
        count, worst = 0, 0.0
        for j in range(len(scores)):
            count += (abs(scores[j]) > bar) & (state.slot[j] < 0)
        if count <= 10 + first // 2:
            break
        for j in range(len(scores)):
            worst = max(worst, abs(scores[j]) * (state.slot[j] < 0))
        bar = min((bar + worst) / 2, worst * (1 - 1e-15))
    if count == 0:
        return 0
    m = first
    for j in range(len(scores)):
        if abs(scores[j]) > bar and state.slot[j] < 0 and m - first < 10 + first:
            if m == len(sub.w):
                return FULL
            state.variables[m], state.slot[j], sub.w[m], sub.xr[m] = j, m, 0.0, state.xr[j]
            m += 1
    sub.counts[SIZE] = m
    _extend_hessian(datafit, state, first)
    return m - first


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


@long_step
def _predict(datafit: Any, state: WorkingSet, t: float, ahead: float) -> bool:
    """Carry the path on in a straight line, `ahead` times its last step. False if the working set is full.

    That shows which variables are about to enter, and what the quadratic will get wrong about the gradient.
    """
    sub, guess = state.sub, state.last_xr
    for j in range(len(guess)):
        guess[j] = state.xr[j] + ahead * (state.xr[j] - guess[j])
    if _admit(datafit, state, guess, t) == FULL:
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


@long_step
def _solve(datafit: Any, state: WorkingSet, penalty: Penalty, tolerance: float) -> int:
    """Move to the minimum at one penalty, until a step is shorter than `tolerance`, relatively. Returns the outcome."""
    sub, numbers, last_change = state.sub, state.numbers, np.inf
    for iteration in range(1000):
        m, change = sub.counts[SIZE], 0.0
        for a in range(m):
            state.saved_w[a], state.saved_xr[a] = sub.w[a], sub.xr[a]
        start = np.inf if datafit.is_quadratic or iteration == 0 else _objective(state, penalty)
        if not minimise(sub, penalty, numbers[_ROUNDING]):
            return STALLED
        for a in range(m):
            change += (sub.w[a] - state.saved_w[a]) * (state.saved_xr[a] - sub.xr[a])

        if iteration > 0 and change <= numbers[_ROUNDING] ** 2 * m + tolerance**2 * numbers[_LOSS]:
            correlate(datafit, state.slot, state.xr)
            admitted = _admit(datafit, state, state.xr, penalty.t)
            if admitted == FULL:
                return FULL
            if admitted == 0:
                for a in range(m):
                    state.xr[state.variables[a]] = sub.xr[a]
                return CONVERGED
            for a in range(m):  # back to where the newcomers' gradients were taken
                sub.w[a], sub.xr[a] = state.saved_w[a], state.saved_xr[a]
            last_change = np.inf
            continue

        _evaluate(datafit, state)
        if not datafit.is_quadratic:
            halvings = 0
            while not _objective(state, penalty) <= start * (1 + 1e-12) and halvings < 40:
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


@routine
def _path(
    datafit: Any, unit: Penalty, grid: Array, start: Array, free: Indices, capacity: int, tolerance: float
) -> tuple[Array, int, int]:
    """Solutions at the falling, positive penalties `grid`; how many were found; and how the last search ended.

    `start` is the best fit with only the `free` variables. From there λ falls in small steps, between those of the grid
    if need be, since with a concave penalty the solution depends on the route.
    """
    size, sub = len(start), new_subproblem(capacity, len(free))
    full, saved, slot = np.zeros((3, size)), np.empty((2, capacity)), np.full(size, -1)
    state = WorkingSet(
        sub,
        np.empty(capacity, np.int64),
        slot,
        np.arange(capacity),
        full[0],
        full[1],
        full[2],
        saved[0],
        saved[1],
        np.zeros(3),
    )
    for a in range(len(free)):
        state.variables[a], slot[free[a]], sub.w[a] = free[a], a, start[free[a]]
    sub.counts[SIZE] = len(free)
    _evaluate(datafit, state)
    _extend_hessian(datafit, state, integer(0))
    correlate(datafit, slot, state.xr)
    lam, last_fall, ratio = 0.0, np.inf, 0.9 if unit.concavity > 0.0 else 0.5
    for j in range(size):
        lam = max(lam, abs(state.xr[j]) / unit.t * (1 - 1e-14))

    coef, negligible = np.zeros((len(grid), size)), state.numbers[_ROUNDING] ** 2
    for g in range(len(grid)):
        while lam > grid[g]:
            fall = np.log(lam / max(grid[g], ratio * lam))
            lam = max(grid[g], ratio * lam)
            penalty = penalties.at_lam(unit, lam)
            if not _predict(datafit, state, penalty.t, fall / last_fall if fall < 2 * last_fall else 0.0):
                return coef, g, FULL
            outcome, last_fall = _solve(datafit, state, penalty, tolerance), fall
            if outcome != CONVERGED:
                return coef, g, outcome
        for a in range(sub.counts[SIZE]):
            if a < sub.free or sub.w[a] ** 2 * sub.H[a, a] > negligible:
                coef[g, state.variables[a]] = sub.w[a]
    return coef, len(grid), CONVERGED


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
