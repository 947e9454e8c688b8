"""The budget criterion."""

import numpy as np
import pytest
from scipy import optimize

from shrinklab.estimators.core.errors import BadData
from shrinklab.estimators.core.method import Method
from shrinklab.estimators.core.tuning import Problem, Tuning
from shrinklab.estimators.criteria import budget
from shrinklab.estimators.methods.lasso import lasso, relaxed_lasso
from shrinklab.estimators.methods.least_squares import ridge
from shrinklab.estimators.methods.streamwise import streamwise


def spend(function, X, y, **keys):
    tuning = Tuning(Problem(X, y), Method.of(function, standardize=False))
    choice = tuning.choose(budget, **keys)
    return choice.path.fit(choice.point).coef, tuning.penalty(choice)


@pytest.fixture
def orthonormal():
    X = np.random.default_rng(0).standard_normal((30, 3))
    X = np.linalg.qr(X - X.mean(axis=0))[0]
    return X, 7 + X @ [5, -3, 2]


@pytest.mark.parametrize(
    ("fraction", "coef", "lam"),
    [(1, [5, -3, 2], 0), (0.7, [4, -2, 1], 2), (0.3, [2.5, -0.5, 0], 5), (0.1, [1, 0, 0], 8)],
)
def test_the_lasso_is_soft_thresholded_down_to_its_budget(orthonormal, fraction, coef, lam):
    found, penalty = spend(lasso, *orthonormal, fraction=fraction)
    assert (*found, penalty) == pytest.approx((*coef, lam), abs=1e-9)
    assert np.count_nonzero(found) == np.count_nonzero(coef)


@pytest.mark.parametrize("fraction", [1e-7, 0.25, 0.99999])
def test_ridge_is_scaled_by_the_fraction_even_beyond_its_grid(orthonormal, fraction):
    found, penalty = spend(ridge, *orthonormal, fraction=fraction)
    assert (*found, penalty) == pytest.approx((*fraction * np.array([5, -3, 2]), 1 / fraction - 1), rel=1e-7)


@pytest.mark.parametrize(("function", "order"), [(lasso, 1), (ridge, 2)])
def test_the_fit_solves_the_constrained_problem(function, order):
    rng = np.random.default_rng(1)
    X = (rng.standard_normal((40, 4)) + rng.standard_normal((40, 1))) * [1, 2, 0.5, 1]
    X -= X.mean(axis=0)
    y = X @ [1, -0.5, 0.3, 0] + rng.standard_normal(40)
    allowance = 0.4 * np.linalg.norm(np.linalg.lstsq(X, y)[0], order)
    parts = optimize.minimize(  # w is the positive part less the negative part, which makes both norms smooth
        lambda v: np.mean((y - X @ (v[:4] - v[4:])) ** 2),
        np.full(8, 0.01),
        bounds=[(0, None)] * 8,
        constraints={"type": "ineq", "fun": lambda v: allowance**order - np.sum(v**order)},
        tol=1e-13,
    ).x
    assert spend(function, X, y, fraction=0.4)[0] == pytest.approx(parts[:4] - parts[4:], abs=1e-5)


def test_the_norm_can_be_chosen(orthonormal):
    assert np.linalg.norm(spend(lasso, *orthonormal, fraction=0.5, norm=2)[0]) == pytest.approx(38**0.5 / 2)


def test_a_norm_that_jumps_stays_within_the_budget(orthonormal):
    assert spend(streamwise, *orthonormal, fraction=0.7)[0] == pytest.approx([5, 0, 0])


def test_a_constant_response_has_nothing_to_spend(orthonormal):
    assert not spend(lasso, orthonormal[0], np.ones(30))[0].any()


def test_a_second_tuned_parameter_is_refused(orthonormal):
    with pytest.raises(BadData, match="second parameter"):
        spend(relaxed_lasso, *orthonormal)
