"""Each criterion against its definition."""

import math

import numpy as np
import pytest
from estimators.support import TUNED, classes, close, each, fitted, regression, rss, standardised, support, tuning
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold

from shrinklab import estimators as sl
from shrinklab.estimators import criteria
from shrinklab.estimators.core.method import Method
from shrinklab.estimators.core.tuning import Problem, Tuning
from shrinklab.estimators.methods import lasso, least_squares, logistic, stepwise

X, Y = regression(n=43, p=8, sigma=3)
N, P = X.shape
METHODS = pytest.mark.parametrize("function", [least_squares.ridge, lasso.lasso, stepwise.forward])


def errors(path, X, y):
    return (y - path.fit(slice(None)).predict(X)) ** 2


def degrees(function, path):
    if function is not least_squares.ridge:
        return 1 + np.count_nonzero(path.coef, axis=1)
    Z = standardised(X)
    return np.array([1 + np.trace(Z @ np.linalg.solve(Z.T @ Z + lam * np.eye(P), Z.T)) for lam in path.grid])


def assert_minimises(choice, scores):
    close(np.diff(choice.scores), np.diff(scores))
    assert choice.point == np.argmin(scores)


@METHODS
@pytest.mark.parametrize("sigma", ["auto", "full", "known", "profile", 2.5])
@pytest.mark.parametrize("name", ["cp", "aic", "bic", "mdl", "ebic"])
def test_information_criteria(function, sigma, name):
    tuned = Tuning(Problem(X, Y, sigma=3.0), Method.of(function))
    sums, df = errors(tuned.path, X, Y).sum(axis=1), degrees(function, tuned.path)
    variance = {"known": 9, 2.5: 6.25}.get(sigma, rss(X, Y, range(P)) / (N - P - 1))
    fit = N * np.log(sums) if sigma == "profile" else sums / variance
    charge = {"cp": 2, "aic": 2, "mdl": math.log(N * P**2)}.get(name, math.log(N)) * df
    if name == "ebic":
        charge += [2 * (math.lgamma(P + 1) - math.lgamma(k + 1) - math.lgamma(P - k + 1)) for k in df - 1]
    assert_minimises(tuned.choose(criteria.BY_NAME[name], sigma=sigma), fit + charge)


@METHODS
def test_gcv(function):
    tuned = tuning(function, X, Y)
    wanted = errors(tuned.path, X, Y).mean(axis=1) / (1 - degrees(function, tuned.path) / N) ** 2
    assert_minimises(tuned.choose(criteria.gcv), wanted)


def refitted_errors(function, grid, splits, X=X, y=Y, **options):
    for train, test in splits:
        scaled = grid if function is stepwise.forward else grid * len(train) / len(y)
        yield errors(tuning(function, X[train], y[train], scaled, **options).path, X[test], y[test])


@METHODS
def test_cv_and_the_one_standard_error_rule(function):
    tuned, splits = tuning(function, X, Y), tuple(KFold(5).split(X))
    folds = list(refitted_errors(function, tuned.path.grid, splits))
    mean = np.hstack(folds).mean(axis=1)
    assert_minimises(tuned.choose(criteria.cv, folds=splits), mean)
    best = mean.argmin()
    deviations = [(fold[best].mean() - mean[best]) ** 2 for fold in folds]
    se = math.sqrt(np.average(deviations, weights=[len(test) for _, test in splits]) / 4)
    assert tuned.choose(criteria.cv_1se, folds=splits).point == np.flatnonzero(mean <= mean[best] + se)[0]


@METHODS
@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("p", [5, 30])
def test_leave_one_out(function, fit_intercept, p):
    X, y = regression(n=20, p=p)
    options = {"standardize": False, "fit_intercept": fit_intercept}
    tuned = tuning(function, X, y, **options)
    folds = refitted_errors(function, tuned.path.grid, KFold(20).split(X), X, y, **options)
    assert_minimises(tuned.choose(criteria.loo), np.hstack(list(folds)).mean(axis=1))


def test_validation():
    X_val, y_val = regression(1, p=P)
    fit = sl.Lasso(criterion="validation").fit(X, Y, X_val=X_val, y_val=y_val)
    wanted = np.mean((y_val - fit.path_.coef @ X_val.T - fit.path_.intercept[:, None]) ** 2, axis=1)
    close(fit.path_.scores, wanted)
    assert fit.lam_ == fit.path_.values[wanted.argmin()]


