"""The reference routes, on problems whose answer is known."""

import numpy as np
from numpy.testing import assert_allclose

from shrinklab.bench.books.shrinkage.routes.brute_force import all_rss, all_subsets, subset_number, unreachable_sizes
from shrinklab.bench.books.shrinkage.routes.class_data import GaussianClasses, separator
from shrinklab.bench.books.shrinkage.routes.numerics import project
from shrinklab.bench.books.shrinkage.routes.regression_data import reg, with_ones


def test_enumeration_matches_a_separate_fit_of_every_subset():
    X, y = next(reg(np.random.default_rng(0)))
    subsets = all_subsets(8)
    assert_allclose(all_rss(X, y), [np.linalg.lstsq(with_ones(X[:, subset]), y)[1][0] for subset in subsets])
    assert [subset_number(subset) for subset in subsets] == list(range(256))


def test_sizes_above_the_convex_hull_are_unreachable():
    assert unreachable_sizes(np.array([10.0, 5, 2, 1])) == 0
    assert unreachable_sizes(np.array([10.0, 9, 2, 1])) == 1
    assert unreachable_sizes(np.array([10.0, 9, 8, 0])) == 2


def test_projection_moves_only_what_is_over_budget():
    w = np.array([[3.0, -4.0]] * 3)
    assert_allclose(project(w, np.array([0.5, 3, 8]), 1), [[0, -0.5], [1, -2], [3, -4]])
    assert_allclose(project(w, np.array([1, 25, 30]), 2), [[0.6, -0.8], [3, -4], [3, -4]])


def test_only_separable_data_get_a_certificate():
    X, y = np.arange(4.0)[:, None], np.array([-1, -1, 1, 1])
    assert np.all(y * (with_ones(X) @ separator(X, y)) > 0)
    assert separator(X, np.array([-1, 1, -1, 1])) is None


def test_an_exact_sample_has_the_population_moments():
    classes = GaussianClasses.of([0.3, 0.7], np.eye(2, 3), [1, 2])
    estimate = GaussianClasses.estimated(*classes.sample(np.random.default_rng(0), 50, exact=True))
    for name in ("priors", "means", "covariances"):
        assert_allclose(getattr(estimate, name), getattr(classes, name), atol=1e-12)
