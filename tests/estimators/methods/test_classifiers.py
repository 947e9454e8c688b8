"""Logistic regression and discriminant analysis, against their formulas and a linear programme."""

import warnings

import numpy as np
import pytest
import scipy
from estimators.support import HARD, classes, close, hard_design, standardised, tuning
from sklearn.linear_model import LinearRegression, LogisticRegression

from shrinklab import estimators as sl
from shrinklab.estimators.classifiers import SeparationWarning
from shrinklab.estimators.methods import discriminant, logistic


def assert_stationary(X, y, fit, lam, standardize=True, tolerance=1e-8):
    """The score equations hold, each on its column's own scale."""
    residuals = np.eye(len(fit.coef))[y].T - scipy.special.softmax(fit.scores(X), axis=0)
    spread = np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    gradient = residuals @ standardised(X) - 2 * lam * fit.coef * (spread if standardize else 1 / spread)
    assert np.abs(gradient[len(fit.coef) == 2 :]).max() <= tolerance
    assert np.abs(residuals.sum(axis=1)).max() <= tolerance


@pytest.mark.parametrize("kind", HARD)
@pytest.mark.parametrize("count", [2, 3])
def test_the_score_equations_hold_along_the_path(kind, count):
    for seed in range(6):
        X, y = hard_design(kind, seed, p=10 if seed % 3 else 25)
        y, standardize = np.argsort(np.argsort(y)) * count // len(y), seed % 2 == 0
        tuned = tuning(logistic.logistic, X, y, count=count, standardize=standardize, n_lams=12)
        for path in (tuned.path, tuned.path_at(np.array([1e-6]))):
            for point, lam in enumerate(path.grid):
                assert_stationary(X, y, path.fit(point), lam, standardize)


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("p", [6, 120])
def test_the_score_equations_hold_in_mixed_units(count, p):
    X, y = classes(p=p, count=count)
    X = X * np.resize([1e4, 1e-4, 1], p)
    path = tuning(logistic.logistic, X, y, count=count, standardize=False).path
    for point, lam in enumerate(path.grid):
        assert_stationary(X, y, path.fit(point), lam, False, 1e-6)


def test_many_rows_and_a_rare_class():
    X, y = classes(n=6000, p=3)
    X[:, 2], y = np.arange(6000) % 1000 == 1, np.where(np.arange(6000) % 300 == 1, y, 0)
    y[1], y[1001] = 0, 1
    assert_stationary(X, y, tuning(logistic.logistic_mle, X, y, count=2).path.fit(0), 0)


@pytest.mark.parametrize("count", [2, 4])
@pytest.mark.parametrize("lam", [0, 3])
@pytest.mark.parametrize("fit_intercept", [True, False])
def test_the_conversion_of_the_penalty_to_scikit_learn(count, lam, fit_intercept):
    X, y = classes(n=200, count=count)
    ours = sl.Logistic(lam=lam, standardize=False, fit_intercept=fit_intercept).fit(X, y)
    theirs = LogisticRegression(alpha=2 * lam, solver="newton-cg", tol=1e-12)
    theirs.set_params(fit_intercept=fit_intercept).fit(X, y)
    close(np.c_[ours.intercept_, ours.coef_], np.c_[theirs.intercept_, theirs.coef_], 1e-7)


@pytest.mark.parametrize("count", [2, 3])
def test_wald_errors_come_from_the_inverse_information(count):
    X, y = classes(n=200, count=count)
    fit, rows = sl.Logistic(lam=0).fit(X * 3 + 2, y), np.c_[X * 3 + 2, np.ones(200)]
    chances = fit.predict_proba(rows[:, :-1])
    weights = [(np.diag(chance) - np.outer(chance, chance))[count == 2 :, count == 2 :] for chance in chances]
    information = sum(np.kron(weight, np.outer(row, row)) for weight, row in zip(weights, rows, strict=True))
    wanted = np.sqrt(np.linalg.pinv(information, 1e-10).diagonal())
    close(np.c_[fit.coef_se_, fit.intercept_se_].ravel(), wanted, 1e-7)


