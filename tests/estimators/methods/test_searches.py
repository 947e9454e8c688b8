"""Searches over subsets, against brute force."""

import itertools

import numpy as np
import pytest
import scipy
from estimators.support import (
    HARD,
    close,
    correlated,
    hard_design,
    least_rss,
    least_squares,
    regression,
    rss,
    standardised,
    support,
    tuning,
)

from shrinklab import estimators as sl
from shrinklab.estimators import kernels
from shrinklab.estimators.core.errors import OutOfBudget
from shrinklab.estimators.methods import best_subset, stepwise, streamwise

DESIGNS = pytest.mark.parametrize("kind", HARD)


def achieved(X, y, supports):
    return np.array([rss(X, y, np.flatnonzero(row)) for row in supports])


@DESIGNS
@pytest.mark.parametrize("seed", range(4))
def test_each_exact_search_equals_enumeration(kind, seed):
    X, y = hard_design(kind, seed)
    sample = sl.Sample(X, y)
    least = least_rss(X, y, sample.rank)
    for cap in (1, 3, sample.rank):
        path = tuning(best_subset.best_subset, X, y, max_size=cap).path
        close(path.deviance, least[: cap + 1], 1e-11)
        assert (path.sizes <= path.grid).all()
        for search in ["listing"] + ["bounding"] * ("wide" not in kind):  # with no guesses to lean on
            best, supports = np.full(cap + 1, sample.gram.yy), np.zeros((cap + 1, 10), bool)
            if search == "listing":
                kernels.enumerate_subsets(sample.gram, best, supports)
            else:
                assert best_subset._bound(sample, np.flatnonzero(sample.varies), best, supports, 10**8)
            close(achieved(X, y, supports), least[: cap + 1], 1e-11)
            assert (supports.sum(axis=1) <= np.arange(cap + 1)).all()


@pytest.mark.parametrize("kind", ["plain", "correlated", "duplicates", "one_hot", "ties"])
def test_branch_and_bound_equals_the_enumeration_kernel_on_more_columns(kind):
    for seed in range(6):
        X, y = hard_design(kind, seed, p=16)
        best, supports = np.full(17, np.inf), np.zeros((17, 16), bool)
        kernels.enumerate_subsets(sl.Sample(X, y).gram, best, supports)
        close(tuning(best_subset.best_subset, X, y).path.deviance, achieved(X, y, supports), 1e-11)


@pytest.mark.parametrize("gap", [1e-2, 1e-3, 1e-4])
def test_best_subset_with_columns_that_all_but_coincide(gap):
    for seed in range(4):
        X, y = hard_design("plain", seed, p=12)
        y = y + 5 * X[:, 11] + 3 * X[:, 10]
        X[:, 11], X[:, 10] = X[:, 0] + gap * X[:, 11], X[:, 1] - X[:, 2] + gap * X[:, 10]
        best, supports = np.full(13, np.inf), np.zeros((13, 12), bool)
        kernels.enumerate_subsets(sl.Sample(X, y).gram, best, supports)
        path = tuning(best_subset.best_subset, X, y).path
        close(achieved(X, y, path.coef), achieved(X, y, supports), 1e-15 / gap**2)


def test_fifty_columns_in_all_sizes():
    """With orthogonal columns the answer is known; with correlated ones it is at least as good as any heuristic."""
    rng = np.random.default_rng(0)
    X = correlated(rng, 150, 50, 0.35)
    y = X[:, ::2] @ np.linspace(2, 0.1, 25) + rng.standard_normal(150)
    path = tuning(best_subset.best_subset, X, y).path
    rivals = [tuning(f, X, y, max_size=50).path.deviance for f in (stepwise.swap_subset, stepwise.backward)]
    assert path.sizes.tolist() == list(range(51)) and (path.deviance <= np.min(rivals, axis=0) * (1 + 1e-10)).all()
    close(path.deviance[49], min(rss(X, y, columns) for columns in itertools.combinations(range(50), 49)))
    Q = np.linalg.qr(standardised(X))[0]
    ranks = np.argsort(np.argsort(-np.abs(y @ Q)))
    assert np.array_equal(tuning(best_subset.best_subset, Q, y).path.coef != 0, ranks < np.arange(51)[:, None])


def test_many_columns_under_a_size_cap():
    X, y = regression(n=40, p=300, sigma=0.1)
    X[:, 298] = X[:, 299] + y / 20  # a pair that is useless one at a time
    assert support(sl.BestSubset(size=2).fit(X, y)) == [298, 299] != support(sl.Stepwise(size=2).fit(X, y))


