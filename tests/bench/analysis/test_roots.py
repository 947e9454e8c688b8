"""The search for roots, on functions whose roots are known and whose noise is shared between points."""

import math

import numpy as np
import pytest
from support import mean_of

from shrinklab.bench.analysis.roots import Range, find_roots

SIZES, UNIT = Range(20, 2000, True, 0.02), Range(0, 1, False, 0.02)


def search(function, span, seed=0, noise=lambda x: 1.0, max_reps=20_000):
    """What was found, and the most replications that each point had."""
    draws, used = np.random.default_rng(seed).standard_normal((2, max_reps)), {}

    def estimate(x, reps):
        used[x] = max(reps, used.get(x, 0))
        angle = (span.place(x) - span.place(span.low)) / (span.place(span.high) - span.place(span.low))
        return mean_of(function(x) + noise(x) * (math.cos(angle) * draws[0, :reps] + math.sin(angle) * draws[1, :reps]))

    asking = find_roots(span, 100, max_reps)
    points = next(asking)
    try:
        while True:
            points = asking.send([estimate(*point) for point in points])
    except StopIteration as done:
        return done.value, used


KNOWN = {
    "falling": (lambda n: 23 / (n - 22 * (n > 40)) - 0.1, lambda n: 7 / n, SIZES, 252),
    "curved": (lambda x: math.exp(6 * x) - math.exp(6 * 0.37), lambda x: 10.0, UNIT, 0.37),
    "step": (lambda x: math.tanh(40 * (x - 0.71)), lambda x: 2.0, UNIT, 0.71),
    "shallow": (lambda x: 0.5 - x, lambda x: 1.0, UNIT, 0.5),
}


@pytest.mark.parametrize("name", KNOWN)
def test_the_interval_covers_the_root(name):
    function, noise, span, true = KNOWN[name]
    found = [search(function, span, seed, noise)[0].roots for seed in range(400)]
    covered = [any(root.low <= true <= root.high for root in roots) for roots in found]
    assert 0.92 <= np.mean(covered) <= 0.99
    assert np.mean([len(roots) == 1 for roots in found]) >= 0.98


def test_the_interval_is_as_narrow_as_asked_and_the_replications_are_spent_near_the_root():
    function, noise, span, true = KNOWN["falling"]
    found, used = search(function, span, noise=noise)
    [root] = found.roots
    assert root.is_precise and not root.rises and root.high - root.low <= 0.04 * root.value
    assert all(abs(x / true - 1) < 0.2 for x, reps in used.items() if reps > 100)


def test_a_root_that_the_replications_cannot_pin_down_is_not_called_precise():
    [root] = search(lambda x: 0.5 - x, UNIT, max_reps=400)[0].roots
    assert not root.is_precise and root.reps == 400 and root.high - root.low > 0.1


def test_a_change_of_sign_that_took_more_replications_to_see_is_narrowed_like_any_other():
    roots = [root for seed in range(60) for root in search(lambda x: 0.9 - x, UNIT, seed)[0].roots]
    assert len(roots) > 40 and all(root.is_precise or root.reps == 20_000 for root in roots)


def test_a_stretch_on_which_the_function_is_zero_is_not_taken_for_a_precise_root():
    [root] = search(lambda x: math.floor(5 * x) - 2, UNIT, noise=lambda x: 0.0, max_reps=400)[0].roots
    assert not root.is_precise and root.low < 0.41 and root.high > 0.55


def test_each_of_several_roots_is_found():
    roots = search(lambda x: math.sin(10 * x - 1), UNIT, noise=lambda x: 0.1)[0].roots
    assert [root.value for root in roots] == pytest.approx([(1 + k * math.pi) / 10 for k in range(3)], abs=0.02)
    assert [root.rises for root in roots] == [True, False, True]


def test_no_root_costs_only_the_scan():
    found, used = search(lambda x: 1 + x, UNIT)
    assert not found.roots and not found.doubtful and set(found.signs.values()) == {1} and set(used.values()) == {100}


def test_pure_noise_seldom_has_a_root():
    assert np.mean([bool(search(lambda x: 0.0, UNIT, seed)[0].roots) for seed in range(200)]) <= 0.05


def test_a_function_without_noise_is_solved_to_the_tolerance():
    [root] = search(lambda x: x**2 - 0.5, UNIT, noise=lambda x: 0.0)[0].roots
    assert root.low <= math.sqrt(0.5) <= root.high and root.high - root.low < 0.03


def test_points_where_the_function_is_undefined_are_passed_over():
    found, _ = search(lambda n: math.nan if n < 50 else 300 - n, SIZES)
    assert found.roots[0].value == pytest.approx(300, abs=1) and found.doubtful == found.undefined == [20, 36]
