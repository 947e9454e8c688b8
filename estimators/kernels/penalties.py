"""What the working-set solver asks of a penalty. u is the size of one coefficient."""

import numpy as np

from shrinklab.estimators.core.penalty import Penalty

from .jit import step


@step
def at_lam(unit: Penalty, lam: float) -> Penalty:
    """The penalty at a positive λ."""
    return Penalty(lam * unit.t, lam * unit.ridge, lam * unit.knee, lam * unit.flat, unit.concavity)


@step
def value(penalty: Penalty, u: float) -> float:
    """P(u)."""
    capped = min(u, penalty.flat)
    return penalty.t * capped + (penalty.ridge * u**2 - penalty.concavity * max(capped - penalty.knee, 0.0) ** 2) / 2


@step
def slope(penalty: Penalty, u: float) -> float:
    """P′(u)."""
    return max(penalty.t - penalty.concavity * max(u - penalty.knee, 0.0), 0.0) + penalty.ridge * u


@step
def piece(penalty: Penalty, u: float, grows: bool) -> tuple[float, float]:
    """As u grows or shrinks: where the present quadratic piece ends, and its second derivative."""
    if u < penalty.knee or (u == penalty.knee and not grows):
        return penalty.knee if grows else 0.0, penalty.ridge
    if u < penalty.flat or (u == penalty.flat and not grows):
        return penalty.flat if grows else penalty.knee, penalty.ridge - penalty.concavity
    return np.inf if grows else penalty.flat, penalty.ridge


@step
def threshold(penalty: Penalty, h: float, z: float, w: float) -> float:
    """The minimum of hv²/2 − zv + P(|v|). If there are two, the one that is downhill from w."""
    h, size = h + penalty.ridge, abs(z)
    u = max(size - penalty.t, 0.0) / h
    is_past_knee = u > penalty.knee
    if is_past_knee or h <= penalty.concavity:
        middle = penalty.knee + (size - penalty.t - h * penalty.knee) / (h - penalty.concavity)
        if size >= h * penalty.flat and (is_past_knee or (w * z > 0.0 and abs(w) > middle)):
            u = size / h
        elif is_past_knee:
            u = middle
    return np.copysign(u, z)
