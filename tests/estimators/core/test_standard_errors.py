import pickle

import numpy as np
import pytest
from scipy import stats

from shrinklab.estimators import OLS

rng = np.random.default_rng(0)
X = rng.normal(size=(30, 4)) * [1, 1e3, 1e-3, 2] + [0, 5, 1, -3]
Y = X[:, 0] + rng.normal(size=30)


@pytest.mark.parametrize("weights", [None, rng.uniform(0.2, 3, 30)])
@pytest.mark.parametrize("intercept", [True, False])
def test_they_are_the_textbooks(weights, intercept):
    model = pickle.loads(pickle.dumps(OLS(fit_intercept=intercept, standardize=False).fit(X, Y, weights)))
    roots = np.ones(30) if weights is None else np.sqrt(weights)
    A = roots[:, None] * (np.column_stack([X, np.ones(30)]) if intercept else X)
    inverse, df = np.linalg.pinv(A), 30 - A.shape[1]
    se = np.sqrt(np.sum((roots * Y - A @ inverse @ (roots * Y)) ** 2) / df * (inverse**2).sum(axis=1))
    assert model.coef_se_ == pytest.approx(se[:4], rel=1e-7)
    assert model.intercept_se_ == pytest.approx(se[4] if intercept else 0, rel=1e-7)
    assert pytest.approx(np.array(stats.t.interval(0.95, df, model.coef_, se[:4]))) == model.coef_interval_.T


def test_only_the_slopes_that_are_identified_have_one():
    model, plain = OLS().fit(np.column_stack([X, 2 * X[:, 0], np.full(30, 7.0)]), Y), OLS().fit(X, Y)
    assert np.isnan(model.coef_se_).tolist() == [True, False, False, False, True, True]
    assert model.coef_se_[1:4] == pytest.approx(plain.coef_se_[1:])
    assert np.isnan(OLS().fit(X[:5], Y[:5]).coef_interval_).all()


def test_they_do_not_depend_on_what_happens_to_the_rows_afterwards():
    rows = X.copy()
    model = OLS().fit(rows, Y)
    rows[:] = 0
    assert model.coef_se_ == pytest.approx(OLS().fit(X, Y).coef_se_)
    assert not hasattr(OLS(), "coef_se_")
