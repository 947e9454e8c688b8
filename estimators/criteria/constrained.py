"""The constrained form of a penalised fit: the penalty at which the coefficients just use up a budget."""

from typing import Annotated, Literal

import numpy as np
import scipy
from pydantic import Field

from shrinklab.estimators.core.arrays import Array
from shrinklab.estimators.core.errors import BadData
from shrinklab.estimators.core.paths import LinearPath
from shrinklab.estimators.core.tuning import Choice, Tuning
from shrinklab.estimators.methods.least_squares import full_model, ridge

from .applicability import needs

_TOLERANCE = 1e-12


@needs(tasks=("regression",), axes=("lam",))
def budget(
    tuning: Tuning,
    *,
    fraction: Annotated[float, Field(ge=1e-9, le=1, description="the budget over the least-squares norm")] = 0.5,
    norm: Annotated[Literal[1, 2] | None, Field(description="1 or 2; by default 2 for ridge and otherwise 1")] = None,
) -> Choice:
    """The fit with ‖w‖ = fraction·‖w_OLS‖, on the columns as they are penalised; or at λ = 0, if that spends less."""
    path = tuning.path
    assert isinstance(path, LinearPath)
    if len(path) != len(path.grid):
        raise BadData("A budget sets only the penalty, but this method tunes a second parameter. Give that a value.")
    order = norm or (2 if tuning.method.function is ridge else 1)

    def norms(fits: LinearPath) -> Array:
        return np.linalg.norm(fits.coef, order, axis=1)

    def at(lam: float) -> LinearPath:
        return tuning.path_at(np.array([lam]))  # type: ignore[return-value]

    def overspend(lam: float) -> float:
        return norms(at(lam))[0] - allowance

    allowance = fraction * norms(path.sample.shared(full_model).path)[0]
    over = norms(path) > allowance
    first = int(over.argmax()) if over.any() else len(path)
    low, high = path.grid[first] if over.any() else 0.0, path.grid[max(first - 1, 0)]
    if overspend(low) <= 0:
        return Choice(at(low), 0)
    while overspend(high) > 0:  # ridge's grid ends short of the empty model
        low, high = high, 10 * high
    lam = scipy.optimize.brentq(overspend, low, high, xtol=_TOLERANCE * high)
    return Choice(at(lam + 4 * _TOLERANCE * high), 0)  # where the norm jumps, this side keeps within the budget
