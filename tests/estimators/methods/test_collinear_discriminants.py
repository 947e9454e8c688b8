"""LDA and QDA fit in the span of the training columns."""

import numpy as np
import pandas as pd
import pytest
from estimators.support import classes, close, each, fitted

from shrinklab import estimators as sl
from shrinklab.estimators.core.errors import Singular

BOTH = [sl.LDA(), sl.QDA(), sl.LDA(standardize=False), sl.QDA(standardize=False)]


@each(BOTH)
@pytest.mark.parametrize("count", [2, 3])
def test_redundant_columns_change_nothing(model, count):
    def widened(X):
        return np.c_[X[:, :2], 1e6 * (X[:, 0] - X[:, 1]) + 7, np.ones(len(X)), X[:, 2:], X[:, 3]]

    (X, y), (new, _) = classes(count=count), classes(seed=1)
    wanted = fitted(model, X, y).predict_proba(new)
    close(fitted(model, widened(X), y).predict_proba(widened(new)), wanted)
    close(fitted(model, widened(X)[:, ::-1], y).predict_proba(widened(new)[:, ::-1]), wanted)


@each(BOTH)
@pytest.mark.parametrize(("absent", "kept"), [(0, [0, 1]), (2, [0, 2])])
def test_a_level_that_the_training_rows_lack(model, absent, kept):
    X, y = classes(n=200)
    levels = np.arange(200) % 4
    indicators, train = np.eye(4)[levels, 1:], levels != absent
    full, reduced = np.c_[X, indicators], np.c_[X, indicators[:, kept]]
    wanted = fitted(model, reduced[train], y[train]).predict_proba(reduced)
    close(fitted(model, full[train], y[train]).predict_proba(full), wanted)


@each(BOTH)
def test_only_the_span_needs_rows(model):
    X, y = classes(n=16)
    close(fitted(model, np.tile(X, 4), y).predict_proba(np.tile(X, 4)), fitted(model, X, y).predict_proba(X))


@each(BOTH)
def test_a_separating_column_is_named(model):
    X, y = classes()
    frame = pd.DataFrame(np.c_[X, X[:, 0], y], columns=[*"abcde", "{leak}"])
    with pytest.raises(Singular, match=r"column \{leak\} is constant.*Set shrinkage"):
        fitted(model, frame, y)


@each([sl.LDA(), sl.QDA(), sl.Logistic(lam=1)])
@pytest.mark.parametrize(("count", "shape"), [(2, (90,)), (3, (90, 3))])
def test_decision_function_has_scikit_learns_shapes(model, count, shape):
    X, y = classes(count=count)
    fit = fitted(model, X, y)
    assert fit.decision_function(X).shape == shape
    if hasattr(fit, "coef_"):
        close(fit.decision_function(X), (X @ fit.coef_.T + fit.intercept_).reshape(shape))
