"""The checks can fail: a fault in an estimator contradicts the identities that rest on it."""

import numpy as np
import pytest
from bench.books.shrinkage.support import IDENTITIES, check

from shrinklab import estimators

NOTICED_BY = {
    "OLS": ["large-weights-amplify"],
    "Ridge": [
        "intercept-unpenalised",
        "lambda-endpoints",
        "ridge-closed-form",
        "ridge-always-unique",
        "ridge-svd-shrinkage",
        "ridge-no-zeros",
        "ridge-map",
        "orthonormal-thresholds",
    ],
    "Lasso": [
        "penalty-constraint-equivalence",
        "budget-decreases",
        "shrink-select-table",
        "convexity-table",
        "lasso-solvers-agree",
        "orthonormal-thresholds",
        "lasso-nonunique",
        "lasso-at-most-n",
        "lasso-map",
        "pipeline-standardises",
    ],
    "BestSubset": [
        "scale-invariance",
        "orthonormal-thresholds",
        "l0-fixed-cost",
        "l0-information-criteria",
        "best-subset-global",
        "mdl-equals-bic",
    ],
    "Stepwise": ["search-step-mechanics"],
    "Streamwise": ["search-step-mechanics"],
    "Stagewise": ["search-step-mechanics", "stagewise-is-l2-boosting"],
    "Logistic": [
        "logistic-loss-forms",
        "logistic-convex-irls",
        "log-odds-linear",
        "boundary-hyperplane",
        "logistic-l2-map",
    ],
    "LDA": ["generative-logistic-form", "lda-linear-discriminant", "lda-finite-when-separable"],
    "QDA": ["qda-quadratic"],
}


def perturb(monkeypatch, name):
    """Add noise of SD 0.001 to an estimator's slopes and predictions."""
    estimator, rng = getattr(estimators, name), np.random.default_rng(0)
    output = "predict_proba" if hasattr(estimator, "predict_proba") else "predict"
    fit, predict = estimator.fit, getattr(estimator, output)

    def noisy(values):
        return values + rng.normal(0, 1e-3, values.shape)

    def faulty_fit(self, X, y):
        fit(self, X, y)
        if hasattr(self, "coef_"):
            self.coef_, self.path_.coef[...] = noisy(self.coef_), noisy(self.path_.coef)
        return self

    monkeypatch.setattr(estimator, "fit", faulty_fit)
    monkeypatch.setattr(estimator, output, lambda self, X: noisy(predict(self, X)))


def alter_penalty(monkeypatch, name, change):
    estimator = getattr(estimators, name)
    fit = estimator.fit
    monkeypatch.setattr(estimator, "fit", lambda self, X, y: fit(self.set_params(lam=change(self.lam)), X, y))


def test_every_identity_is_shown_a_fault():
    assert {id for ids in NOTICED_BY.values() for id in ids} | {"separation-diverges"} == set(IDENTITIES)


@pytest.mark.parametrize(("name", "id"), [(name, id) for name, ids in NOTICED_BY.items() for id in ids])
def test_noise_in_an_estimator_is_noticed(monkeypatch, name, id):
    perturb(monkeypatch, name)
    assert check(id, 0).verdict == "contradicted"


def test_a_hidden_floor_on_the_penalty_is_noticed(monkeypatch):
    alter_penalty(monkeypatch, "Logistic", lambda lam: lam and max(lam, 1e-4))
    assert check("separation-diverges", 0).verdict == "contradicted"


@pytest.mark.parametrize(
    ("name", "id", "factor"),
    [("Ridge", "ridge-map", 4), ("Lasso", "lasso-map", 2), ("Logistic", "logistic-l2-map", 0.5)],
)
def test_the_mistake_that_a_control_describes_swaps_the_verdicts(monkeypatch, name, id, factor):
    alter_penalty(monkeypatch, name, lambda lam: factor * lam)
    outcome = check(id, 0)
    assert (outcome.verdict, outcome.control_verdict) == ("contradicted", "supported")
