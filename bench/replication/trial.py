"""What an added measure is given: one fit to one data set, with the truth."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from shrinklab.estimators.core.paths import Path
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
    was_searched: bool = False
    """Whether the fit lies on a path along λ, or was picked from one along sizes or steps."""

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
    def whole_path(self) -> Path:
        """The method's own path, or the longer one that the criterion had made."""
        assert self.tuning and self.choice
        return max(self.tuning.path, self.choice.path, key=len)

    @property
    def importance(self) -> Array | None:
        """A score for each feature, by which the method ranks them; None if the fit is not linear.

        On a path that selects, it is how many of the last models all use the feature. Else it is the size of the
        feature's slope times its SD.
        """
        if (slopes := self.fit.slopes) is None:
            return None
        if self.tuning and self.choice:
            if self.choice.path.importance is not None:
                return self.choice.path.importance
            if self.was_searched and self.tuning.method.function.traits.selects:
                path, point = self.whole_path, self.choice.point
                each = len(path) // len(path.grid)
                return np.logical_and.accumulate(path.used[point % each :: each][::-1]).sum(axis=0)
        sizes = np.abs(slopes) if slopes.ndim == 1 else np.ptp(slopes, axis=0)
        return sizes * (self.tuning.sample.scale * self.tuning.sample.sd if self.tuning else self.X.std(axis=0))

    @property
    def coef(self) -> Array | None:
        """The fitted slopes (for two classes, of the log-odds) in the original units; None if it is not linear."""
        slopes = self.fit.slopes
        return None if slopes is None else read_only(slopes[1] - slopes[0] if self.classes == 2 else slopes)
