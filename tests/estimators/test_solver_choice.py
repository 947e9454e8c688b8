"""The solvers that a problem's shape selects give the answers of the plain ones."""

import math
import os
import subprocess
import sys

import numba
import numpy as np
import pandas as pd
import pytest
import scipy

from shrinklab.estimators import (
    MCP,
    OLS,
    ElasticNet,
    Lars,
    Lasso,
    Logistic,
    LogisticLasso,
    RelaxedLasso,
    Ridge,
    Sample,
    StabilitySelection,
    Stepwise,
    kernels,
)
from shrinklab.estimators.kernels.exponential import exp_nonpositive
from shrinklab.estimators.methods import lasso, logit_model, stability, stepwise


def drawn(n, p, classes=0, rho=0.6, seed=0):
    rng = np.random.default_rng(seed)
    X = math.sqrt(1 - rho) * rng.normal(size=(n, p)) + math.sqrt(rho) * rng.normal(size=(n, 1))
    scores = X[:, :6] @ rng.normal(size=(6, max(classes, 1)))
    y = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1) if classes else scores[:, 0] + rng.normal(size=n)
    return X * rng.uniform(0.5, 2, p) + rng.normal(size=p), y


def test_the_exponential_is_right_to_two_roundings():
    x = np.concatenate([-np.geomspace(1e-300, 707, 20_000), [0.0, -709.0, -np.inf, np.nan]])
    ours = numba.njit(lambda values: np.array([exp_nonpositive(value) for value in values]))(x)
    np.testing.assert_allclose(ours, np.exp(x), rtol=4.5e-16, atol=1e-307)


@pytest.mark.parametrize(
    ("n", "p", "classes", "lam", "options"),
    [
        (600, 40, 8, 0.5, {}),
        (600, 40, 8, 1e-3, {"standardize": False}),
        (400, 30, 6, 1.0, {"fit_intercept": False}),
        (500, 400, 2, 2.0, {}),
        (300, 400, 2, 1e-4, {}),
        (60, 500, 2, 0.5, {}),
        (60, 500, 4, 0.5, {"fit_intercept": False}),
    ],
)
@pytest.mark.parametrize("weighted", [False, True])
def test_a_logistic_fit_is_stationary_whichever_solver_made_it(n, p, classes, lam, options, weighted):
    X, y = drawn(n, p, classes)
    weights = np.random.default_rng(1).uniform(0.2, 3, n) if weighted else np.ones(n)
    model = Logistic(lam=lam, **options).fit(X, y, weights if weighted else None)
    residuals = weights[:, None] * ((y[:, None] == model.classes_) - model.predict_proba(X))[:, classes == 2 :]
    centre = np.average(X, axis=0, weights=weights) * options.get("fit_intercept", True)
    scale = np.average((X - centre) ** 2, axis=0, weights=weights) if options.get("standardize", True) else 1.0
    pull = 2 * lam * model.coef_ * scale
    np.testing.assert_allclose(residuals.T @ X, pull, atol=1e-6 * max(np.abs(pull).max(), 1))


@pytest.mark.parametrize(("n", "p", "classes"), [(500, 30, 7), (400, 300, 2), (80, 300, 3)])
@pytest.mark.parametrize("lam", [0.3, list(np.geomspace(100, 0.1, 8))], ids=["one", "path"])
def test_lbfgs_newton_and_a_handover_between_them_agree(monkeypatch, n, p, classes, lam):
    X, y = drawn(n, p, classes)
    found = []
    for solvers in ([], [(False, 5000)], [(True, 5000)], [(False, 3), (True, 3)]):
        monkeypatch.setattr(logit_model, "_cheap_solvers", lambda *_, solvers=solvers: solvers)
        found.append(Logistic(lam=lam, criterion="aic").fit(X, y).path_.coef)
    for other in found[1:]:
        np.testing.assert_allclose(other, found[0], atol=1e-7 * np.abs(found[0]).max())


@pytest.mark.parametrize(
    ("n", "p", "classes", "lam"), [(900, 40, 2, 0), (900, 300, 2, 0.01), (800, 30, 4, 0), (700, 60, 7, 1)]
)
@pytest.mark.parametrize("rho", [0, 0.99])
def test_single_precision_costs_no_accuracy(monkeypatch, n, p, classes, lam, rho):
    X, y = drawn(n, p, classes, rho)
    assert len(logit_model.LogitModel.of(Sample(X, y, classes))._single()) == n
    refined = Logistic(lam=lam).fit(X, y).coef_
    monkeypatch.setattr(logit_model, "_FEWEST_SINGLES", math.inf)
    np.testing.assert_allclose(refined, Logistic(lam=lam).fit(X, y).coef_, atol=2e-9 * np.abs(refined).max())


