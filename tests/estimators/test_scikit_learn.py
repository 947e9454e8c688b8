"""The classes keep scikit-learn's conventions."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from estimators.support import (
    CLASSIFIERS,
    EVERY_MODEL,
    REGRESSORS,
    classes,
    close,
    coefficients,
    each,
    fitted,
    regression,
)
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from shrinklab import estimators as sl
from shrinklab.estimators import criteria
from shrinklab.estimators.core.errors import Singular
from shrinklab.estimators.core.method import method_options
from shrinklab.estimators.core.options import options_of

EVERY_CLASS = [kind() for kind in dict.fromkeys(type(model) for model in EVERY_MODEL)]


def data_for(model):
    return classes() if is_classifier(model) else regression()


def answers(model, X):
    return model.predict_proba(X) if is_classifier(model) else model.predict(X)


def test_every_exported_class_is_checked():
    exported = {name for name in sl.__all__ if hasattr(getattr(sl, name), "get_params")}
    assert {type(model).__name__ for model in EVERY_CLASS} == exported and len(exported) == 20


def failed_checks(model):
    results = check_estimator(model, on_skip=None, on_fail=None)
    return {result["check_name"]: result["exception"] for result in results if result["status"] == "failed"}


@each(EVERY_CLASS)
def test_check_estimator(model):
    """The data that weights are checked on leave a covariance singular, and are too wide for an exact search."""
    model = sl.BestSubset(max_size=3) if isinstance(model, sl.BestSubset) else model
    for name, error in failed_checks(model).items():
        assert isinstance(model, sl.LDA | sl.QDA) and "sample_weight" in name and isinstance(error, Singular), error


@each(EVERY_CLASS)
def test_check_estimator_with_nothing_to_tune(model):
    given = {"lam": 0.1, "l1_ratio": 0.5, "shrinkage": 0.1, "gamma": 0.5}
    if isinstance(model, sl.SCAD | sl.MCP):
        del given["gamma"]
    given = {"size": 2} if "size" in model.get_params() else given
    model = clone(model).set_params(**{name: given[name] for name in given.keys() & model.get_params().keys()})
    assert failed_checks(model) == {}


@each([*EVERY_CLASS, sl.Stepwise(direction="backward")])
def test_defaults_are_those_of_the_method_and_the_criteria(model):
    options = {**method_options(model._function()), **options_of(criteria.cv, 1), **options_of(criteria.bic, 1)}
    own = model.get_params()
    unrelated = {"criterion", "lam", "size", "random_state", "direction", "cv"}
    assert {name: options[name].default for name in own.keys() - unrelated} == {
        name: own[name] for name in own.keys() - unrelated
    }


@each([*EVERY_MODEL, sl.Stepwise(degree=2)])
def test_pipeline_clone_and_pickle_give_the_same_answers(model):
    X, y = data_for(model)
    fit = fitted(model, X, y)
    assert np.array_equal(answers(pickle.loads(pickle.dumps(fit)), X), answers(fit, X))
    assert np.array_equal(answers(clone(fit).fit(X, y), X), answers(fit, X))
    close(answers(make_pipeline(StandardScaler(), clone(model)).fit(X, y), X), answers(fit, X), 1e-7)


@pytest.mark.parametrize(
    ("model", "name", "values", "best"),
    [
        (sl.Lasso(), "lam", np.array([1e4, 10.0]), 10),
        (sl.BestSubset(), "size", np.arange(4), 3),
        (sl.Logistic(), "lam", [1e6, 1], 1),
    ],
)
def test_grid_search(model, name, values, best):
    scoring = "neg_log_loss" if is_classifier(model) else None
    search = GridSearchCV(model, {name: values}, scoring=scoring, error_score="raise").fit(*data_for(model))
    assert search.best_params_ == {name: best}


@each(EVERY_CLASS)
def test_data_frames(model):
    X, y = data_for(model)
    frame = pd.DataFrame(X, index=np.arange(len(X))[::-1]).add_prefix("x")
    fit = fitted(model, frame, pd.Series(y))
    assert fit.feature_names_in_.tolist() == list(frame)
    assert np.array_equal(answers(fit, frame), answers(fitted(model, X, y), X))
    with pytest.raises(ValueError, match="feature names should match"):
        fit.predict(frame.iloc[:, ::-1])
    assert not hasattr(fit.fit(X, y), "feature_names_in_")


@each(CLASSIFIERS)
@pytest.mark.parametrize("container", [np.array, list, pd.Series, pd.Categorical])
def test_text_labels(model, container):
    X, y = classes(count=3)
    names = np.array(["ash", "elm", "oak"])
    fit = fitted(model, X, container(names[y].tolist()))
    assert fit.classes_.tolist() == names.tolist()
    assert fit.predict(X).tolist() == names[fitted(model, X, y).predict(X)].tolist()


@pytest.mark.parametrize("splitter", [KFold(4), GroupKFold(3), TimeSeriesSplit(3)], ids=repr)
def test_a_splitter_decides_the_folds(splitter):
    X, y = regression()
    groups = np.arange(len(y)) % 7 if isinstance(splitter, GroupKFold) else None
    lams, splits = [50.0, 5.0], list(splitter.split(X, y, groups))

    def errors(lam, train, test):
        return y[test] - sl.Lasso(lam=lam * len(train) / len(y)).fit(X[train], y[train]).predict(X[test])

    wanted = [np.mean(np.concatenate([errors(lam, *split) for split in splits]) ** 2) for lam in lams]
    close(sl.Lasso(lam=lams, folds=splitter).fit(X, y, groups=groups).path_.scores, wanted)
    close(sl.Lasso(lam=lams, folds=splits).fit(X, y).path_.scores, wanted)


def test_the_seed_decides_the_folds():
    first, again, other = (sl.Ridge(random_state=seed).fit(*regression()).path_.scores for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


@each(REGRESSORS + CLASSIFIERS)
@pytest.mark.parametrize("layout", ["writeable", "read-only", "Fortran", "strided"])
def test_inputs_are_untouched_whatever_their_layout(model, layout):
    X, y = data_for(model)
    rows = {"Fortran": np.asfortranarray(X), "strided": np.repeat(X, 2, axis=1)[:, ::2]}.get(layout, X.copy())
    responses = np.repeat(y, 2)[::2] if layout == "strided" else y.copy()
    rows.flags.writeable = responses.flags.writeable = layout != "read-only"
    close(answers(fitted(model, rows, responses), rows), answers(fitted(model, X, y), X), 1e-13)
    assert np.array_equal(rows, X) and np.array_equal(responses, y)


@each([sl.Streamwise(lam=120), sl.Streamwise(rule="alpha_investing"), sl.Streamwise(lam=120, fit_intercept=False)])
def test_a_stream_gives_the_fit_of_the_whole_matrix(model):
    X, y = regression(n=80, p=700, rho=0)
    y = y + 3 * X[:, 300] - 3 * X[:, 699]
    whole, streamed = fitted(model, X, y), clone(model).fit_stream(iter(X.T), y)
    assert whole.coef_[300] and whole.coef_[699]
    close(coefficients(streamed), coefficients(whole))
    close(streamed.predict(X), whole.predict(X))


def test_a_stream_is_not_held():
    n, p, rng = 200, 10_000, np.random.default_rng(0)

    def features(count):
        return (rng.standard_normal(n) for _ in range(count))

    model, y = sl.Streamwise(rule="alpha_investing"), rng.standard_normal(n)
    model.fit_stream(features(5), y)  # loads the kernels
    tracemalloc.start()
    model.fit_stream(features(p), y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert model.n_features_in_ == p and peak < 8 * n * p / 3
