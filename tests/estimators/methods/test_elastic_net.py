"""The elastic net whose L2 weight moves with λ."""

import numpy as np
import pytest
from estimators.support import HARD, close, hard_design, regression, standardised, tuning
from sklearn import linear_model

from shrinklab import estimators as sl
from shrinklab.estimators import criteria
from shrinklab.estimators.methods import lasso


def assert_optimal(X, y, ratio, grid=None):
    path, Z = tuning(lasso.elastic_net, X, y, grid, l1_ratio=ratio).path, standardised(X)
    lams = path.values[:, None]
    pull = 2 * (y - y.mean() - path.coef @ Z.T) @ Z - lams * (1 - ratio) / (ratio * y.std()) * path.coef
    gaps = np.where(path.coef != 0, np.abs(pull - lams * np.sign(path.coef)), np.abs(pull) - lams)
    assert gaps.max() <= 1e-8 * np.abs(2 * y @ Z).max()


@pytest.mark.parametrize("kind", HARD)
@pytest.mark.parametrize("ratio", [1e-3, 0.2, 0.5, 0.999, 1 - 1e-9])
@pytest.mark.parametrize("p", [10, 80])
def test_it_is_optimal(kind, ratio, p):
    for seed in range(5):
        X, y = hard_design(kind, seed, p)
        assert_optimal(X, y, ratio)
        assert_optimal(X, y, ratio, np.array([1e-3, 0.0]))


def test_it_is_optimal_from_a_cold_start_on_very_wide_data():
    assert_optimal(*regression(n=40, p=3000), 0.3, np.array([1.0]))


def test_the_ratio_is_that_of_scikit_learn_when_y_has_unit_variance():
    X, y = regression()
    X, y = standardised(X), y / y.std()
    theirs = linear_model.ElasticNet(alpha=0.1, l1_ratio=0.3, tol=1e-14, max_iter=10**5).fit(X, y)
    ours = sl.ElasticNet(lam=2 * 60 * 0.1 * 0.3, l1_ratio=0.3).fit(X, y)
    close(ours.coef_, theirs.coef_)
    close(sl.ElasticNet(lam=ours.lam_, l2=60 * 0.1 * 0.7).fit(X, y).l1_ratio_, 0.3)


@pytest.mark.parametrize("sigma", [1e-3, 0.1, 1])
def test_it_does_about_as_well_as_the_lasso_at_any_noise(sigma):
    def error(model):
        fits = (model.fit(*regression(seed, 100, 20, 0, sigma)).coef_ for seed in range(20))
        return np.mean([np.sum((coef - np.pad([3, 1.5, 0, 0, 2], (0, 15))) ** 2) for coef in fits])

    assert error(sl.ElasticNet()) < 1.2 * error(sl.Lasso())


def test_the_tuned_ratio_is_reported():
    X, y = regression(p=40, rho=0.99, sigma=5)
    for point, ratio in enumerate(lasso.L1_RATIOS, 150):
        model = sl.ElasticNet(criterion=lambda tuning, point=point: point).fit(X, y)
        assert model.l1_ratio_ == ratio
        close(model.coef_, sl.ElasticNet(lam=model.lam_, l1_ratio=ratio).fit(X, y).coef_)


def test_the_degrees_of_freedom_follow_the_ridge():
    X, y = regression()
    path, Z = tuning(lasso.elastic_net, X, y, np.array([90.0, 5.0]), l1_ratio=0.5).path, standardised(X)
    for lam, coef, df in zip(path.grid, path.coef, path.df, strict=True):
        G = Z[:, coef != 0].T @ Z[:, coef != 0]
        close(df, 1 + np.trace(np.linalg.solve(G + lam / (2 * y.std()) * np.eye(len(G)), G)))


@pytest.mark.parametrize("options", [{}, {"l1_ratio": 0.5}, {"l2": 1.0}])
def test_a_budget_is_spent(options):
    X, y = regression()
    choice = tuning(lasso.elastic_net, X, y, **options).choose(criteria.budget)
    close(np.abs(choice.path.coef[choice.point]).sum(), np.abs(sl.OLS().fit(standardised(X), y).coef_).sum() / 2)


def test_a_ratio_and_a_weight_are_refused_together():
    with pytest.raises(sl.FitError, match="either l1_ratio or l2"):
        sl.ElasticNet(l1_ratio=0.5, l2=1).fit(*regression())
