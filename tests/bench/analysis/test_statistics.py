"""Simulated bias and variance against closed forms, and the calibration of their standard errors."""

import numpy as np
import pytest
from scipy import stats
from support import simulate

from shrinklab.bench.analysis.pairs import Pairs
from shrinklab.bench.analysis.statistics import decompose, estimates, mean_of, terms, wilson
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.sweep import plan_sweep
from shrinklab.bench.replication.prepared import PreparedSetting
from shrinklab.bench.replication.replication import DATA
from shrinklab.bench.store.records import Records


def within(estimate, truth, z=4):
    return abs(estimate.mean - truth) < z * estimate.se


def test_ols_variance_with_random_x():
    n, p = 50, 12
    [(_, records)] = simulate(
        "design=collinear", "design.rho=0.5", f"design.n={n}", f"design.p={p}", "estimator=ols", "reps=3000"
    )
    found = estimates(records)
    precision = np.linalg.inv(0.5 ** np.abs(np.subtract.outer(np.arange(p), np.arange(p))))
    assert within(found["variance"], (1 + 1 / n) * p / (n - p - 2) + 1 / n)
    assert within(found["coef_variance"], np.trace(precision) / (n - p - 2))
    assert within(found["bias2"], 0) and within(found["coef_bias2"], 0)
    assert found["risk"].mean == pytest.approx(found["bias2"].mean + found["variance"].mean, rel=1e-12)
    assert found["coef_mse"].mean == pytest.approx(found["coef_bias2"].mean + found["coef_variance"].mean, rel=1e-12)


def test_ridge_bias_and_variance_with_fixed_x():
    words = ["design=collinear", "design.fixed_x=true", "design.n=40", "design.p=8", "design.sigma=2", "reps=3000"]
    words += ["estimator=ridge", "estimator.standardize=false", "criterion=fixed", "criterion.lam=25"]
    plan, resources = plan_sweep(words, Library())
    bench = PreparedSetting(plan.settings[0], resources.designs[plan.settings[0].design.digest], resources.values)
    X, beta = bench.population.draw(bench.stream(DATA)).X, bench.population.beta
    G = (X - X.mean(axis=0)).T @ X
    A = np.linalg.inv(G + 25 * np.eye(8))
    bias, covariance = -25 * A @ beta, 4 * A @ G @ A
    found = estimates(simulate(*words)[0][1])
    assert within(found["coef_bias2"], bias @ bias) and within(found["coef_variance"], np.trace(covariance))
    assert within(found["bias2"], bias @ G @ bias / 40) and within(
        found["variance"], (np.trace(G @ covariance) + 4) / 40
    )


def test_intervals_cover_the_closed_form_over_many_seeds():
    n, p, lam, seeds = 20, 6, 10, 300
    words = ["design=orthogonal", f"design.n={n}", f"design.p={p}", "design.beta=[1,1]", f"seed=range(0,{seeds})"]
    found = [
        estimates(records)
        for _, records in simulate(*words, "estimator=ridge", "criterion=fixed", f"criterion.lam={lam}", "reps=60")
    ]
    bias2, variance = 2 * (lam / (n + lam)) ** 2, p * n / (n + lam) ** 2 + 1 / n
    for measure, truth in {"bias2": bias2, "variance": variance, "risk": bias2 + variance}.items():
        assert 0.91 <= np.mean([within(each[measure], truth, 1.96) for each in found]) <= 0.985, measure


@pytest.mark.parametrize(("dimension", "size"), [(3, 0.0), (200, 0.0), (200, 0.03), (3000, 0.0), (10, 0.5)])
def test_bias2_is_unbiased_and_its_se_holds_near_zero_bias(dimension, size):
    rng = np.random.default_rng(1)
    found = np.array([decompose(size + rng.normal(size=(40, dimension)))[0][:2] for _ in range(1000)])
    assert abs(found[:, 0].mean() - dimension * size**2) < 4 * stats.sem(found[:, 0])
    assert 0.9 < np.sqrt(np.mean(found[:, 1] ** 2)) / found[:, 0].std() < 1.35


def test_terms_are_the_jackknifes_pseudo_values():
    errors = np.random.default_rng(2).normal(0.5, size=(12, 3))
    records = Records.of(
        [{"rep": r, "status": "ok", "prediction_error": e, "risk": e @ e} for r, e in enumerate(errors)]
    )
    bias2, variance = decompose(errors)
    pseudo = [12 * bias2.mean - 11 * decompose(np.delete(errors, r, axis=0))[0].mean for r in range(12)]
    np.testing.assert_allclose(terms(records, "bias2"), pseudo)
    assert (
        terms(records, "variance").mean()
        == pytest.approx(variance.mean)
        == pytest.approx(errors.var(axis=0, ddof=1).sum())
    )


def test_failed_fits_and_measures_that_do_not_apply_are_left_out():
    rows = [{"status": "ok", "x": 1.0}, {"status": "no_mle"}, {"status": "error", "x": 9.0}, {"status": "ok", "x": 3.0}]
    assert estimates(Records.of([row | {"rep": r} for r, row in enumerate(rows)])) == {"x": (2.0, 1.0, 2)}


def test_simple_estimates_against_scipy():
    a, b = np.random.default_rng(3).gamma(5, size=(2, 4000))
    assert mean_of(a).se == pytest.approx(stats.sem(a))
    assert mean_of(a, test_train_ratio=1 / 3).se == pytest.approx(a.std(ddof=1) * (1 / 4000 + 1 / 3) ** 0.5)
    assert wilson(3 / 20, 20, stats.norm.ppf(0.975)) == pytest.approx(
        stats.binomtest(3, 20).proportion_ci(method="wilson")
    )
    resampled = stats.bootstrap(
        (a + b, b), lambda x, y, axis: x.mean(axis) / y.mean(axis), paired=True, n_resamples=500, method="basic", rng=0
    )
    assert Pairs(a + b, b, 0.0).ratio().se == pytest.approx(resampled.standard_error, rel=0.1)


def test_seeds_and_replications_share_no_stream():
    cells = simulate("seed=1,2", "design.n=30,31", "estimator=ols", "reps=8")
    assert len({risk for _, records in cells for risk in records["risk"]}) == 32


def test_the_oracle_is_never_beaten_on_its_own_path():
    *others, (_, oracle) = simulate("estimator=lasso", "criterion=cv,bic,validation,oracle", "reps=30")
    assert all((oracle["risk"] <= records["risk"] + 1e-12).all() for _, records in others)
    assert all((records["path_recovery"] >= records["exact_recovery"]).all() for _, records in others)


def test_separation_is_an_outcome_and_a_singular_covariance_a_failure():
    (_, mle), (_, lda) = simulate(
        "design=separable", "design.n=12", "design.p=15", "estimator=logistic_mle,lda", "reps=10"
    )
    assert set(mle["status"]) == {"no_mle"} and estimates(mle)["no_mle"].mean == 1
    assert set(lda["status"]) == {"singular"} and "shrinkage" in lda["message"][0]
