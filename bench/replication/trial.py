"""What an added measure is given: one fit to one data set, with the truth."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from shrinklab.estimators.core.tuning import Choice, Tuning
from shrinklab.simulations.design import Array, Data, Scorer, read_only


@dataclass(frozen=True)
class Trial:
    data: Data
    classes: int
    """0 for regression."""
    scorer: Scorer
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
        return None if self.scorer.beta is None else read_only(self.scorer.beta)

    @property
    def coef(self) -> Array | None:
        """The fitted slopes (for two classes, of the log-odds) in the original units; None if it is not linear."""
        slopes = self.fit.slopes
        return None if slopes is None else read_only(slopes[1] - slopes[0] if self.classes == 2 else slopes)