def test_validation_of_text_labels():
    rows, y = classes(n=120, count=3)
    y, lams = np.array(["c", "a", "b"])[y], [100, 1]
    fit = sl.Logistic(lam=lams, criterion="validation").fit(rows[:80], y[:80], X_val=rows[80:], y_val=y[80:])
    fits = (sl.Logistic(lam=lam).fit(rows[:80], y[:80]) for lam in lams)
    close(fit.path_.scores, [log_loss(y[80:], each.predict_proba(rows[80:])) for each in fits])


@METHODS
def test_oracle(function):
    def risk(fit):
        return np.sum((fit.coef - [3, 1.5, 0, 0, 2, 0, 0, 0]) ** 2, axis=-1)

    tuned = Tuning(Problem(X, Y, true_risk=risk), Method.of(function))
    assert_minimises(tuned.choose(criteria.oracle), [risk(tuned.path.fit(i)) for i in range(len(tuned.path))])


def test_fixed_penalties_and_sizes():
    Z, tuned = standardised(X), tuning(least_squares.ridge, X, Y)
    choice = tuned.choose(criteria.fixed, lam=2.0, power=0.5)
    close(choice.path.coef[choice.point], np.linalg.solve(Z.T @ Z + 2 * N**0.5 * np.eye(P), Z.T @ Y))
    close(tuned.penalty(choice), 2 * N**0.5)
    choice = tuning(lasso.lasso, X, Y).choose(criteria.fixed, size=2)
    assert choice.path.sizes[choice.point] == 2 < choice.path.sizes[choice.point + 1 :].min()
    subsets = [np.flatnonzero([mask >> j & 1 for j in range(P)]).tolist() for mask in range(2**P)]
    for lam in (2, 20, 200):
        assert support(sl.BestSubset(lam=lam).fit(X, Y)) == min(subsets, key=lambda s: rss(X, Y, s) + lam * len(s))


def test_a_greedy_criterion_stops_at_the_first_step_that_does_not_pay():
    rows, y = regression(rho=0, sigma=0.1)
    rows[:, 1], y = rows[:, 0] + 0.01 * rows[:, 1], rows[:, 1] + 0.01 * y  # only the pair is of use
    tuned = tuning(stepwise.forward, rows[:, :2], y)
    assert [tuned.choose(criteria.mdl, sigma="profile", greedy=greedy).point for greedy in (True, False)] == [0, 2]


@pytest.mark.parametrize(("name", "cost"), [("aic", 2), ("bic", math.log(90)), ("mdl", math.log(90 * 4**2))])
def test_information_criteria_for_logistic_regression(name, cost):
    rows, y = classes()
    tuned, Z, wanted = tuning(logistic.logistic, rows, y, count=2), np.c_[standardised(rows), np.ones(90)], []
    for lam in tuned.path.grid:
        chance = sl.Logistic(lam=lam).fit(rows, y).predict_proba(rows)
        H = Z.T * chance.prod(axis=1) @ Z
        df = np.trace(np.linalg.solve(H + np.diag([2 * lam] * 4 + [0]), H))
        wanted.append(2 * log_loss(y, chance, normalize=False) + cost * df)
    assert_minimises(tuned.choose(criteria.BY_NAME[name]), wanted)


@each([sl.Lasso(), sl.Lars(), sl.AdaptiveLasso(), sl.RelaxedLasso(), sl.Stepwise(), sl.SwapSubset(), sl.Stagewise()])
@pytest.mark.parametrize("p", [59, 200])
def test_the_profile_form_stays_sparse_with_more_columns_than_rows(model, p):
    for seed in range(3):
        rows, y = regression(seed, p=p, sigma=0.5)
        for name in ("aic", "cp", "bic", "ebic", "mdl"):
            chosen = support(fitted(model, rows, y, criterion=name, sigma="profile"))
            assert {0, 1, 4} <= set(chosen) and len(chosen) + 1 <= 60 / math.log(60)


def test_a_choice_against_the_cap_says_so():
    rows, y = regression(p=200, sigma=0.5)
    paths = [sl.Stepwise(criterion=name, sigma="profile").fit(rows, y).path_ for name in ("aic", "mdl")]
    assert [path.capped for path in paths] == [path.ends_short for path in paths] == [True, False]
    assert sl.Stepwise(criterion="aic").fit(rows, y).path_.capped is None


@each(TUNED)
def test_a_criterion_may_be_a_function(model):
    assert fitted(model, X, Y, criterion=lambda tuning: 2).path_.chosen == 2
