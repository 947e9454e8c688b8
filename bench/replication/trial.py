"""What an added measure is given: one fit to one data set, with the truth."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from shrinklab.estimators.core.tuning import Choice, Tuning
from shrinklab.simulations.design import Array, Data, Population


@dataclass(frozen=True)
class Trial:
    data: Data
    population: Population
    fit: Any
    """With `predict(X)` or, for classes, `scores(X)`; a scikit-learn estimator itself is `fit.model`."""
    tuning: Tuning | None
    """For a path method: `tuning.path`, `tuning.path_at(grid)` and `tuning.sample`."""
    choice: Choice | None

    @property
    def X(self) -> Array:
        return self.data.X

    @property
    def y(self) -> np.ndarray:
        return self.data.y

    @property
    def beta(self) -> Array | None:
        """The true slopes, where there are such."""
        return self.population.beta

    @property
    def coef(self) -> Array | None:
        """The fitted slopes (for two classes, of the log-odds) in the original units; None if it is not linear."""
        slopes = self.fit.slopes
        return slopes[1] - slopes[0] if slopes is not None and self.population.classes == 2 else slopes