def test_many_classes_need_no_dense_hessian(monkeypatch):
    monkeypatch.setattr(kernels, "newton_path", None)
    X, y = drawn(1000, 40, 10)
    assert Logistic(lam=0.5).fit(X, y).coef_.shape == (10, 40)


def test_a_wide_sample_with_a_repeated_row_is_fitted_in_its_principal_directions():
    X, y = drawn(40, 300, 2)
    X[1], y[1] = X[0], y[0]
    assert not isinstance(logit_model.LogitModel.for_one_penalty(Sample(X, y, 2)).rotation, logit_model.RowBasis)
    path = Logistic(lam=[9.0, 1.0], criterion="aic").fit(X, y).path_
    np.testing.assert_allclose(Logistic(lam=1.0).fit(X, y).coef_, path.coef[-1], atol=1e-8)


@pytest.mark.parametrize(("n", "p"), [(2000, 150), (100, 900)])
@pytest.mark.parametrize("share", [1.1, 0.3, 0.03, 0.002])
@pytest.mark.parametrize(
    "model",
    [
        Lasso(),
        Lasso(standardize=False),
        Lasso(fit_intercept=False),
        ElasticNet(l1_ratio=0.4),
        ElasticNet(l2=5.0),
        RelaxedLasso(gamma=0.3),
    ],
    ids=repr,
)
def test_one_screened_penalty_is_that_point_of_the_whole_path(n, p, share, model):
    X, y = drawn(n, p)
    X[:, 7] = 3.0
    lam = share * Lasso(criterion="aic", sigma=1.0).fit(X, y).path_.values[0]
    screened = model.set_params(lam=lam).fit(X, y).coef_
    whole = model.set_params(lam=[lam], criterion="aic", sigma=1.0).fit(X, y).coef_
    np.testing.assert_allclose(screened, whole, atol=1e-8)
    assert np.array_equal(screened != 0, whole != 0)


@pytest.mark.parametrize(("n", "p"), [(700, 400), (600, 900)])
def test_a_screened_penalty_with_hundreds_of_columns_meets_the_optimality_conditions(n, p):
    X, y = drawn(n, p, rho=0.1)
    model = Lasso(lam=10.0, standardize=False).fit(X, y)
    pull, used = 2 * (y - model.predict(X)) @ X, model.coef_ != 0
    assert used.sum() > 250 and np.abs(pull[~used]).max() <= 10
    np.testing.assert_allclose(pull[used], 10 * np.sign(model.coef_[used]), atol=1e-8)


@pytest.mark.parametrize("model", [Stepwise(size=4), Lars(lam=500.0), MCP(lam=500.0)], ids=repr)
def test_a_small_model_needs_only_its_rows_of_the_gram_matrix(monkeypatch, model):
    X, y = drawn(300, 400, rho=0)
    with monkeypatch.context() as patch:
        patch.setattr(Sample, "gram", None)
        by_rows = model.fit(X, y).coef_
    monkeypatch.setattr(Sample, "_is_large", False)
    assert by_rows.any()
    np.testing.assert_allclose(by_rows, model.fit(X, y).coef_, atol=1e-12)


def test_a_fit_does_not_depend_on_what_was_fitted_to_its_sample_before():
    X, y = drawn(300, 400, rho=0)
    used = Sample(X, y)
    lasso.lasso(used)
    sizes = np.array([4])
    assert np.array_equal(stepwise.forward(used, sizes).coef, stepwise.forward(Sample(X, y), sizes).coef)


def test_a_tall_fit_needs_no_standardised_copy(monkeypatch):
    X, y = drawn(2500, 8)
    X[:, 0] += 1e6
    monkeypatch.setattr(Sample, "_scaled", None)
    expected = scipy.linalg.lstsq(X - X.mean(axis=0), y - y.mean())[0]
    np.testing.assert_allclose(Lasso(lam=0).fit(X, y).coef_, expected, atol=1e-9)


@pytest.mark.parametrize("selected", [0, 10**6], ids=["the whole grid", "a start that is too short"])
def test_stability_selection_does_not_depend_on_where_it_first_stops(monkeypatch, selected):
    X, y = drawn(80, 40)
    usual, real = StabilitySelection(subsamples=20).fit(X, y).selection_rates_, stability._selected_so_far
    first = iter([lambda used: np.full(len(used), selected)])
    monkeypatch.setattr(stability, "_selected_so_far", lambda used: next(first, real)(used))
    assert np.array_equal(usual, StabilitySelection(subsamples=20).fit(X, y).selection_rates_)


