"""The criterion that tunes nothing: the penalty or the size is given."""

from typing import Annotated

import numpy as np
from pydantic import Field

from shrinklab.estimators.core.errors import BadData
from shrinklab.estimators.core.paths import LinearPath
from shrinklab.estimators.core.tuning import Choice, Tuning

from .applicability import AXES_WITH_DF, needs
from .held_out import Folds, cv


@needs(axes=AXES_WITH_DF)
def fixed(
    tuning: Tuning,
    *,
    lam: Annotated[float, Field(ge=0, description="the penalty; for a search, the cost of a variable")] = 1.0,
    power: Annotated[float, Field(ge=-2, le=2, description="multiply lam by n to this power")] = 0.0,
    size: Annotated[int | None, Field(ge=0, description="take this many variables instead")] = None,
    folds: Annotated[Folds, Field(description="folds for a second parameter, if the method has one")] = 10,
) -> Choice:
    """The model at penalty `lam`, or of at most `size` variables. For a search, `lam` minimises RSS + λ·size."""
    lam = lam * tuning.sample.n**power
    if size is not None and tuning.axis == "size":
        return Choice(tuning.path_at(np.array([size])), 0)
    if size is None and tuning.axis == "lam":
        narrowed = Tuning(tuning.problem, tuning.method, np.array([lam], float))
        return cv(narrowed, folds=folds) if len(narrowed.path) > 1 else Choice(narrowed.path, 0)
    path = tuning.path
    if not isinstance(path, LinearPath):
        raise BadData("A classifier cannot be given a size. Set lam.")
    if size is None:
        return Choice.least(path, path.deviance + lam * path.sizes)._replace(lam=lam)
    return Choice(path, int(np.flatnonzero(path.sizes <= size)[-1]))
