"""Simulated bias and variance against closed forms, and the calibration of their standard errors."""

import numpy as np
import pytest
from scipy import stats
from support import Shelf, mean_of, plan, simulate

from shrinklab.bench.analysis.cell_results import read_cell
from shrinklab.bench.analysis.decomposition import decompose, decomposition_terms
from shrinklab.bench.analysis.estimates import estimates
from shrinklab.bench.analysis.pairs import Pairs
from shrinklab.bench.analysis.statistics import Terms, wilson
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.sweep import plan_sweep
from shrinklab.bench.replication.prepared import PreparedSetting
from shrinklab.bench.replication.streams import Purpose
from shrinklab.bench.store.records import Records


def within(estimate, truth, z=4):
    return abs(estimate.mean - truth) < z * estimate.se


def test_ols_variance_with_random_x():
    n, p = 50, 12
    [(_, records)] = simulate(
        "design=collinear", "design.rho=0.5", f"design.n={n}", f"design.p={p}", "estimator=ols", "reps=3000"
    )
    found = records.estimates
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
    X, beta = bench.draw(Purpose.DATA).X, bench.population.beta
    G = (X - X.mean(axis=0)).T @ X
    A = np.linalg.inv(G + 25 * np.eye(8))
    bias, covariance = -25 * A @ beta, 4 * A @ G @ A
    found = simulate(*words)[0][1].estimates
    assert within(found["coef_bias2"], bias @ bias) and within(found["coef_variance"], np.trace(covariance))
    assert within(found["bias2"], bias @ G @ bias / 40) and within(
        found["variance"], (np.trace(G @ covariance) + 4) / 40
    )


def test_intervals_cover_the_closed_form_over_many_seeds():
    n, p, lam, seeds = 20, 6, 10, 300
    words = ["design=orthogonal", f"design.n={n}", f"design.p={p}", "design.beta=[1,1]", f"seed=range(0,{seeds})"]
    found = [
        records.estimates
        for _, records in simulate(*words, "estimator=ridge", "criterion=fixed", f"criterion.lam={lam}", "reps=60")
    ]
    bias2, variance = 2 * (lam / (n + lam)) ** 2, p * n / (n + lam) ** 2 + 1 / n
    for measure, truth in {"bias2": bias2, "variance": variance, "risk": bias2 + variance}.items():
        assert 0.91 <= np.mean([within(each[measure], truth, 1.96) for each in found]) <= 0.985, measure


@pytest.mark.parametrize("group_size", [1, 4])
@pytest.mark.parametrize("dimension", [1, 3, 200])
@pytest.mark.parametrize("bias", [0, 0.1, 0.2, 0.3, 0.5, 2])
def test_bias2_is_unbiased_and_its_interval_covers(group_size, dimension, bias):
    """Near zero a symmetric interval must cover too often, if it is not to cover too seldom a little further out."""
    rng, reps = np.random.default_rng(1), np.arange(100)
    studies = (bias / dimension**0.5 + rng.normal(size=(100, dimension)) for _ in range(500))
    found = [decompose(errors, reps, group_size)[0] for errors in studies]
    means = [one.mean for one in found]
    assert abs(np.mean(means) - bias**2) < 4 * stats.sem(means)
    assert 0.915 < np.mean([abs(one.mean - bias**2) <= one.margin for one in found]) <= (0.98 if bias == 2 else 1)


def test_terms_are_the_jackknifes_pseudo_values():
    errors, reps = np.random.default_rng(2).normal(0.5, size=(12, 3)), np.arange(12)
    bias2, variance = decompose(errors, reps)
    pseudo = [12 * bias2.mean - 11 * decompose(np.delete(errors, r, axis=0), reps[:11])[0].mean for r in reps]
    bias_terms, variance_terms = decomposition_terms(errors, reps)
    np.testing.assert_allclose(bias_terms, pseudo)
    assert variance_terms.mean() == pytest.approx(variance.mean) == pytest.approx(errors.var(axis=0, ddof=1).sum())


