"""Scoring on held-out rows, for data whose truth is unknown."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from shrinklab.simulations.design import ClassFit, Data, Population, RegressionFit, Scores

from .classes import decisions, log_losses


class HeldOut(Population):
    """`draw` must fill in `held_out`."""

    def scorer(self, data: Data, stream: Callable[[], Generator]) -> Callable[..., Scores]:
        """Scores fits on `data.held_out`."""
        assert data.held_out is not None
        X, y = data.held_out

        def regression(fit: RegressionFit) -> Scores:
            size = {} if fit.slopes is None else {"size": np.count_nonzero(fit.slopes)}
            return {"test_mse": np.mean((fit.predict(X) - y) ** 2), **size}

        def classes(fit: ClassFit) -> Scores:
            scores = fit.scores(X)
            error = np.mean(decisions(fit, X, scores) != y)
            loss = {"log_loss": log_losses(scores)[y, np.arange(len(y))].mean()} if fit.calibrated else {}
            return {"test_error": error, "accuracy": 1 - error, **loss}

        return classes if self.classes else regression
