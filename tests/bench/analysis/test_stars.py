"""Stars: the best keeps its own in 95% of studies, and a clear loser has none."""

import itertools

import numpy as np
import pytest
from scipy import stats
from support import summaries

from shrinklab.bench.analysis.stars import may_be_best, sign_flip_p_value
from shrinklab.bench.analysis.statistics import Terms


def stars(losses, **how):
    return may_be_best([Terms(np.flatnonzero(~np.isnan(row)), row[~np.isnan(row)], **how) for row in losses], -1)


@pytest.mark.parametrize("methods", [2, 5, 24])
@pytest.mark.parametrize("law", ["normal", "lognormal"])
def test_each_of_many_equal_methods_keeps_its_star(methods, law):
    rng = np.random.default_rng(0)
    kept = [np.mean(stars(getattr(rng, law)(size=(methods, 100)))) for _ in range(2400 // methods)]
    assert 0.95 - 2 * stats.sem(kept) <= np.mean(kept) < 0.995


def test_a_worse_method_loses_its_star():
    rng = np.random.default_rng(1)
    assert stars(rng.normal(size=(3, 200)) + np.array([[0], [0], [1]]))[2] is False


def test_one_wild_draw_does_not_save_a_method_that_nearly_always_loses():
    rng = np.random.default_rng(2)
    losses = rng.normal(size=(2, 200)) + np.array([[0], [3]])
    losses[1, 0] = 1e9
    assert stars(losses) == [True, False]


@pytest.mark.parametrize("seed", range(4))
def test_the_p_value_agrees_with_every_flip_counted(seed):
    differences = np.random.default_rng(seed).standard_t(2, size=14) + 0.7
    signs = np.array(list(itertools.product([-1, 1], repeat=14)))
    exact = np.mean(signs @ np.abs(differences) >= differences.sum() - 1e-9)
    assert sign_flip_p_value(differences) == pytest.approx(exact, abs=4 * np.sqrt(exact / 4000) + 1e-3)


def test_methods_are_compared_only_on_the_draws_that_both_have():
    hardness = np.linspace(0, 10, 100)
    fails_on_hard_draws = np.where(hardness < 5, hardness + 0.1, np.nan)
    assert stars(np.array([hardness, fails_on_hard_draws])) == [True, False]


def test_a_difference_that_a_group_shares_counts_once():
    rng = np.random.default_rng(3)
    kept = [stars(np.repeat(rng.normal(size=(2, 25)), 4, axis=1), group_size=4)[0] for _ in range(300)]
    assert np.mean(kept) > 0.94


def test_least_squares_that_loses_every_draw_is_marked_and_has_no_star():
    ols, ridge = summaries("design=independent", "design.n=50", "design.p=49", "estimator=ols,ridge")
    assert "nearly as many features" in ols.marks["risk"] and ols.estimates["risk"].mean > 50 and "risk" not in ols.tied
    assert "risk" in ridge.tied and "risk" not in ridge.marks


def test_a_rate_that_never_varied_has_width_and_no_star():
    for cell in summaries("estimator=ols,ridge", "criterion=gcv", "reps=100"):
        rate = cell.estimates["exact_recovery"]
        assert rate.mean == 0 and 0.025 < rate.margin < 0.04 and "exact_recovery" not in cell.tied
        assert cell.estimates["size"].se == 0


def test_rounding_error_wins_no_star():
    cells = summaries(
        "design=independent", "design.sigma=0", "estimator=ols,true_support,ridge", "criterion=gcv", "reps=20"
    )
    exact = [cell for cell in cells if cell.cell.estimator.name != "ridge"]
    assert all(cell.estimates["risk"].mean < 1e-20 for cell in exact)
    assert len({"risk" in cell.unbeaten for cell in exact}) == 1
