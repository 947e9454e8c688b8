"""Sparse X gives the fit of its dense form."""

import numpy as np
import pytest
from estimators.support import CLASSIFIERS, REGRESSORS, classes, close, each, fitted, regression
from scipy import sparse
from sklearn.base import is_classifier

from shrinklab import estimators as sl


@each([*REGRESSORS, *CLASSIFIERS, sl.Stepwise(degree=2)])
@pytest.mark.parametrize("container", [sparse.csc_matrix, sparse.coo_array])
def test_it_is_the_dense_fit(model, container):
    X, y = classes(count=3) if is_classifier(model) else regression()
    X, answer = np.maximum(X, 0), "predict_proba" if is_classifier(model) else "predict"
    close(getattr(fitted(model, container(X), y), answer)(container(X)), getattr(fitted(model, X, y), answer)(X))


def test_a_sparse_second_data_set():
    (X, y), (X_val, y_val) = regression(), regression(seed=1)
    model = sl.Lasso(criterion="validation")
    wanted = model.fit(X, y, X_val=X_val, y_val=y_val).path_.scores
    close(model.fit(X, y, X_val=sparse.csr_array(X_val), y_val=y_val).path_.scores, wanted)


@each([sl.Ridge(lam=1), sl.Logistic(lam=1)])
def test_past_the_limit_a_fit_is_refused_but_a_linear_prediction_is_not(model):
    large = sparse.eye_array(200_000, 1000, format="csr")
    with pytest.raises(sl.FitError, match=r"X is sparse.*limit of 100,000,000 values") as error:
        fitted(model, large, np.arange(200_000) % 2)
    assert error.value.status == "out_of_budget"
    assert fitted(model, *classes(n=20, p=1000)).predict(large).shape == (200_000,)
