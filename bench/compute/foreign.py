"""Any scikit-learn estimator as a fit that a design can score: exactly, if it turns out to be linear."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np
from numpy.random import Generator

from ...simulations.design import Array, Data
from .clock import warmth

_PROBES = 8
_BATCH = 2**22


@dataclass(frozen=True)
class ForeignFit:
    model: Any
    classes: int
    slopes: Array | None = None
    intercept: Any = None

    terms = None
    se = None

    @property
    def calibrated(self) -> bool:
        return hasattr(self.model, "predict_proba")

    def predict(self, X: Array) -> Array:
        if self.slopes is not None:
            return X @ self.slopes + self.intercept
        predictions = np.asarray(self.model.predict(X.copy()), float).reshape(len(X))
        if not np.isfinite(predictions).all():
            raise ValueError("Its predictions are NaN or infinite.")
        return predictions

    def labels(self, X: Array) -> Any:
        """The model's own decisions, which need not be its likeliest classes."""
        return np.asarray(self.model.predict(X.copy())).reshape(len(X)).astype(int)

    def scores(self, X: Array) -> Array:
        if self.slopes is not None:
            return self.slopes @ X.T + self.intercept[:, None]
        if not self.calibrated:
            return np.eye(self.classes)[self.labels(X)].T
        probabilities = np.zeros((self.classes, len(X)))
        probabilities[getattr(self.model, "classes_", slice(None))] = np.transpose(self.model.predict_proba(X.copy()))
        if np.isnan(probabilities).any():
            raise ValueError("Its probabilities are NaN.")
        with np.errstate(divide="ignore"):
            return np.log(probabilities)


def fit_foreign(template: Any, data: Data, classes: int, rng: Generator) -> tuple[ForeignFit, float]:
    """Fit a copy, and time that. `rng` seeds every `random_state` that was left unset, and the global generators."""
    from sklearn.base import clone

    model, seeds = clone(template, safe=False), iter(rng.integers(2**31, size=1000).tolist())
    random.seed(next(seeds))
    np.random.seed(next(seeds))
    if hasattr(model, "get_params"):
        unset = [key for key, value in model.get_params().items() if key.endswith("random_state") and value is None]
        model.set_params(**{key: next(seeds) for key in unset})
    before, start = warmth(), perf_counter()
    model.fit(data.X.copy(), data.y.copy())
    seconds = perf_counter() - start if warmth() == before else np.nan
    fit = ForeignFit(model, classes)
    line = _class_line(fit, data.X, rng) if classes else _line(lambda X: fit.predict(X)[None], model, data.X, rng)
    if line is not None:
        slopes, intercept = line
        fit = (
            ForeignFit(model, classes, slopes, intercept) if classes else ForeignFit(model, 0, slopes[0], intercept[0])
        )
    return fit, seconds


def _class_line(fit: ForeignFit, X: Array, rng: Generator) -> tuple[Array, Array] | None:
    """Linear class scores, if the decision function is linear and gives the model's own decisions and probabilities."""
    if not hasattr(fit.model, "decision_function") or len(getattr(fit.model, "classes_", ())) != fit.classes:
        return None
    line = _line(lambda rows: np.atleast_2d(np.transpose(fit.model.decision_function(rows))), fit.model, X, rng)
    if line is None or len(line[1]) != (1 if fit.classes == 2 else fit.classes):
        return None
    slopes, intercept = (np.concatenate([0 * part, part]) for part in line) if fit.classes == 2 else line
    scores = slopes @ X.T + intercept[:, None]
    odds = np.exp(scores - scores.max(axis=0))
    same_odds = not fit.calibrated or np.allclose(odds / odds.sum(axis=0), np.exp(fit.scores(X)), rtol=0, atol=1e-8)
    return (slopes, intercept) if same_odds and (scores.argmax(axis=0) == fit.labels(X)).all() else None


def _line(function: Callable[[Array], Array], model: Any, X: Array, rng: Generator) -> tuple[Array, Array] | None:
    """The slopes and intercepts of a function of the rows (outputs × rows), or None if it is not affine."""
    centre, spread = X.mean(axis=0), X.std(axis=0) + (np.ptp(X, axis=0) == 0)
    steps = np.vstack([3 * spread * rng.standard_normal((_PROBES, X.shape[1])), X[:_PROBES] - centre])
    try:
        middle, *around = function(centre + np.vstack([0 * centre, steps, -steps / 2])).T
    except Exception:  # a model may refuse rows unlike its training data; it is then scored by its predictions
        return None
    ahead, behind = np.split(np.array(around) - middle, 2)
    noise = 1e-9 * np.abs(ahead).max() + 1e-13 * np.abs(middle).max()
    final = model[-1] if hasattr(model, "steps") else model
    if np.abs(ahead + 2 * behind).max() > noise or not (ahead.any() or hasattr(final, "coef_")):
        return None
    slopes = np.atleast_2d(np.asarray(getattr(model, "coef_", 0.0)))
    if slopes.shape != (len(middle), len(centre)) or np.abs(steps @ slopes.T - ahead).max() > noise:
        batches = np.array_split(np.arange(len(centre)), 1 + len(centre) ** 2 // _BATCH)
        moved = [function(centre + spread * (columns[:, None] == np.arange(len(centre)))) for columns in batches]
        changes = np.hstack(moved) - middle[:, None]
        slopes = np.where(np.abs(changes) > 1e-3 * noise + 1e-14 * np.abs(middle).max(), changes, 0.0) / spread
    if np.abs(steps @ slopes.T - ahead).max() > 100 * noise:
        return None
    return slopes.astype(float), middle - slopes @ centre