def test_errors_on_different_points_are_never_averaged():
    """Each group has a bias of its own, of squared length 5 on average; the fits' variance is 5 × 0.25."""
    rng = np.random.default_rng(4)
    reps = np.delete(np.arange(4000), [1, 2, 3, 9])  # the first is alone in its group
    errors = rng.normal(size=(1000, 5))[reps // 4] + 0.5 * rng.normal(size=(len(reps), 5))
    bias2, variance = decompose(errors, reps, group_size=4)
    assert within(bias2, 5) and within(variance, 1.25) and bias2.units == 1000
    assert bias2.mean + variance.mean == pytest.approx(np.square(errors).sum(axis=1).mean(), rel=1e-12)


def test_the_se_of_groups_is_that_of_their_means():
    values = np.random.default_rng(5).normal(size=(50, 4)) + np.arange(50)[:, None]
    assert Terms(np.arange(200), values.ravel(), 4).estimate().se == pytest.approx(stats.sem(values.mean(axis=1)))


@pytest.mark.parametrize("count", [30, 100, 1000])
def test_a_rates_interval_covers_at_every_rate(count):
    """Exactly, by the binomial law. SD/√R would cover a rate of 1/R in 63% of studies."""
    found = [
        Terms(np.arange(count), 1.0 * (np.arange(count) < x), is_discrete=True).estimate() for x in range(count + 1)
    ]
    assert not any(one.mark for one in found) and min(one.se for one in found) > 1 / count
    rates = np.linspace(0.0005, 0.9995, 1000)[:, None]
    covers = np.abs([one.mean for one in found] - rates) <= [one.margin for one in found]
    coverage = (stats.binom.pmf(np.arange(count + 1), count, rates) * covers).sum(axis=1)
    assert coverage.min() > 0.92 and 0.945 < coverage.mean() < 0.97


def test_a_difference_between_settings_uses_every_replication_of_each():
    rng, reps = np.random.default_rng(6), np.arange(400)
    gaps = []
    for _ in range(2000):
        common = rng.normal(size=400)
        first, second = Terms(reps, common + 0.3 * rng.normal(size=400)), Terms(reps[:200], common[:200])
        gaps.append(Pairs(first, second).difference())
    assert gaps[-1].mean == pytest.approx(first.values.mean() - second.values.mean())
    assert np.mean([gap.se for gap in gaps]) == pytest.approx(np.sqrt(1 / 200 - 1 / 400 + 0.09 / 400), rel=0.02)
    assert 0.93 < np.mean([abs(gap.mean) <= gap.margin for gap in gaps]) < 0.97


def test_failed_fits_and_measures_that_do_not_apply_are_left_out():
    rows = [{"status": "ok", "x": 1.0}, {"status": "no_mle"}, {"status": "error", "x": 9.0}, {"status": "ok", "x": 3.0}]
    [(setting, cell)] = plan("estimator=ols", "reps=4").cells()
    shelf = Shelf({cell.key: Records.of([row | {"rep": r} for r, row in enumerate(rows)])})
    [(name, found)] = estimates(read_cell(shelf, setting, cell)).items()
    assert (name, found.mean, found.se, found.count) == ("x", 2.0, 1.0, 2)


def test_simple_estimates_against_scipy():
    a, b = np.random.default_rng(3).gamma(5, size=(2, 4000))
    reps = np.arange(4000)
    assert mean_of(a).se == pytest.approx(stats.sem(a))
    assert Terms(reps, a, test_train_ratio=1 / 3).estimate().se == pytest.approx(
        a.std(ddof=1) * (1 / 4000 + 1 / 3) ** 0.5
    )
    assert wilson(3 / 20, 20, stats.norm.ppf(0.975)) == pytest.approx(
        stats.binomtest(3, 20).proportion_ci(method="wilson")
    )
    resampled = stats.bootstrap(
        (a + b, b),
        lambda x, y, axis: x.mean(axis) / y.mean(axis),
        paired=True,
        n_resamples=500,
        method="basic",
        random_state=0,
    )
    assert Pairs(Terms(reps, a + b), Terms(reps, b)).ratio().se == pytest.approx(resampled.standard_error, rel=0.1)


def test_the_oracle_is_never_beaten_on_its_own_path():
    *others, (_, oracle) = simulate("estimator=lasso", "criterion=cv,bic,validation,oracle", "reps=30")
    assert all((oracle["risk"] <= records["risk"] + 1e-12).all() for _, records in others)
    assert all((records["path_recovery"] >= records["exact_recovery"]).all() for _, records in others)


def test_separation_is_an_outcome_and_a_singular_covariance_a_failure():
    (_, mle), (_, lda) = simulate(
        "design=separable", "design.n=12", "design.p=15", "estimator=logistic_mle,lda", "reps=10"
    )
    assert set(mle["status"]) == {"no_mle"} and mle.estimates["no_mle"].mean == 1
    assert set(lda["status"]) == {"singular"} and "shrinkage" in lda["message"][0]