def mle_exists(X, y):
    """Stiemke's alternative to separation: some weights of at least 1 cancel all the rows' margins."""
    rows, units = np.c_[X, np.ones(len(y))], np.eye(y.max() + 1)
    margins = [np.kron(units[own] - other, row) for own, row in zip(y, rows, strict=True) for other in units]
    margins = np.array(margins).T
    result = scipy.optimize.linprog(np.zeros(margins.shape[1]), A_eq=margins, b_eq=0 * margins[:, 0], bounds=(1, None))
    return result.status == 0


def has_mle(X, y):
    with warnings.catch_warnings(record=True) as issued:
        warnings.simplefilter("always")
        fit = sl.Logistic(lam=0).fit(X, y)
    assert [warning.category for warning in issued] == [SeparationWarning] * (fit.status_ == "no_mle")
    return fit.status_ == "ok"


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("kind", ["continuous", "binary", "one_hot", "copied"])
def test_separation_is_decided_as_a_linear_programme_decides_it(count, kind):
    verdicts = []
    for seed in range(40):
        X, y = classes(seed, n=(3 + seed % 8) * count, p=3, count=count)
        if kind == "binary":
            X = (X > 0.3) * 1.0
        elif kind == "one_hot":
            X = np.eye(3)[X.argmax(axis=1)]
        elif kind == "copied":
            X = np.c_[np.round(X), np.round(X[:, 0]), np.ones(len(y))]
        verdicts.append(mle_exists(X, y))
        assert has_mle(X, y) == has_mle(X * 1e-3 + 1e6, y) == verdicts[-1], seed
    assert 0 < sum(verdicts) < 40


@pytest.mark.parametrize("overlap", [1e-1, 1e-3, 1e-5, 1e-7])
def test_near_separation(overlap):
    y = np.repeat([0, 1], 11)
    x = np.r_[-np.arange(1, 11.0), overlap, -overlap, np.arange(1, 11.0)][:, None]
    slope = scipy.optimize.brentq(lambda b: x[11:, 0] @ scipy.special.expit(-b * x[11:, 0]), 0, 100, xtol=1e-13)
    assert has_mle(x, y)
    close(sl.Logistic(lam=0).fit(x, y).coef_, slope, 1e-6)
    x[[10, 11]] *= -1
    assert not has_mle(x, y)


def test_one_separated_class_among_several():
    X, y = classes(count=3)
    assert has_mle(X, y)
    assert not has_mle(np.c_[X, np.arange(90) == np.argmax(y == 2)], y)
    assert not has_mle(np.c_[X, (y == 2) + X[:, 0]], y)


@pytest.mark.parametrize("kind", [sl.LDA, sl.QDA])
@pytest.mark.parametrize(("p", "shrinkage"), [(4, 0), (4, 0.3), (4, "tuned"), (70, 0.3), (70, 1), (70, "tuned")])
@pytest.mark.parametrize("standardize", [True, False])
def test_discriminants_are_bayes_rule_for_gaussians(kind, p, shrinkage, standardize):
    X, y = classes(n=50, p=p, count=3)
    X, y = X * np.linspace(0.5, 3, p), np.where(np.arange(50) < 8, 0, y)
    fit = kind(shrinkage=shrinkage, standardize=standardize).fit(X, y)
    Z = standardised(X) if standardize else X
    groups = [Z[y == k] for k in range(3)]
    pooled = sum((len(group) - 1) * np.cov(group.T) for group in groups) / (50 - 3)
    scores = []
    for group in groups:
        S = (1 - fit.shrinkage_) * (pooled if kind is sl.LDA else np.cov(group.T)) + fit.shrinkage_ * np.eye(p)
        scores.append(np.log(len(group)) + scipy.stats.multivariate_normal(group.mean(axis=0), S).logpdf(Z))
    close(fit.predict_log_proba(X), scipy.special.log_softmax(scores, axis=0).T)


def test_indicator_regression():
    X, y = classes(count=3)
    scores = tuning(discriminant.indicator_regression, X, y, count=3).path.fit(0).scores(X)
    close(scores.T, LinearRegression().fit(X, np.eye(3)[y]).predict(X))
