"""Problems of random shape, timed beside scikit-learn, so that no corner is left out by choice."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn import discriminant_analysis as da
from sklearn import linear_model as lm

from shrinklab import estimators

from .peers import timed

_SECONDS = 0.1
_SAME = 1e-6
"""Coefficients that differ by this share of the largest are equally accurate."""
_TOLERANCES = (1e-4, 1e-6, 1e-8, 1e-10)
_MOST_VALUES, _MOST_TUNED = 2_000_000, 200_000
"""Of n·p for one fit, and of n·p·classes for a tuned one, which the peer would otherwise take minutes over."""
_ONE_FIT = ("ols", "ridge", "lasso", "elastic_net", "logistic", "logistic_mle", "lda", "qda")
_TUNED = ("ridge_loo", "lasso_cv", "elastic_net_cv", "lars_cv", "logistic_cv")
_ROWS_FOR_A_PARAMETER = {"logistic_mle": 30, "lda": 2, "qda": 3}


@dataclass(frozen=True)
class Draw:
    work: str
    n: int
    p: int
    classes: int
    """0 for regression."""
    rho: float
    strength: float
    """Of one penalty, from 0 to 1."""
    is_frame: bool
    seed: int

    def data(self) -> tuple[Any, Any]:
        """Standardised AR(ρ) columns, of which up to ten matter."""
        rng = np.random.default_rng(self.seed)
        X = rng.normal(size=(self.n, self.p))
        for j in range(1, self.p):
            X[:, j] = self.rho * X[:, j - 1] + np.sqrt(1 - self.rho**2) * X[:, j]
        X = (X - X.mean(axis=0)) / X.std(axis=0)
        true = X[:, rng.permutation(self.p)[:10]]
        scores = true @ rng.normal(size=(true.shape[1], max(self.classes, 1))) / np.sqrt(true.shape[1])
        if not self.classes:
            return X, 2 * scores[:, 0] + rng.normal(size=self.n)
        y = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
        y[: 2 * self.classes] = np.arange(2 * self.classes) % self.classes  # none is missing
        return X, y


@dataclass(frozen=True)
class Timed:
    draw: Draw
    seconds: float
    by_default: float
    """The peer's seconds at its default tolerance."""
    as_accurate: float
    """And at the loosest at which it gives our coefficients, or else at its tightest."""


def draws(seed: int) -> Iterator[Draw]:
    """n, p and the classes are even in the logarithm. A shape that a method cannot take is drawn again."""
    rng = np.random.default_rng(seed)

    def between(low: float, high: float) -> int:
        return round(np.exp(rng.uniform(np.log(low), np.log(high))))

    while True:
        work = str(rng.choice([*_ONE_FIT, *_TUNED]))
        classifies = work.startswith(("logistic", "lda", "qda"))
        while not _is_feasible(
            work, *(shape := (between(30, 50_000), between(3, 10_000), classifies * between(2, 20)))
        ):
            pass
        yield Draw(work, *shape, float(rng.choice([0, 0.5, 0.9])), rng.random(), rng.random() < 0.5, between(1, 1e9))


def _is_feasible(work: str, n: int, p: int, classes: int) -> bool:
    is_small = n * p * max(classes, 1) <= _MOST_TUNED if work in _TUNED else n * p <= _MOST_VALUES
    return is_small and n >= max(10, _ROWS_FOR_A_PARAMETER.get(work, 0) * p) * classes


def models(draw: Draw, X: Any, y: Any) -> tuple[Any, Any]:
    """Ours and scikit-learn's, set to solve the same problem."""
    n, ridge = draw.n, 10 ** (3 * draw.strength - 1)
    l1 = 2 * np.abs(X.T @ (y - y.mean())).max() * 0.01 ** (1 - 0.85 * draw.strength)
    path = {"cv": 10, "eps": 1e-3 if n > draw.p else 1e-2}  # never a longer path than ours
    return {
        "ols": (estimators.OLS(), lm.LinearRegression()),
        "ridge": (estimators.Ridge(lam=ridge), lm.Ridge(ridge)),
        "lasso": (estimators.Lasso(lam=l1), lm.Lasso(l1 / (2 * n), max_iter=100_000)),
        "elastic_net": (estimators.ElasticNet(lam=l1, l2=l1 / 2), lm.ElasticNet(l1 / n, max_iter=100_000)),
        "logistic": (estimators.Logistic(lam=ridge), lm.LogisticRegression(C=0.5 / ridge, max_iter=5000)),
        "logistic_mle": (estimators.Logistic(lam=0), lm.LogisticRegression(C=np.inf, max_iter=5000)),
        "lda": (estimators.LDA(), da.LinearDiscriminantAnalysis(solver="lsqr")),
        "qda": (estimators.QDA(shrinkage=0.01), da.QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=0.01)),
        "ridge_loo": (estimators.Ridge(criterion="loo"), lm.RidgeCV(np.geomspace(1e-2, 1e5, 100))),
        "lasso_cv": (estimators.Lasso(), lm.LassoCV(**path)),
        "elastic_net_cv": (estimators.ElasticNet(l1_ratio=0.5), lm.ElasticNetCV(**path)),
        "lars_cv": (estimators.Lars(), lm.LarsCV(cv=10)),
        "logistic_cv": (estimators.Logistic(), lm.LogisticRegressionCV(Cs=40, cv=10, scoring="neg_log_loss")),
    }[draw.work]


def time_draw(draw: Draw) -> Timed:
    X, y = draw.data()
    ours, peer = models(draw, X, y)
    if draw.is_frame:
        X, y = pd.DataFrame(X).add_prefix("x"), pd.Series(y)
    with warnings.catch_warnings(action="ignore"):
        seconds, by_default = (timed(partial(model.fit, X, y), _SECONDS)[0] for model in (ours, peer))
        if draw.work not in ("lasso", "elastic_net", "logistic", "logistic_mle"):
            return Timed(draw, seconds, by_default, by_default)
        for tolerance in _TOLERANCES:
            if distance(ours.coef_, peer.set_params(tol=tolerance).fit(X, y).coef_) <= _SAME:
                break
        return Timed(draw, seconds, by_default, timed(partial(peer.fit, X, y), _SECONDS)[0])


def distance(ours: Any, theirs: Any) -> float:
    """The largest difference in a coefficient, over the largest coefficient."""
    return float(np.abs(ours - theirs).max() / (np.abs(ours).max() or 1.0))
