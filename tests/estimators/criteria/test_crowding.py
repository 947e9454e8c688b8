"""Information criteria where the full model leaves little unexplained."""

import numpy as np
import pytest
from estimators.support import close, regression, rss, tuning

from shrinklab import estimators as sl
from shrinklab.estimators import criteria
from shrinklab.estimators.core.method import Method
from shrinklab.estimators.core.tuning import Problem, Tuning
from shrinklab.estimators.criteria import crowding
from shrinklab.estimators.methods import lasso, least_squares, stepwise


def mean_risk(function, criterion, p, s=30, draws=20, **options):
    beta, risks = (np.arange(p) < s).astype(float), []
    for draw in range(draws):
        rng = np.random.default_rng(draw)
        X = rng.standard_normal((100, 200))[:, :p]
        choice = tuning(function, X, X @ beta + rng.standard_normal(100)).choose(criterion, **options)
        fit = choice.path.fit(choice.point)
        risks.append(np.sum((fit.coef - beta) ** 2) + fit.intercept**2)
    return np.mean(risks)


@pytest.mark.parametrize(
    ("function", "criterion"),
    [
        (stepwise.forward, criteria.bic),
        (stepwise.forward, criteria.gcv),
        (lasso.lasso, criteria.bic),
        (lasso.lasso, criteria.gcv),
        (least_squares.ridge, criteria.aic),
        (least_squares.ridge, criteria.gcv),
    ],
)
@pytest.mark.parametrize("p", [74, 97, 98, 99])
def test_one_more_column_changes_little(function, criterion, p):
    assert 1 / 1.6 < mean_risk(function, criterion, p + 1) / mean_risk(function, criterion, p) < 1.6


def test_wide_bic_is_nearly_as_good_as_with_known_noise():
    known = mean_risk(stepwise.forward, criteria.bic, 200, s=5, sigma=1.0)
    assert mean_risk(stepwise.forward, criteria.bic, 200, s=5) < 1.5 * known


@pytest.mark.parametrize(("p", "weight"), [(44, 0), (45, 1 / 15), (53, 9 / 15), (59, 1), (90, 1)])
def test_the_noise_passes_from_the_full_model_to_the_lasso(p, weight):
    X, y = regression(p=p)
    problem, model = Problem(X, y), sl.Lasso().fit(X, y)
    from_lasso = np.sum((y - model.predict(X)) ** 2) / (59 - np.count_nonzero(model.coef_))
    from_full = rss(X, y, range(p)) / (59 - p) if p < 59 else 1
    close(crowding.noise_variance(problem, problem.sample()), from_lasso**weight * from_full ** (1 - weight))


def test_the_lasso_is_cross_validated_once_for_all_methods(monkeypatch):
    calls, original = [], crowding._cv_within_folds
    monkeypatch.setattr(crowding, "_cv_within_folds", lambda tuned: calls.append(1) or original(tuned))
    problem = Problem(*regression(p=55))
    for function in (stepwise.forward, least_squares.ridge):
        for criterion in (criteria.aic, criteria.gcv):
            Tuning(problem, Method.of(function)).choose(criterion)
    assert len(calls) == 1


def test_the_noise_is_estimated_with_the_products_among_the_candidates():
    X, y = regression(p=12, sigma=0.3)
    y = y + 3 * X[:, 2] * X[:, 3]
    model = sl.Stepwise(degree=2, criterion="mdl").fit(X, y)
    assert {(0,), (1,), (4,), (2, 3)} <= {model.terms_[j] for j in np.flatnonzero(model.coef_)}
    assert model.size_ < 10


@pytest.mark.parametrize("p", [20, 30, 40, 100])
def test_aic_does_not_reward_a_classifier_for_separating_its_rows(p):
    losses = {"aic": [], "cv": []}
    for draw in range(10):
        rng = np.random.default_rng(draw)
        X = rng.standard_normal((1100, p))
        y = (X[:, :5].sum(axis=1) + rng.logistic(size=1100) > 0).astype(int)
        for name, found in losses.items():
            logs = sl.Logistic(criterion=name).fit(X[:100], y[:100]).predict_log_proba(X[100:])
            found.append(-logs[np.arange(1000), y[100:]].mean())
    assert np.mean(losses["aic"]) < 1.15 * np.mean(losses["cv"])
