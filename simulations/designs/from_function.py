"""A design written as one function, `draw(rng, **keys)`, that returns (X, y) or a Data."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.random import Generator

from shrinklab.simulations.design import Array, Data, Design, Population
from shrinklab.simulations.scoring.classes import ClassTruth
from shrinklab.simulations.scoring.held_out import HeldOut
from shrinklab.simulations.scoring.regression import RegressionTruth

from .seeding import seeded_globals

_POINTS = 4000


class FunctionDesign(Design):
    """One draw shows its shape and what it knows. Booleans or whole numbers 0 to K − 1 in y mean classes."""

    def __init__(self, name: str, function: Callable[..., object], arguments: Mapping[str, object]) -> None:
        self._name, self._function, self._arguments, self.task = name, function, arguments, ""
        first = self.draw(np.random.default_rng(0))
        self.task = "classes" if first.y.dtype.kind in "biu" else "regression"
        self.n, self.p = first.X.shape
        self.knows_truth = first.beta is not None or first.signal is not None
        pool = self.pooled(np.random.default_rng(1), _POINTS)
        labels = np.unique(pool.y)
        self._classes = len(labels) if self.task == "classes" else 0
        if self._classes and (len(labels) > 100 or not np.array_equal(labels, np.arange(len(labels)))):
            raise ValueError("Classes should be numbered 0, 1, … For a numeric response, return y as floats.")
        if self._classes > 2:
            self.notes = (
                f"{name} gives whole numbers, taken as {len(labels)} classes. For regression, return floats.",
            )
        if pool.signal is not None and first.signal is None:
            gaps = pool.y - pool.signal
            if abs(gaps.mean()) > 6 * gaps.std() / len(gaps) ** 0.5 + 1e-9 * np.abs(pool.y).max():
                raise ValueError(
                    f"y is {gaps.mean():+.3g} off what beta implies on average, as with an intercept. Give its true "
                    "mean, or the class probabilities, as Data(…, signal=…)."
                )

    @property
    def identity(self) -> Mapping[str, object]:
        """The function's name and its arguments."""
        return {"design": self._name, **self._arguments}

    def draw(self, rng: Generator) -> Data:
        """Call the function, and check what it returns."""
        with seeded_globals(rng):
            drawn = self._function(rng, **self._arguments)
        if not isinstance(drawn, Data):
            if not (isinstance(drawn, tuple) and len(drawn) == 2):
                raise ValueError("A design function should return (X, y), or a shrinklab.simulations.Data.")
            drawn = Data(*drawn)
        X, y = np.ascontiguousarray(drawn.X, float), np.asarray(drawn.y)
        if X.ndim != 2 or y.shape != (len(X),):
            raise ValueError(f"X should be rows × features and y a number a row, but they are {X.shape} and {y.shape}.")
        if y.dtype.kind not in "biuf":
            raise ValueError("y should hold numbers: floats for regression, or 0, 1, … for classes.")
        if drawn.beta is not None and np.shape(drawn.beta) != X.shape[1:]:
            raise ValueError(f"beta should have one entry for each of the {X.shape[1]} features.")
        if self.task:
            y = y.astype(np.int64 if self.task == "classes" else float)
        return replace(drawn, X=X, y=y)

    def pooled(self, rng: Generator, rows: int) -> Data:
        """At least that many fresh rows, with their signal where it is known."""
        draws = [self.draw(rng) for _ in range(-(-rows // self.n))]
        first, X = draws[0], np.concatenate([data.X for data in draws])
        if first.beta is not None and not np.array_equal(first.beta, np.asarray(self.draw(rng).beta)):
            raise ValueError(
                "beta changes from draw to draw. Bias and variance need one truth: do not draw it from rng."
            )
        signal = None if first.signal is None else np.concatenate([np.asarray(data.signal) for data in draws])
        if signal is None and first.beta is not None:
            signal = X @ first.beta if self.task == "regression" else (1 + np.tanh(X @ first.beta / 2)) / 2
        return replace(first, X=X, y=np.concatenate([data.y for data in draws]), signal=signal)

    def population(self, rng: Generator) -> Population:
        """Scored against the truth if the function gives one, else on fresh rows."""
        pool = self.pooled(rng, _POINTS)
        if not self.knows_truth:
            return _Unknown(self, self._classes)
        return _Regression(self, pool) if self.task == "regression" else _Classes(self, pool, rng)


class _Unknown(HeldOut):
    def __init__(self, design: FunctionDesign, classes: int) -> None:
        self._design, self.classes = design, classes

    def draw(self, rng: Generator) -> Data:
        """A training set, with fresh rows to test on."""
        data, test = self._design.draw(rng), self._design.pooled(rng, _POINTS // 4)
        return replace(data, held_out=(test.X, test.y))


class _Regression(RegressionTruth):
    def __init__(self, design: FunctionDesign, pool: Data) -> None:
        self._design, self._X, self._signal, self.sigma = design, pool.X, np.asarray(pool.signal), pool.sigma
        self.signal_variance = float(self._signal.var())
        self.beta = None if pool.beta is None else np.asarray(pool.beta, float)

    @property
    def points(self) -> tuple[Array, Array]:
        return self._X, self._signal

    def draw(self, rng: Generator) -> Data:
        return self._design.draw(rng)


def _probabilities(pool: Data) -> Array:
    """The signal as classes × rows."""
    signal = np.asarray(pool.signal)
    return np.array([1 - signal, signal]) if signal.ndim == 1 else signal.T


class _Classes(ClassTruth):
    def __init__(self, design: FunctionDesign, pool: Data, rng: Generator) -> None:
        super().__init__(rng)
        self._design, self._bayes_rng = design, rng.spawn(1)[0]
        self.classes = len(_probabilities(pool))
        self.beta = None if pool.beta is None or self.classes > 2 else np.asarray(pool.beta, float)

    def draw(self, rng: Generator) -> Data:
        return self._design.draw(rng)

    def points(self, rng: Generator, count: int) -> tuple[Array, Array]:
        pool = self._design.pooled(rng, count)
        rows = rng.permutation(len(pool.X))[:count]
        return pool.X[rows], _probabilities(pool)[:, rows]

    @cached_property
    def bayes_error(self) -> float:
        """Estimated from 100,000 fresh rows."""
        return float(np.mean([1 - self.points(self._bayes_rng, _POINTS)[1].max(axis=0) for _ in range(25)]))
