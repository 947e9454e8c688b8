"""Regression designs against their covariances written out in full, and exact risks against large test samples."""

import numpy as np
import pytest
from scipy import linalg, stats

from shrinklab.estimators.core.fits import LinearFit
from shrinklab.simulations.design import SharedPoints
from shrinklab.simulations.designs.regression import (
    Collinear,
    Equicorrelated,
    Grouped,
    Independent,
    Irrepresentable,
    Orthogonal,
)


def decoy(p, s, rho):
    sigma = np.eye(p)
    sigma[s, :s] = sigma[:s, s] = rho
    return sigma


def block(size, rho):
    return np.full((size, size), rho) + (1 - rho) * np.eye(size)


CASES = {
    "independent": (Independent, {"p": 6}, np.eye(6)),
    "ar": (Collinear, {"p": 6, "rho": 0.8}, linalg.toeplitz(0.8 ** np.arange(6))),
    "long ar": (Collinear, {"p": 131, "rho": -0.95}, linalg.toeplitz((-0.95) ** np.arange(131))),
    "equicorrelated": (Equicorrelated, {"p": 7, "rho": 0.6}, block(7, 0.6)),
    "grouped": (
        Grouped,
        {"p": 8, "rho": 0.9, "groups": 2, "group_size": 3},
        linalg.block_diag(*[block(3, 0.9)] * 2, np.eye(2)),
    ),
    "irrepresentable": (Irrepresentable, {"p": 6, "s": 3, "rho": 0.5}, decoy(6, 3, 0.5)),
}


def scorer(population):
    return population.scorer(None, None, SharedPoints(lambda: np.random.default_rng(7)))


def score(population, fit):
    return scorer(population)(fit)


@pytest.mark.parametrize(("kind", "keys", "sigma"), CASES.values(), ids=CASES)
def test_covariance_is_the_stated_one(kind, keys, sigma):
    covariance, identity = kind(**keys).gaussian, np.eye(len(sigma))
    coloured, root = covariance.colour(identity.copy()), covariance.root(identity)
    np.testing.assert_allclose(coloured.T @ coloured, sigma, atol=1e-12)
    np.testing.assert_allclose(root @ root.T, sigma, atol=1e-12)


@pytest.mark.parametrize(
    ("kind", "keys"), [*(case[:2] for case in CASES.values()), (Independent, {"interaction": 0.7})]
)
def test_exact_risk_agrees_with_a_large_test_sample(kind, keys):
    rng = np.random.default_rng(1)
    population = kind(n=100_000, sigma=None, snr=2.0, **keys).population(rng)
    fit = LinearFit(population.beta + 0.2 * rng.normal(size=len(population.beta)), 0.3)
    data, scores = population.draw(rng), score(population, fit)
    losses = (data.y - fit.predict(data.X)) ** 2
    risk = np.sum(scores["prediction_error"] ** 2)
    assert abs(losses.mean() - risk - population.sigma**2) < 4 * stats.sem(losses)
    assert data.y.var() == pytest.approx(3 * population.sigma**2, rel=0.03)
    assert scores["pve"] == pytest.approx(1 - (risk + population.sigma**2) / (3 * population.sigma**2))
    assert scores["relative_risk"] == pytest.approx(risk / (2 * population.sigma**2))


def test_a_linear_fit_has_the_same_risk_on_the_evaluation_points():
    rng = np.random.default_rng(2)
    population = Collinear(p=9, rho=0.7).population(rng)
    fit = LinearFit(rng.normal(size=9), 0.4)
    points, errors = scorer(population).points(), scorer(population).errors(fit)
    assert np.mean((fit.predict(points.X) - points.signal) ** 2) == pytest.approx(errors @ errors, rel=1e-10)


@pytest.mark.parametrize(("unit_norm", "diagonal"), [(False, 30), (True, 1)])
def test_orthogonal_is_exact_in_the_sample(unit_norm, diagonal):
    rng = np.random.default_rng(3)
    X = Orthogonal(n=30, p=29, unit_norm=unit_norm).population(rng).draw(rng).X
    np.testing.assert_allclose(X.T @ X, diagonal * np.eye(29), atol=1e-10)
    np.testing.assert_allclose(X.sum(axis=0), 0, atol=1e-10)


@pytest.mark.parametrize("n", [8, 40])
def test_fixed_x_redraws_only_the_noise_and_scores_on_its_rows(n):
    rng = np.random.default_rng(4)
    population = Collinear(n=n, p=12, fixed_x=True).population(rng)
    first, second, fit = population.draw(rng), population.draw(rng), LinearFit(rng.normal(size=12), -1.0)
    assert np.array_equal(first.X, second.X) and not np.array_equal(first.y, second.y)
    in_sample = np.mean((fit.predict(first.X) - first.X @ population.beta) ** 2)
    assert np.sum(scorer(population).errors(fit) ** 2) == pytest.approx(in_sample)


@pytest.mark.parametrize(
    ("keys", "law"),
    [
        ({"noise": "gaussian"}, stats.norm(scale=2)),
        ({"noise": "t", "nu": 5.0}, stats.t(5, scale=2 * 0.6**0.5)),
        ({"noise": "laplace"}, stats.laplace(scale=2**0.5)),
    ],
)
def test_sigma_is_the_sd_whatever_the_law(keys, law):
    rng = np.random.default_rng(5)
    assert law.std() == pytest.approx(2)
    assert (
        stats.kstest(Independent(n=50_000, p=1, s=0, sigma=2.0, **keys).population(rng).draw(rng).y, law.cdf).pvalue
        > 1e-4
    )


@pytest.mark.parametrize(
    ("keys", "beta"),
    [
        ({"beta": [3.0, 1.5]}, [3, 1.5, 0, 0, 0]),
        ({"beta": "first", "s": 2, "norm2": 8.0}, [2, 2, 0, 0, 0]),
        ({"beta": "spaced", "s": 3}, [1, 0, 1, 0, 1]),
        ({"beta": "falling", "s": 3}, [10, 5.25, 0.5, 0, 0]),
        ({"beta": "tapered", "s": 2}, [1, 1, 0.5, 0.25, 0.125]),
        ({"beta": "dense", "strength": 0.2}, [0.2] * 5),
        ({"beta": "alternating"}, [1, -1, 1, -1, 1]),
        ({"beta": "harmonic", "s": 4}, [1, 1 / 2, 1 / 3, 1 / 4, 0]),
    ],
)
def test_coefficient_patterns(keys, beta):
    np.testing.assert_allclose(Independent(p=5, **keys).coefficients(), beta)


@pytest.mark.parametrize(
    ("coef", "expected"),
    [
        ([1, -2, 0, 0], [1, 1, 0, 0, 0, 2]),
        ([1, 2, 0, 0], [1, 0, 0, 0, 0, 2]),
        ([1, 0, 3, 4], [0, 0, 2, 1, 2 / 3, 3]),
        ([0, 0, 0, 0], [0, 0, 0, 2, 0, 0]),
    ],
)
def test_selection_measures(coef, expected):
    scores = score(Independent(p=4, beta=[2.0, -1.0]).population(None), LinearFit(np.array(coef, float), 0.0))
    names = ["exact_recovery", "sign_recovery", "false_positives", "false_negatives", "fdr", "size"]
    assert [scores[name] for name in names] == pytest.approx(expected)
