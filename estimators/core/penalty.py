"""The penalties that the working-set solver takes. All are one family, quadratic in pieces."""

import math
from typing import NamedTuple


class Penalty(NamedTuple):
    """P(u) for a coefficient of size u, at λ = 1. Every field but `concavity` is proportional to λ.

    Its slope is t + ridge·u up to `knee`. From there to `flat`, the first term falls evenly to nothing.
    """

    t: float
    ridge: float = 0.0
    knee: float = math.inf
    flat: float = math.inf
    concavity: float = 0.0
    """t/(flat − knee)."""

    @classmethod
    def folded(cls, t: float, knee: float, flat: float) -> Penalty:
        """A penalty that stops growing, as SCAD and MCP do."""
        return cls(t, 0.0, knee, flat, t / (flat - knee))
