"""sample_weight: whole numbers are repeated rows, zeros are dropped rows, and losses are weighted."""

import numpy as np
import pytest
from estimators.support import CLASSIFIERS, REGRESSORS, SUBSETS, TUNED, classes, close, coefficients, each, regression
from sklearn import linear_model
from sklearn.base import clone, is_classifier
from sklearn.model_selection import KFold

from shrinklab import estimators as sl
from shrinklab.estimators.core.errors import BadData

PENALISED = [sl.Ridge(lam=9), sl.Lasso(lam=30), sl.Lasso(lam=30, solver="descent"), sl.Lars(lam=30)]
PENALISED += [sl.ElasticNet(lam=30, l1_ratio=0.3), sl.ElasticNet(lam=30, l2=9), sl.RelaxedLasso(lam=30, gamma=0.5)]
PENALISED += [sl.AdaptiveLasso(lam=9), sl.Streamwise(lam=30), sl.Stagewise(lam=0, max_steps=20, epsilon=0.05)]
WIDE = [sl.OLS(), *PENALISED, sl.Stepwise(size=3), sl.Logistic(lam=2), sl.LDA(shrinkage=0.2), sl.QDA(shrinkage=0.2)]
FIXED = [*WIDE, *(clone(model).set_params(size=2) for model in SUBSETS), sl.Stepwise(degree=2, size=5)]
FIXED += [sl.Logistic(lam=0), sl.LDA(), sl.QDA()]


def weighted_data(model, count=3, **shape):
    X, y = classes(count=count, **shape) if is_classifier(model) else regression(**shape)
    return X + 2, y, np.random.default_rng(1).integers(0, 5, len(y))


def answers(model, X):
    return model.predict_proba(X) if is_classifier(model) else model.predict(X)


@each(FIXED)
@pytest.mark.parametrize("option", ["two classes", "standardize", "fit_intercept"])
def test_whole_numbers_are_repeated_rows(model, option):
    model = clone(model).set_params(**{option: False} if option in model.get_params() else {})
    X, y, w = weighted_data(model, 2 if option == "two classes" else 3)
    weighted, repeated = clone(model).fit(X, y, w), clone(model).fit(X.repeat(w, axis=0), y.repeat(w))
    close(answers(weighted, X), answers(repeated, X), 1e-7)
    for name in {"coef_se_", "intercept_se_", "l1_ratio_"} & set(vars(repeated)):
        np.testing.assert_allclose(getattr(weighted, name), getattr(repeated, name), rtol=1e-6)


@each(WIDE)
def test_so_they_are_on_wide_data(model):
    X, y, w = weighted_data(model, n=24, p=70)
    close(answers(clone(model).fit(X, y, w), X), answers(clone(model).fit(X.repeat(w, axis=0), y.repeat(w)), X), 1e-7)


@each(REGRESSORS + CLASSIFIERS)
def test_zeros_are_dropped_rows(model):
    X, y, w = weighted_data(model)
    close(answers(clone(model).fit(X, y, w > 0), X), answers(clone(model).fit(X[w > 0], y[w > 0]), X), 1e-7)


def test_zeros_drop_their_groups_and_classes():
    X, y = classes(count=3)
    groups, kept = np.arange(90) // 5, (y != 1) & (np.arange(90) >= 5)
    fit = sl.Logistic().fit(X, y, kept, groups=groups)
    assert fit.classes_.tolist() == [0, 2]
    close(fit.path_.scores, sl.Logistic().fit(X[kept], y[kept], groups=groups[kept]).path_.scores, 1e-6)


def test_fractions_agree_with_scikit_learn():
    (X, y), w = regression(), np.random.default_rng(0).exponential(0.3, 60)
    for ours, theirs, response in [
        (sl.OLS(), linear_model.LinearRegression(), y),
        (sl.Ridge(lam=3), linear_model.Ridge(alpha=3), y),
        (sl.Lasso(lam=3), linear_model.Lasso(alpha=3 / (2 * w.sum()), tol=1e-13), y),
        (sl.Logistic(lam=1), linear_model.LogisticRegression(alpha=2, solver="newton-cholesky", tol=1e-12), y > 1),
    ]:
        ours.set_params(standardize=False).fit(X, response, w)
        close(coefficients(ours), coefficients(theirs.fit(X, response, w)), 1e-7)


@each([*(sl.Ridge(lam=[90, 9]), sl.Lasso(lam=[90, 9]), sl.Stepwise(), sl.Logistic(lam=[9, 1])), *CLASSIFIERS[5::2]])
def test_cross_validation_is_that_of_repeated_rows_kept_together(model):
    X, y, w = weighted_data(model)
    splits, source = list(KFold(4).split(X)), np.arange(len(y)).repeat(w)
    copies = [tuple(np.flatnonzero(np.isin(source, rows)) for rows in split) for split in splits]
    wanted = clone(model).set_params(folds=copies).fit(X[source], y[source]).path_.scores
    close(clone(model).set_params(folds=splits).fit(X, y, w).path_.scores, wanted, 1e-5)


def test_ridges_short_cut_leaves_out_a_row_with_all_its_weight():
    (X, y), w = regression(n=20), np.arange(1.0, 21)
    model = sl.Ridge(lam=9 * 19 / 20, standardize=False)
    errors = [y[i] - model.fit(X, y, w * (np.arange(20) != i)).predict(X)[i] for i in range(20)]
    scores = sl.Ridge(lam=[9, 1], standardize=False, criterion="loo").fit(X, y, w).path_.scores
    close(scores[0], np.average(np.square(errors), weights=w))


def test_an_information_criterion_counts_rows():
    X, y, w = weighted_data(sl.OLS())
    path = sl.Stepwise(criterion="bic", sigma=2).fit(X, y, w).path_
    rss = (y - path.coef @ X.T - path.intercept[:, None]) ** 2 @ w
    close(path.scores, rss / 4 + np.log(np.count_nonzero(w)) * np.arange(1, 8))


@each([*TUNED, sl.Stepwise(degree=2)])
@pytest.mark.parametrize("criterion", ["cv_1se", "bic", "gcv"])
def test_a_tuned_regression_does_not_depend_on_the_weights_units(model, criterion):
    (X, y), w = regression(n=30), np.random.default_rng(0).exponential(size=30)
    model = clone(model).set_params(criterion=criterion)
    for unit in (1e-20, 1e20):
        close(model.fit(X, y, unit * w).predict(X), model.fit(X, y, w).predict(X), 1e-6)


@each(CLASSIFIERS)
def test_a_classifier_takes_weights_that_sum_to_one(model):
    X, y = classes()
    close(clone(model).fit(X, y, 1 / 90).predict_proba(X), clone(model).fit(X, y).predict_proba(X), 1e-5)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, 2], "one weight for each row"),
        (np.r_[1, -1, np.ones(58)], "-1.0 in row 1"),
        (np.r_[1, 1, np.nan, np.ones(57)], "nan in row 2"),
        (np.zeros(60), "zero in every row"),
        (["heavy"] * 60, "other than numbers"),
        (1e200, "Rescale"),
    ],
)
def test_bad_weights(weights, message):
    with pytest.raises(BadData, match=message):
        sl.Lasso().fit(*regression(), weights)
