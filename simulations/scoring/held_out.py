"""Scoring on held-out rows, for data whose truth is unknown."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from shrinklab.simulations.design import Array, Data, Population, Scorer, Scores, SharedPoints

from .classes import decisions, log_losses


@dataclass(frozen=True)
class HeldOutScorer(Scorer):
    X: Array
    y: np.ndarray
    classes: int
    sigma: float | None = None

    def __call__(self, fit: Any) -> Scores:
        if not self.classes:
            size = {} if fit.slopes is None else {"size": np.count_nonzero(fit.slopes)}
            return {"test_mse": np.mean((fit.predict(self.X) - self.y) ** 2), **size}
        scores = fit.scores(self.X)
        error = np.mean(decisions(fit, self.X, scores) != self.y)
        loss = {"log_loss": log_losses(scores)[self.y, np.arange(len(self.y))].mean()} if fit.calibrated else {}
        return {"test_error": error, "accuracy": 1 - error, **loss}


class HeldOut(Population):
    """`draw` must fill in `held_out`."""

    def scorer(self, data: Data, stream: Callable[[], Generator], points: SharedPoints) -> Scorer:
        assert data.held_out is not None
        return HeldOutScorer(*data.held_out, self.classes)