@pytest.mark.parametrize(("n", "p"), [(500, 200), (40, 60)])
def test_a_search_beyond_reach_is_refused(n, p):
    with pytest.raises(OutOfBudget, match=r"beyond best_subset's reach.*swap_subset"):
        best_subset.best_subset.traits.reach(n, p, {"max_size": None, "budget": 50_000_000})
    with pytest.raises(OutOfBudget, match=r"beyond best_subset's reach.*SwapSubset"):
        sl.BestSubset().fit(*regression(n=n, p=p))


def test_a_search_that_runs_out_of_budget_fails():
    with pytest.raises(OutOfBudget, match="budget of 50 nodes") as error:
        sl.BestSubset(budget=50, criterion="bic").fit(*regression(p=30))
    assert error.value.status == "out_of_budget"


@DESIGNS
def test_no_exchange_improves_a_swap_subset(kind):
    for seed in range(5):
        X, y = hard_design(kind, seed)
        path = tuning(stepwise.swap_subset, X, y).path
        close(path.deviance, achieved(X, y, path.coef))
        for coef, own in zip(path.coef[1:], path.deviance[1:], strict=True):
            inside = set(np.flatnonzero(coef))
            exchanges = [inside ^ {i, j} for i in inside for j in set(range(10)) - inside]
            assert all(rss(X, y, columns) >= own - 1e-10 * path.deviance[0] for columns in exchanges)


@DESIGNS
def test_each_forward_step_is_the_best(kind):
    for seed in range(5):
        X, y = hard_design(kind, seed)
        path, inside = tuning(stepwise.forward, X, y).path, set()
        for coef, own in zip(path.coef[1:], path.deviance[1:], strict=True):
            assert abs(own - min(rss(X, y, inside | {j}) for j in range(10))) <= 1e-10 * path.deviance[0]
            inside |= set(np.flatnonzero(coef))


@pytest.mark.parametrize("kind", HARD[:5])
def test_each_backward_step_is_the_best(kind):
    for seed in range(5):
        X, y = hard_design(kind, seed)
        path = tuning(stepwise.backward, X, y).path
        close(path.deviance[-1], rss(X, y, range(10)), 1e-9 * path.deviance[0] / path.deviance[-1])
        for size in np.flatnonzero(path.sizes == path.grid)[1:]:
            inside = set(np.flatnonzero(path.coef[size]))
            assert abs(path.deviance[size - 1] - min(rss(X, y, inside - {j}) for j in inside)) <= 1e-10 * rss(X, y, [])


@pytest.mark.parametrize("kind", [kind for kind in HARD if "ties" not in kind])
def test_streamwise_accepts_what_pays_its_cost(kind):
    X, y = hard_design(kind, 0)
    path = tuning(streamwise.streamwise, X, y, first=[7], last=[0]).path
    for cost, fit in zip(path.grid, path.fit(slice(None)).coef, strict=True):
        inside = []
        for j in [7, 1, 2, 3, 4, 5, 6, 8, 9, 0]:
            inside += [j] * bool(rss(X, y, inside) - rss(X, y, [*inside, j]) > cost)
        close(fit, least_squares(X, y, inside)[0], 1e-7)


@pytest.mark.parametrize("seed", range(8))
def test_alpha_investing_follows_its_rule(seed):
    X, y = regression(seed, n=50, p=80, sigma=2)
    y = y + X[:, 10::10].sum(axis=1)
    wealth, inside = 0.5, []
    for j in range(80):
        level, spare, after = wealth / (2 * (j + 1)), 50 - len(inside) - 2, rss(X, y, [*inside, j])
        passes = bool(scipy.stats.f.sf(spare * (rss(X, y, inside) / after - 1), 1, spare) < level)
        wealth, inside = wealth - level + 0.5 * passes, inside + [j] * passes
    close(sl.Streamwise(rule="alpha_investing").fit(X, y).coef_, least_squares(X, y, inside)[0])


@pytest.mark.parametrize(("step", "epsilon"), [(1, None), (0.1, None), (1, 0.01)])
@pytest.mark.parametrize("p", [6, 90])
def test_stagewise_takes_its_steps(step, epsilon, p):
    X, y = regression(p=p)
    Z, coef = standardised(X), np.zeros(p)
    for _ in range(40):
        slopes = (y - Z @ coef) @ Z / len(y)
        j, longest = np.abs(slopes).argmax(), (epsilon or np.inf) * y.std()
        coef[j] += np.clip(step * slopes[j], -longest, longest)
    fit = sl.Stagewise(lam=0, step=step, epsilon=epsilon, max_steps=40).fit(X, y)
    close(fit.coef_ * X.std(axis=0), coef)
    assert fit.steps_ == 40
