"""A fit that cannot be made says why, and what to do instead."""

import pickle

import numpy as np
import pandas as pd
import pytest
from estimators.support import CLASSIFIERS, REGRESSORS, classes, each, fitted, regression, tuning
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from shrinklab import estimators as sl
from shrinklab.estimators import criteria
from shrinklab.estimators.core.errors import BadData, Singular
from shrinklab.estimators.methods import lasso, streamwise

CONTAINERS = pytest.mark.parametrize("container", [np.array, np.ndarray.tolist, np.float32, pd.DataFrame])


@each(REGRESSORS + CLASSIFIERS)
@CONTAINERS
def test_unusable_data(model, container):
    X, y = classes()
    with pytest.raises(BadData, match=r"X has 90 rows but y has shape \(89,\). Give one"):
        fitted(model, container(X), y[1:])
    with pytest.raises(BadData, match=r"only 1 sample. A fit needs at least two"):
        fitted(model, container(X[:1]), y[:1])
    for value, name in [(np.nan, "NaN"), (-np.inf, "infinity")]:
        with pytest.raises(BadData, match=f"y contains {name} in row 7. Drop"):
            fitted(model, container(X), np.where(np.arange(90) == 7, value, y))
        spoiled = X.copy()
        spoiled[7, 2] = value
        with pytest.raises(BadData, match=f"X contains {name} in row 7 of column 2. Drop"):
            fitted(model, container(spoiled), y)


@each(CLASSIFIERS)
@pytest.mark.parametrize("dtype", [object, "str", "string", "category"])
def test_a_missing_label(model, dtype):
    X, y = classes()
    labels = pd.Series(np.array(["no", "yes"])[y], dtype=dtype)
    labels[7] = None
    with pytest.raises(BadData, match=r"y contains .* in row 7. Drop"):
        fitted(model, X, labels)


@each(CLASSIFIERS)
def test_a_single_class(model):
    with pytest.raises(BadData, match=r"only one class. A classifier needs"):
        fitted(model, classes()[0], ["yes"] * 90)


@pytest.mark.parametrize("unit", [1e200, 1e-200])
def test_values_that_cannot_be_squared(unit):
    X, y = regression()
    with pytest.raises(BadData, match=r"too large or too small to square. Change their units"):
        sl.OLS().fit(X * unit, y)


@pytest.mark.parametrize("kind", [sl.LDA, sl.QDA])
@pytest.mark.parametrize("fault", ["copy", "one_hot", "offset sum", "single precision sum"])
def test_a_discriminant_leaves_out_a_dependent_column(kind, fault):
    X, y = classes()
    X = {
        "copy": np.c_[X, -3 * X[:, 1]],
        "one_hot": np.c_[X, np.eye(3)[np.arange(90) % 3]],
        "offset sum": np.c_[X, X.sum(axis=1)] + 1e9,
        "single precision sum": np.float32(np.c_[X, X.sum(axis=1)] + 100),
    }[fault]
    assert np.allclose(kind().fit(X, y).predict_proba(X), kind().fit(X[:, :-1], y).predict_proba(X[:, :-1]), atol=1e-5)


