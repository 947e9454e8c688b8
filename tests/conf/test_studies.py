"""The study files that are shipped."""

import math

import pytest
from scipy import integrate, stats
from support import plan

from shrinklab.bench.planning.library import Library


@pytest.mark.parametrize("name", Library().files("study"))
def test_a_shipped_study_plans_with_nothing_left_out(name):
    study = plan(f"study={name}")
    assert study.title and study.description and not study.notes


@pytest.mark.parametrize(
    ("name", "n", "p", "s", "subsets"),
    [
        ("htt_low", 100, 10, 5, "best_subset"),
        ("htt_medium", 500, 100, 5, "swap_subset"),
        ("htt_high5", 50, 1000, 5, "swap_subset"),
        ("htt_high10", 100, 1000, 10, "swap_subset"),
    ],
)
def test_the_four_subset_studies_differ_only_in_size_and_search(name, n, p, s, subsets):
    cells = [setting.keys(cell) for setting, cell in plan(f"study={name}").cells()]
    fixed = ("design.n", "design.p", "design.s", "criterion", "estimator.fit_intercept")
    assert {tuple(keys[key] for key in fixed) for keys in cells} == {(n, p, s, "validation", False)}
    assert {keys["estimator"] for keys in cells} == {subsets, "forward", "lasso", "relaxed_lasso"}
    assert len(cells) == 4 * 10 * 4


def test_efrons_values_follow_from_his_formulas():
    study = plan("study=efron")
    (n, p), values = study.settings[0].shape, {tuple(one.where.values()): one.value for one in study.published}
    for delta in (setting.design.keys["delta"] for setting in study.settings):
        integral = integrate.quad(lambda x, d: stats.norm.pdf(x) / math.cosh(d * x / 2), -12, 12, (delta,))[0]
        efficiency = (1 + delta**2 / 4) * math.exp(-(delta**2) / 8) * integral
        lda = p * (1 + delta**2 / 4) * stats.norm.pdf(delta / 2) / (n * delta)
        assert (values[delta, "lda"], values[delta, "logistic_mle"]) == pytest.approx((lda, lda / efficiency), 1e-3)
        assert f"{efficiency:.3f}" in study.description