def test_large_wide_folds_lose_nothing_by_descent(monkeypatch):
    X, y = drawn(460, 1100)
    X[:, 9] = X[:, 0]
    by_descent = Lasso(cv=3).fit(X, y).path_
    assert lasso._is_large_wide_fold(Sample(X, y).without(np.arange(154))) and len(by_descent.knots)
    monkeypatch.setattr(lasso, "_is_large_wide_fold", lambda sample: False)
    np.testing.assert_allclose(by_descent.scores, Lasso(cv=3).fit(X, y).path_.scores, rtol=1e-8)


def test_only_large_data_are_screened():
    assert Lasso(lam=3000.0).fit(*drawn(2000, 150)).path_.knots is None
    assert len(Lasso(lam=30.0).fit(*drawn(100, 20)).path_.knots)


@pytest.mark.parametrize(("n", "p", "lam"), [(80, 20, 3.0), (20, 80, 3.0), (30, 30, 1e-3), (20, 80, 1e-9)])
def test_one_ridge_penalty_matches_augmented_least_squares(n, p, lam):
    X, y = drawn(n, p)
    Z = X - X.mean(axis=0)
    stacked = np.vstack([Z, math.sqrt(lam) * np.eye(p)]), np.concatenate([y - y.mean(), np.zeros(p)])
    expected = scipy.linalg.lstsq(*stacked)[0]
    np.testing.assert_allclose(Ridge(lam=lam, standardize=False).fit(X, y).coef_, expected, atol=1e-8)


def test_a_plain_frame_keeps_scikit_learns_checks():
    X, y = drawn(30, 6)
    frame = pd.DataFrame(X, columns=list("abcdef"))
    model = OLS().fit(frame, pd.Series(y))
    assert model.feature_names_in_.tolist() == list("abcdef") and model.feature_names_in_.dtype == object
    np.testing.assert_array_equal(model.predict(frame), OLS().fit(X, y).predict(X))
    for rows, message in (
        (frame[list("bacdef")], "same order"),
        (frame.drop(columns="f"), "missing"),
        (frame.mask(frame > 1), "NaN"),
    ):
        with pytest.raises(ValueError, match=message):
            model.predict(rows)
    with pytest.warns(UserWarning, match="does not have valid feature names"):
        model.predict(X)
    assert not hasattr(model.fit(X, y), "feature_names_in_")


SLOW_NEWTON = """
import numpy as np
from shrinklab.estimators import Logistic
from shrinklab.estimators.methods import logit_model

logit_model._cheap_solvers = lambda *_: []
for seed in range(8):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(700, 500))
    Logistic(lam=1e-3).fit(X, X[:, 0] + rng.logistic(size=700) > 0)
"""


def test_a_hessian_that_is_kept_for_long_overruns_no_array(tmp_path):
    checked = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", SLOW_NEWTON], env=checked, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-500:]


def test_an_elastic_net_at_one_penalty_still_tunes_its_mix_on_large_data():
    X, y = drawn(500, 300)
    model = ElasticNet(lam=50.0).fit(X, y)
    assert len(model.path_.coef) == 3
    np.testing.assert_allclose(model.coef_, ElasticNet(lam=50.0, l1_ratio=model.l1_ratio_).fit(X, y).coef_, atol=1e-9)


@pytest.mark.filterwarnings("ignore::shrinklab.estimators.SeparationWarning")
def test_a_hessian_from_some_rows_may_miss_a_rare_column():
    for seed in range(30):
        rng = np.random.default_rng(seed)
        X, y = 1.0 * (rng.random((5000, 3)) < [0.3, 0.05, 0.004]), rng.random(5000) < 0.05
        assert np.abs((y - Logistic(lam=0).fit(X, y).predict_proba(X)[:, 1]) @ X).max() < 1e-3


@pytest.mark.parametrize("separable", [0, 2])
def test_a_direction_that_only_a_slight_penalty_curves_is_solved_to_rounding(separable):
    for seed in range(5):
        y, X = np.arange(300) % 3, 1e4 * np.random.default_rng(seed).normal(size=(300, 4))
        X[y == separable, 0] += 1e5
        model = Logistic(lam=0.01, standardize=False).fit(X, y)
        np.testing.assert_allclose((np.eye(3)[y] - model.predict_proba(X)).T @ X, 0.02 * model.coef_, atol=1e-7)


@pytest.mark.parametrize("lam", [0.1, 0.01])
def test_a_many_class_lasso_reaches_a_slight_penalty_at_once(lam):
    for seed in range(40):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(1000, 10))
        y = (X[:, :4] + rng.gumbel(size=(1000, 4))).argmax(axis=1)
        model = LogisticLasso(lam=lam, standardize=False).fit(X, y)
        assert np.abs((np.eye(4)[y] - model.predict_proba(X)).T @ X).max() == pytest.approx(lam, abs=1e-6)
