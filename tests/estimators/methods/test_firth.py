"""Firth's fit, against closed forms and its own definition."""

import numpy as np
import pytest
from estimators.support import classes, close
from scipy.special import log_softmax

from shrinklab import estimators as sl


@pytest.mark.parametrize("table", [[[9, 3], [2, 6]], [[5, 0], [0, 4]], [[7, 0, 2], [1, 5, 3]]], ids=str)
def test_a_saturated_model_adds_a_half_to_each_count(table):
    table = np.array(table)
    x, y = np.repeat(np.argwhere(table >= 0), table.ravel(), axis=0).T
    halves = table + 0.5
    close(sl.Firth().fit(x[:, None], y).predict_proba([[0], [1]]), halves / halves.sum(axis=1, keepdims=True), 1e-8)


def test_with_no_feature_it_adds_a_half_to_each_class():
    close(sl.Firth().fit(np.ones((10, 2)), np.arange(10) < 3).predict_proba([[1, 1]]), [[7.5 / 11, 3.5 / 11]])


def information(A, B):
    """With the first class as the baseline. Also the log-probabilities."""
    logs = log_softmax(np.column_stack([np.zeros(len(A)), A @ B.T]), axis=1)
    rows = zip(np.exp(logs[:, 1:]), A, strict=True)
    return sum(np.kron(np.diag(p) - np.outer(p, p), np.outer(a, a)) for p, a in rows), logs


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("n, p", [(12, 3), (20, 8), (600, 4)])
@pytest.mark.parametrize("separated", [False, True])
def test_the_penalised_likelihood_is_flat_at_the_fit(count, n, p, separated):
    X, y = classes(n, n=n, p=p, count=count)
    y = np.argsort(np.argsort(X[:, 0])) * count // n if separated else y
    model, A = sl.Firth().fit(X, y), np.column_stack([X, np.ones(n)])
    B = np.column_stack([model.coef_, model.intercept_])
    B = B if count == 2 else B[1:] - B[0]

    def objective(B):
        fisher, logs = information(A, B)
        return logs[np.arange(n), y].sum() + np.linalg.slogdet(fisher)[1] / 2

    covariance = np.linalg.inv(information(A, B)[0])
    for step in 1e-4 * np.linalg.cholesky(covariance).T.reshape(-1, *B.shape):
        assert abs(objective(B + step) - objective(B - step)) < 2e-10
        assert objective(B + 100 * step) < objective(B)
    if count == 2:
        close(np.append(model.coef_se_, model.intercept_se_), np.sqrt(covariance.diagonal()), 1e-6)


def test_collinear_and_surplus_columns_change_no_probability():
    X, y = classes()
    wider = np.column_stack([X, X[:, 0] - X[:, 1], np.ones(len(X))])
    close(sl.Firth().fit(wider, y).predict_proba(wider), sl.Firth().fit(X, y).predict_proba(X), 1e-7)
    X, y = classes(n=10, p=30)
    close(sl.Firth().fit(X, y).predict_proba(X)[:, 1], (y + 0.5) / 2, 1e-7)


def test_a_whole_weight_is_that_many_rows():
    (X, y), weights = classes(n=30), np.arange(30) % 4
    repeated, weighted = sl.Firth().fit(X.repeat(weights, 0), y.repeat(weights)), sl.Firth().fit(X, y, weights)
    close(weighted.coef_, repeated.coef_, 1e-7)
    close(weighted.coef_se_, repeated.coef_se_, 1e-6)


def test_wald_intervals_cover():
    rng, beta, hits = np.random.default_rng(0), np.array([1.0, -0.5, 0]), []
    for _ in range(600):
        X = rng.standard_normal((150, 3))
        model = sl.Firth().fit(X, rng.logistic(size=150) < X @ beta - 1)
        hits.append(np.abs(model.coef_ - beta) <= 1.96 * model.coef_se_)
    assert 0.935 < np.mean(hits) < 0.975
