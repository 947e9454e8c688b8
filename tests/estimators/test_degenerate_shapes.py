"""Samples with next to nothing in them, overall or in a fold."""

import numpy as np
import pytest
from estimators.support import (
    CLASSIFIERS,
    REGRESSORS,
    SUBSETS,
    TUNED,
    classes,
    close,
    each,
    fitted,
    hard_design,
    regression,
    support,
)
from sklearn.dummy import DummyClassifier

from shrinklab import estimators as sl
from shrinklab.estimators.core.errors import Singular

TUNED_CLASSIFIERS = [sl.Logistic(), sl.LDA(shrinkage="tuned"), sl.QDA(shrinkage="tuned")]


def every_way(model):
    names = ["cv", "cv_1se", "loo", "gcv", "aic", "ebic", "mdl"]
    for criterion in [{"criterion": name} for name in names] if model in TUNED else [{}]:
        for other in ({}, {"standardize": False}, {"fit_intercept": False}):
            yield criterion | other


@each(REGRESSORS)
def test_all_columns_constant(model):
    y = regression(n=12)[1]
    for options in every_way(model):
        intercept = options.get("fit_intercept", True)
        fit = fitted(model, np.full((12, 3), 0.1 * intercept), y, **options)
        close(fit.intercept_, y.mean() * intercept)
        assert support(fit) == []


@each(CLASSIFIERS)
@pytest.mark.parametrize("p", [2, 20])
def test_all_columns_constant_gives_the_priors(model, p):
    X, y = np.full((12, p), 0.1), np.repeat([0, 1, 2], [6, 4, 2])
    fit = fitted(model, X, y)
    close(fit.predict_proba(X), DummyClassifier().fit(X, y).predict_proba(X))
    assert fit.status_ == "ok"


@each(REGRESSORS)
def test_one_column(model):
    X, y = regression(p=1, sigma=0.01)
    for options in every_way(model):
        close(fitted(model, X, y - 1, **options).coef_, [3], 0.01)


@each(REGRESSORS)
@pytest.mark.parametrize("n", [2, 3])
@pytest.mark.parametrize("p", [1, 2, 5])
def test_two_or_three_rows_fit_no_worse_than_nothing(model, n, p):
    X, y = regression(n=n, p=p)
    for options in every_way(model):
        try:
            fit = fitted(model, X, y, **options)
        except Singular:
            assert model is SUBSETS[3] and p >= n - 1
            continue
        assert np.sum((y - fit.predict(X)) ** 2) <= np.sum((y - y.mean() * fit.fit_intercept) ** 2) * (1 + 1e-9)


@each(TUNED_CLASSIFIERS)
@pytest.mark.parametrize("y", [[0, 1], [0, 1, 1], [0, 1, 2]])
@pytest.mark.parametrize("p", [1, 5])
def test_two_or_three_rows_of_classes(model, y, p):
    X = classes(n=len(y), p=p)[0]
    probabilities = fitted(model, X, y).predict_proba(X)
    close(probabilities.sum(axis=1), 1)
    assert np.log(probabilities[range(len(y)), y]).mean() >= np.log(1 / len(set(y)))


@each(TUNED_CLASSIFIERS)
@pytest.mark.parametrize("count", [2, 3])
def test_a_rare_class(model, count):
    X, y = classes(count=count - 1)
    y[0] = count - 1
    fit = fitted(model, X, y)
    assert np.isfinite(fit.path_.scores).all() and fit.predict_proba(X).shape == (len(y), count)
    assert fit.predict_proba(X)[0, -1] > 1 / len(y)


@each(REGRESSORS)
def test_one_hot_groups_predict_as_with_one_level_left_out(model):
    X = hard_design("one_hot", 0)[0]
    y = X[:, :8] @ [3, 0, -3, 2, 0, -2, 4, 1] + 1e-3 * np.random.default_rng(0).standard_normal(len(X))
    reduced = np.delete(X, [0, 3], axis=1)
    fit = fitted(model, X, y)
    close(fit.predict(X), sl.OLS().fit(reduced, y).predict(reduced), 1e-3)
    assert np.abs(fit.coef_).max() < 10
