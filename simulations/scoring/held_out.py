"""Scoring on held-out rows, for data whose truth is unknown."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from shrinklab.simulations.design import Array, Data, Population, Scorer, Scores, SharedPoints

from .classes import decisions, log_losses, probability_scores
from .selection import selection


@dataclass(frozen=True)
class HeldOutScorer(Scorer):
    X: Array
    y: np.ndarray
    classes: int
    sigma: float | None = None

    def __call__(self, fit: Any) -> Scores:
        size = {} if fit.slopes is None else selection(fit.slopes, None)
        if not self.classes:
            mse = np.mean((fit.predict(self.X) - self.y) ** 2)
            return {"test_mse": mse, "test_rmse": math.sqrt(mse), **size}
        scores, rows = fit.scores(self.X), len(self.y)
        error = np.mean(decisions(fit, self.X, scores) != self.y)
        loss = {"log_loss": log_losses(scores)[self.y, np.arange(rows)].mean()} if fit.calibrated else {}
        labels = (self.y == np.arange(self.classes)[:, None]).astype(float)
        others = probability_scores(fit, self.X, scores, labels, np.full(rows, 1 / rows), is_sample=True)
        return {"test_error": error, "accuracy": 1 - error, **loss, **others, **size}


class HeldOut(Population):
    """`draw` must fill in `held_out`."""

    def scorer(self, data: Data, stream: Callable[[], Generator], points: SharedPoints) -> Scorer:
        assert data.held_out is not None
        return HeldOutScorer(*data.held_out, self.classes)