@pytest.mark.parametrize("kind", [sl.LDA, sl.QDA])
@pytest.mark.parametrize("fault", ["label", "wide"])
def test_a_covariance_with_no_inverse(kind, fault):
    X, y = classes()
    X = np.c_[X, 0.1 * y] if fault == "label" else classes(p=100)[0]
    whose = "pooled covariance" if kind is sl.LDA else "covariance of class no"
    with pytest.raises(Singular, match=f"{whose} has no inverse.*Set shrinkage") as error:
        kind().fit(X, np.array(["no", "yes"])[y])
    assert str(pickle.loads(pickle.dumps(error.value))) == str(error.value)
    assert kind(shrinkage=0.1).fit(X, y).score(X, y) > 0.5


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (sl.Lasso(lam=-1), "lam=-1 is not valid: it should be greater than or equal to 0"),
        (sl.Lasso(lam=np.nan), "lam=nan is not valid: it should be a finite number"),
        (sl.Lasso(lam=[1, -1]), "lam=-1 is not valid"),
        (sl.Lasso(lam=[]), "lam is empty. Give"),
        (sl.Lasso(lam="big"), "lam=big is not valid: it should be a valid number"),
        (sl.Lasso(lam=True), "should be a number"),
        (sl.Lasso(solver="decent"), "Did you mean 'descent'"),
        (sl.Lasso(criterion="BIC"), "not one of Lasso's: cv, cv_1se"),
        (sl.Lasso(criterion=["bic"]), "not one of Lasso's"),
        (sl.Lasso(criterion="oracle"), "not one of Lasso's"),
        (sl.Lasso(criterion="fixed"), "needs a number for lam"),
        (sl.Lasso(criterion="validation"), "Pass X_val and y_val"),
        (sl.Lasso(criterion="bic", sigma=-1), "sigma=-1 is not valid: it should be greater than 0"),
        (sl.Lasso(criterion="bic", sigma="known"), "Give the noise SD as a number"),
        (sl.Lasso(folds=1), "folds=1 is not valid: it should be greater than or equal to 2"),
        (sl.Lasso(folds=[]), "at least one split"),
        (sl.Lasso(folds="ten"), "folds=ten is not valid: it should be a number of folds, a splitter"),
        (sl.Lasso(n_lams=1), "n_lams=1 is not valid"),
        (sl.Lasso(standardize="perhaps"), "standardize=perhaps is not valid"),
        (sl.Lasso(random_state=-1), "random_state=-1 is not valid: it should be"),
        (sl.ElasticNet(l2=-1), "l2=-1 is not valid"),
        (sl.RelaxedLasso(gamma=2), "less than or equal to 1"),
        (sl.BestSubset(size=2.5), "size=2.5 is not valid"),
        (sl.BestSubset(size=2, lam=1), "either lam or size"),
        (sl.Stepwise(direction="both"), "'forward' or 'backward'"),
        (sl.Stagewise(step=0), "step=0 is not valid"),
        (sl.Logistic(criterion="cp"), "not one of Logistic's"),
        (sl.LDA(shrinkage="auto"), "shrinkage=auto is not valid.*'tuned'"),
        (sl.LDA(shrinkage="tuned", criterion="bic"), "not one of LDA's: cv, cv_1se, loo, validation"),
    ],
    ids=lambda value: "" if isinstance(value, str) else repr(value),
)
def test_bad_parameters(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(*classes())


def test_searches_that_cannot_start():
    X, y = regression(n=20, p=300)
    with pytest.raises(Singular, match="Search forward instead"):
        sl.Stepwise(direction="backward").fit(X, y)
    with pytest.raises(Singular, match="In a cross-validation fold of 18 rows"):
        sl.Stepwise(direction="backward").fit(X[:, :18], y)
    with pytest.raises(sl.FitError, match="Lower the degree"):
        sl.Stepwise(degree=4).fit(X, y)
    with pytest.raises(BadData, match="numbered from 0 to 299"):
        tuning(streamwise.streamwise, X, y, first=[300]).choose(None)
    with pytest.raises(BadData, match="only in a simulation"):
        tuning(lasso.lasso, X, y).choose(criteria.oracle)


def test_bad_streams():
    X, y = regression(p=400)
    X[7, 300] = np.nan
    for model, features, message in [
        (sl.Streamwise(), X.T, "Set lam, or rule="),
        (sl.Streamwise(lam=1, fit_intercept="perhaps"), X.T, "fit_intercept=perhaps is not valid"),
        (sl.Streamwise(lam=1), [], "no features"),
        (sl.Streamwise(lam=1), [X[:, 0], X[1:, 1]], r"Feature 1 has shape \(59,\), but y has 60"),
        (sl.Streamwise(lam=1), X.T, "NaN in row 7 of column 300. Drop"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.fit_stream(features, y)


@each(REGRESSORS + CLASSIFIERS)
def test_a_failed_fit_leaves_nothing_of_the_last_and_spoils_nothing_of_the_next(model):
    X, y = classes()
    fit = fitted(model, X, y)
    before = fit.predict(X)
    with pytest.raises(BadData):
        fit.fit(X * np.nan, y + 5)
    with pytest.raises(NotFittedError):
        fit.predict(X)
    assert not {"coef_", "path_", "status_"} & vars(fit).keys()
    assert np.array_equal(fit.fit(X, y).predict(X), before) and fit.get_params() == clone(model).get_params()
