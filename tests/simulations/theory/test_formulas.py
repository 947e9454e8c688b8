"""Each formula against values that were computed apart from it, and against the others where they meet."""

import math

import numpy as np
import pytest
from scipy.linalg import toeplitz

from shrinklab.simulations.theory.discriminant import lda_error
from shrinklab.simulations.theory.lasso import donoho_tanner, state_evolution
from shrinklab.simulations.theory.least_squares import least_squares_risk, ridge_risk, with_intercept
from shrinklab.simulations.theory.logistic import existence_threshold, inflation


def ones(s, p):
    return 1.0 * (np.arange(p) < s)


def test_least_squares_with_an_intercept():
    n, p = 30, 7
    expected = 4 * ((1 + 1 / n) * (n - 2) / (n - p - 2) - 1)
    assert with_intercept(least_squares_risk(n - 1, p, 2.0), n, 2.0) == pytest.approx(expected)


def test_ridge_on_correlated_features():
    s, vectors = np.linalg.eigh(toeplitz(0.5 ** np.arange(50)))
    assert ridge_risk(100, s, ones(5, 50) @ vectors, 1, 10) == pytest.approx(0.5611, abs=5e-5)


@pytest.mark.parametrize("lam", [0, 1e-9])
@pytest.mark.parametrize(("p", "risk"), [(50, 1), (101, 5 / 101 + 100), (400, 5 * 0.75 + 1 / 3)])
def test_ridge_without_a_penalty_descends_twice(lam, p, risk):
    assert ridge_risk(100, np.ones(p), ones(5, p), 1, lam) == pytest.approx(risk, rel=1e-5)


def test_the_peak_is_infinite():
    assert ridge_risk(100, np.ones(100), ones(5, 100), 1, 0) == math.inf


def test_state_evolution():
    assert state_evolution(100, ones(10, 200), 1, 40).risk == pytest.approx(0.914, abs=5e-4)
    assert state_evolution(100, ones(10, 200), 1, 1e300) == pytest.approx((10, 0))
    assert state_evolution(100, ones(10, 50), 1, 1e-6) == pytest.approx((1, 50), rel=1e-4)


def test_noiseless_state_evolution_turns_at_donoho_and_tanners_boundary():
    s = int(1000 * donoho_tanner(0.5))
    below, above = (state_evolution(1000, ones(count, 2000), 0, 1e-6).risk for count in (s - 5, s + 5))
    assert below < 1e-6 and above > 1


@pytest.mark.parametrize(("delta", "rho"), [(0.1, 0.189), (0.25, 0.267), (0.5, 0.386), (0.75, 0.534)])
def test_donoho_and_tanners_boundary(delta, rho):
    assert donoho_tanner(delta) == pytest.approx(rho, abs=5e-4)


def test_ldas_error():
    assert lda_error(0.5, 3) == pytest.approx(0.1687, abs=5e-5)
    assert lda_error(0, 0) == 0.5


@pytest.mark.parametrize(("gamma", "h"), [(0, 0.5), (1, 0.439), (2, 0.345), (5**0.5, 0.326), (5, 0.185), (10, 0.099)])
def test_where_the_mle_exists(gamma, h):
    assert existence_threshold(gamma) == pytest.approx(h, abs=5e-4)


def test_inflation():
    assert [inflation(kappa, 5**0.5) for kappa in (0.1, 0.2)] == pytest.approx([1.168, 1.499], abs=5e-4)
    assert inflation(0.33, 5**0.5) is None
