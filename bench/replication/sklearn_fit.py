"""A scikit-learn estimator, or a function of X and y, as a fit that a design can score: exactly, if it is linear."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np
from numpy.random import Generator
lazy from sklearn.base import clone

from shrinklab.bench.r.method import RMethod
from shrinklab.estimators.core.fit_function import FitFunction, Line
from shrinklab.simulations.design import Array, Data
from shrinklab.simulations.scoring.classes import normalised

from .clock import compiler, load_count

_PROBES = 8
_BATCH = 2**22


@dataclass(frozen=True)
class SklearnFit:
    model: Any
    classes: int
    slopes: Array | None = None
    intercept: Any = None

    terms = None
    se = None

    @property
    def calibrated(self) -> bool:
        return isinstance(self.model, Line) or hasattr(self.model, "predict_proba")

    def predict(self, X: Array) -> Array:
        if self.slopes is not None:
            return X @ self.slopes + self.intercept
        predictions = np.asarray(self.model.predict(X.copy()), float).reshape(len(X))
        if not np.isfinite(predictions).all():
            raise ValueError("Its predictions are NaN or infinite.")
        return predictions

    def labels(self, X: Array) -> np.ndarray:
        """The model's own decisions, which need not be its likeliest classes."""
        labels = np.asarray(self.model.predict(X.copy())).reshape(len(X))
        if not np.isin(labels, np.arange(self.classes)).all():
            raise ValueError("Its predictions are not all among the classes that it was given. Is it a classifier?")
        return labels.astype(int)

    def margins(self, X: Array) -> Array:
        """What ranks the rows of two classes where there are no probabilities: the decision function, or labels."""
        if not hasattr(self.model, "decision_function") or len(getattr(self.model, "classes_", ())) != 2:
            return self.labels(X).astype(float)
        margins = np.asarray(self.model.decision_function(X.copy()), float).reshape(len(X), -1)
        if np.isnan(margins).any():
            raise ValueError("Its decision function is NaN.")
        return margins[:, 0] if margins.shape[1] == 1 else margins[:, 1] - margins[:, 0]

    def scores(self, X: Array) -> Array:
        if self.slopes is not None:
            return self.slopes @ X.T + self.intercept[:, None]
        if not self.calibrated:
            return np.eye(self.classes)[self.labels(X)].T
        given, probabilities = np.transpose(self.model.predict_proba(X.copy())), np.zeros((self.classes, len(X)))
        seen = np.asarray(getattr(self.model, "classes_", np.arange(self.classes)), int)
        if given.shape != (len(seen), len(X)):
            raise ValueError(f"predict_proba should give a column for each class, but its shape is {given.T.shape}.")
        probabilities[seen] = given
        if np.isnan(probabilities).any():
            raise ValueError("Its probabilities are NaN.")
        with np.errstate(divide="ignore"):
            return np.log(probabilities)


def fit_sklearn(template: object, data: Data, classes: int, rng: Generator) -> tuple[SklearnFit, float]:
    """Fit a copy, and time that. `rng` seeds every `random_state` that was left unset."""
    complete = not any(np.isnan(X).any() for X in (data.X, *(data.held_out or ())[:1]))
    fit, seconds = _fit(template, data.X, data.y, classes, rng, complete)
    if fit.slopes is not None and not fit.slopes.any() and not isinstance(fit.model, Line):
        # Is it the empty model of a linear method, or a tree that did not split? A plain signal will tell.
        first = data.X[:, np.ptp(data.X, axis=0).astype(bool).argmax()]
        signal = np.argsort(np.argsort(first)) * classes // len(first) if classes else first
        with contextlib.suppress(Exception):
            if _fit(template, data.X, signal, classes, rng)[0].slopes is None:
                fit = SklearnFit(fit.model, classes)
    return fit, seconds


def _fit(
    template: object, X: Array, y: np.ndarray, classes: int, rng: Generator, complete: bool = True
) -> tuple[SklearnFit, float]:
    if isinstance(template, RMethod) and not template.is_started:
        with compiler().busy():
            template.start()
    if isinstance(template, FitFunction):
        before, start = load_count(), perf_counter()
        model: Any = template.fitted(X, y, classes, rng)
    else:
        model = _seeded_copy(template, rng)
        before, start = load_count(), perf_counter()
        model.fit(X.copy(), y.copy())
    seconds = perf_counter() - start if load_count() == before else np.nan
    if isinstance(model, Line):
        return _of_line(model, classes), seconds
    fit = SklearnFit(model, classes)
    if not complete:  # a line cannot predict from a missing value
        return fit, seconds
    if classes and (line := _class_line(fit, X, rng)):
        return SklearnFit(model, classes, *line), seconds
    if not classes and (line := _line(lambda rows: fit.predict(rows)[None], model, X, rng)):
        [slopes], [intercept] = line
        return SklearnFit(model, 0, slopes, intercept), seconds
    return fit, seconds


def _seeded_copy(template: object, rng: Generator) -> Any:
    model = clone(template, safe=False)
    if hasattr(model, "get_params"):
        unset = [key for key, value in model.get_params().items() if key.endswith("random_state") and value is None]
        model.set_params(**{key: int(rng.integers(2**31)) for key in unset})
    return model


def _of_line(line: Line, classes: int) -> SklearnFit:
    if not classes:
        return SklearnFit(line, 0, line.coef_[0], line.intercept_[0])
    if classes > 2:
        return SklearnFit(line, classes, line.coef_, line.intercept_)
    return SklearnFit(line, 2, np.concatenate([0 * line.coef_, line.coef_]), np.append(0.0, line.intercept_))


def _class_line(fit: SklearnFit, X: Array, rng: Generator) -> tuple[Array, Array] | None:
    """Linear class scores, if the decision function is linear and gives the model's own decisions and probabilities."""
    if not hasattr(fit.model, "decision_function") or len(getattr(fit.model, "classes_", ())) != fit.classes:
        return None
    line = _line(lambda rows: np.atleast_2d(np.transpose(fit.model.decision_function(rows))), fit.model, X, rng)
    if line is None or len(line[1]) != (1 if fit.classes == 2 else fit.classes):
        return None
    slopes, intercept = (np.concatenate([0 * part, part]) for part in line) if fit.classes == 2 else line
    scores = slopes @ X.T + intercept[:, None]
    same_odds = not fit.calibrated or np.allclose(normalised(scores), np.exp(fit.scores(X)), rtol=0, atol=1e-8)
    return (slopes, intercept) if same_odds and (scores.argmax(axis=0) == fit.labels(X)).all() else None


def _line(function: Callable[[Array], Array], model: object, X: Array, rng: Generator) -> tuple[Array, Array] | None:
    """The slopes and intercepts of a function of the rows (outputs × rows), or None if it is not affine."""
    centre, spread = X.mean(axis=0), X.std(axis=0) + (np.ptp(X, axis=0) == 0)
    steps = np.vstack([3 * spread * rng.standard_normal((_PROBES, X.shape[1])), X[:_PROBES] - centre])
    try:
        middle, *around = function(centre + np.vstack([0 * centre, steps, -steps / 2])).T
    except Exception:  # a model may refuse rows unlike its training data; it is then scored by its predictions
        return None
    ahead, behind = np.split(np.array(around) - middle, 2)
    noise = 1e-9 * np.abs(ahead).max() + 1e-13 * np.abs(middle).max()
    if np.abs(ahead + 2 * behind).max() > noise:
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
