"""Stability selection against a plain loop over scikit-learn's lasso, and the fit on a given support."""

import numpy as np
import pytest
from estimators.support import classes, close, least_squares, regression, standardised, support, tuning
from sklearn.linear_model import lasso_path

from shrinklab import estimators as sl
from shrinklab.estimators.core.errors import BadData
from shrinklab.estimators.core.method import Method
from shrinklab.estimators.core.tuning import Problem, Tuning
from shrinklab.estimators.methods.given_support import true_support
from shrinklab.estimators.methods.stability import stability


@pytest.mark.parametrize("p, q", [(12, None), (12, 2), (90, None), (90, 90)])
def test_selection_rates_are_those_of_a_plain_loop(p, q):
    X, y = regression(p=p, sigma=2)
    alphas, rng, rates = sl.Lasso().fit(X, y).path_.values / 120, np.random.default_rng(3), 0
    selected = 0
    for _ in range(8):
        rows = rng.permutation(60)[:36]
        coef = lasso_path(standardised(X[rows]), y[rows] - y[rows].mean(), alphas=alphas, tol=1e-11, max_iter=10**6)[1]
        rates += (coef.T != 0) / 8
        selected += (np.abs(coef).cumsum(axis=1) > 0).sum(axis=0) / 8
    expected = rates[selected <= (q or np.sqrt(0.8 * p))].max(axis=0)
    model = sl.StabilitySelection(subsamples=8, share=0.6, q=q, threshold=0.75, random_state=3).fit(X, y)
    close(model.selection_rates_, expected)
    close(model.coef_, least_squares(X, y, np.flatnonzero(expected >= 0.75))[0])


@pytest.mark.parametrize("criterion", ["cv", "bic"])
def test_a_tuned_threshold_takes_features_in_order_of_their_rates(criterion):
    X, y = regression(n=100, p=12)
    model = sl.StabilitySelection(threshold="tuned", subsamples=20, q=6, criterion=criterion).fit(X, y)
    rates, chosen = model.selection_rates_, model.coef_ != 0
    assert {0, 1, 4} <= set(support(model)) and rates[chosen].min() >= rates[~chosen].max()
    close(model.coef_, least_squares(X, y, support(model))[0])


def test_classes_are_selected_by_the_logistic_lasso():
    X, y = classes(n=200, p=10)
    X[:, [2, 5]] += 2 * y[:, None]
    path = tuning(stability, X, y, count=2, subsamples=10, q=2.5).path
    assert np.flatnonzero(path.used[0]).tolist() == [2, 5] and path.fit(0).se is None
    close(path.fit(0).coef[1, [2, 5]], sl.Logistic(lam=0).fit(X[:, [2, 5]], y).coef_[0])


@pytest.mark.parametrize("columns", [[], [0, 3]])
def test_the_true_support_is_the_unpenalised_fit_on_it(columns):
    (X, y), mask = regression(p=4), np.isin(range(4), columns)
    fit = Tuning(Problem(X, y, support=mask), Method.of(true_support)).path.fit(0)
    np.testing.assert_allclose(fit.coef, least_squares(X, y, columns)[0] if columns else 0)
    close(fit.predict(X).mean(), y.mean())
    X, y = classes()
    fit = Tuning(Problem(X, y, 2, support=mask), Method.of(true_support)).path.fit(0)
    assert not fit.coef[:, ~mask].any()
    if columns:
        narrow = sl.Logistic(lam=0).fit(X[:, columns], y)
        close(fit.coef[1, columns], narrow.coef_[0])
        close(fit.se[1, columns], narrow.coef_se_[0])


def test_the_true_support_needs_a_truth():
    with pytest.raises(BadData, match="true coefficients"):
        _ = tuning(true_support, *regression()).path


def test_on_pure_noise_the_default_keeps_its_bound():
    rng = np.random.default_rng(0)
    fits = (
        sl.StabilitySelection(subsamples=30).fit(rng.normal(size=(100, 50)), rng.normal(size=100)) for _ in range(20)
    )
    assert np.mean([len(support(fit)) for fit in fits]) < 4
