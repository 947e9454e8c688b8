"""exp up to 0, in a form that the compiler can vectorise. The C library's is called one value at a time."""

import math

import numpy as np

from .jit import step, strict_step

_LN2_HIGH, _LN2_LOW = 6.93147180369123816490e-01, 1.90821492927058770002e-10
_LEAST = -708.0  # below it, 2^k would not be a normal number
_SERIES = tuple(1 / math.factorial(power) for power in range(13, -1, -1))


@step
def _power_of_two(k: float) -> float:
    """By writing its exponent's bits."""
    return np.int64((np.int64(np.int32(k)) + 1023) << 52).view(np.float64)


@strict_step
def _reduced(x: float, k: float) -> float:
    """Compiled strictly: regrouping would round the low part of ln 2 away."""
    return (x - k * _LN2_HIGH) - k * _LN2_LOW


@step
def exp_nonpositive(x: float) -> float:
    """2^k·exp(r) with |r| ≤ ln(2)/2, to about one rounding. It is 0 below 1e-307."""
    bounded = x if x > _LEAST else _LEAST
    k = np.floor(bounded * (1 / math.log(2)) + 0.5)
    r, series = _reduced(bounded, k), 0.0
    for coefficient in _SERIES:
        series = series * r + coefficient
    return series * _power_of_two(k) if x > _LEAST else 0.0 if x == x else x
