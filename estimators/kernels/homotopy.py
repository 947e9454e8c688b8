"""The exact path of RSS + λ·Σ weight_j·|w_j| + ridge·‖w‖², followed from knot to knot.

With t = λ/2, active set A and signs s, the coefficients are coef − t·direction, where coef is the fit on A without
the L1 term and direction = G_AA⁻¹·(s·weight). An inactive variable's xᵀr is xr + t·slope.
Nothing is carried along the path but the factorisation, so errors do not pile up.
"""

import numpy as np

from shrinklab.estimators.core.arrays import Array, Indices
from shrinklab.estimators.core.gram import ROUNDOFF, Gram

from .factor import Factor, back_substitute, enter, forward_substitute, leave, lowers_rss, new_factor, write_coef
from .jit import integer, kernel, span, step


@step
def _comes_first(t_event: float, variable: int, t: float, best: float, chosen: int) -> float:
    """The time of an event if it precedes the best so far, else −1.

    Events within rounding of t are tied, and go in column order: that rule cannot cycle (Murty, 1974).
    """
    t_event = t if t_event > t * (1 - 1e-11) else t_event
    return t_event if t_event > best or (t_event == best and variable < chosen) else -1.0


@step
def _next_event(
    gram: Gram, fit: Factor, k: int, t: float, bound: Array, slope: Array, direction: Array, drops: bool, room: bool
) -> tuple[float, int]:
    """The largest value, up to t, at which a variable enters or leaves, and its position; (0, −1) at the path's end."""
    best, at, chosen = 0.0, -1, -1
    order, xr = fit.order, fit.xr
    if drops:
        for i in range(k):
            value = fit.coef[i]
            if value * bound[i] < 0.0 and value**2 * gram.diagonal[order[i]] > ROUNDOFF * gram.yy:
                t_event = value / direction[i] if value * direction[i] > 0.0 else t
                t_event = _comes_first(t_event, order[i], t, best, chosen)
                if t_event > 0.0:
                    best, at, chosen = t_event, i, order[i]
    if room:
        for c in span(k, len(order)):
            closing = bound[c] - np.copysign(1.0, xr[c]) * slope[c]
            if abs(xr[c]) >= best * (1 - 1e-11) * closing and lowers_rss(gram, fit, integer(c)):
                t_event = abs(xr[c]) / closing if closing > 0.0 else t
                t_event = _comes_first(t_event, order[c], t, best, chosen)
                if t_event > 0.0:
                    best, at, chosen = t_event, integer(c), order[c]
    return best, at


@step
def _activate(gram: Gram, fit: Factor, k: int, at: int, bound: Array, slope: Array, direction: Array) -> None:
    signed = np.copysign(bound[at], fit.xr[at])
    gap = signed - slope[at]
    bound[at], slope[at] = bound[k], slope[k]
    bound[k] = signed
    enter(gram, fit, k, at)
    row = fit.R[k]
    speed = gap / row[k]
    for c in span(k + 1, len(row)):
        slope[c] += speed * row[c]
    direction[k] = 0.0
    for i in range(k + 1):
        direction[i] += speed * fit.last[i]


@step
def _deactivate(fit: Factor, k: int, at: int, bound: Array, slope: Array, direction: Array) -> None:
    end, signed = k - 1, bound[at]
    for i in range(at, end):
        bound[i] = bound[i + 1]
    bound[end] = slope[end] = signed
    leave(fit, k, at)
    for i in range(k):
        direction[i] = bound[i]
    forward_substitute(fit.R, k, direction)
    row, speed = fit.R[end], direction[end]
    for c in span(end, len(row)):
        slope[c] -= speed * row[c]
    back_substitute(fit.R, end, direction)
    bound[end] = abs(signed)


@kernel
def homotopy_path(
    gram: Gram, grid: Array, weights: Array, ridge: float, drops: bool, refit: bool
) -> tuple[Array, Array, Array, Indices, float, bool]:
    """Solutions at the falling penalties `grid`. Without `drops` no variable leaves: least angle regression.

    No `weights` means all 1.
    Returns the coefficients; with `refit`, least squares on each support; the knots passed; each knot's event
    (j + 1 where variable j enters, −(j + 1) where it leaves); the condition met; and whether the end was
    reached.
    """
    p = len(gram.xy)
    largest = p if ridge > 0.0 else min(p, gram.rank)
    capacity = min(largest, max(gram.rank, 10**8 // p))
    fit = new_factor(gram, capacity, ridge)
    coef, refits = np.zeros((len(grid), p)), np.zeros((len(grid) if refit else 0, p))
    knots, events = np.empty(50 * capacity + 100), np.empty(50 * capacity + 100, np.int64)
    bound, slope, direction, values = np.zeros(p), np.zeros(p), np.zeros(p), np.zeros(p)
    for j in range(p):
        bound[j] = weights[j] if len(weights) else 1.0

    k, g, count, t = integer(0), 0, 0, np.inf
    for count in range(len(knots)):
        t, at = _next_event(gram, fit, k, t, bound, slope, direction, drops, k < largest)
        while g < len(grid) and grid[g] >= 2 * t:
            for i in range(k):
                value = fit.coef[i] - grid[g] / 2 * direction[i]
                values[i] = 0.0 if drops and value * bound[i] < 0.0 else value
            write_coef(gram, fit.order, values, k, coef[g])
            if refit:
                write_coef(gram, fit.order, fit.coef, k, refits[g])
            g += 1
        if g == len(grid) or at >= k == capacity:
            break
        knots[count] = 2 * t
        if at >= k:
            events[count] = fit.order[at] + 1
            _activate(gram, fit, k, at, bound, slope, direction)
            k += 1
        else:
            events[count] = -fit.order[at] - 1
            _deactivate(fit, k, at, bound, slope, direction)
            k -= 1
    return coef, refits, knots[:count], events[:count], fit.condition[0], g == len(grid)
