"""Medians, quantiles and SDs, ratios and the share of draws won: their values, and how often their intervals cover."""

import numpy as np
import pytest
from scipy import stats
from support import NO_MLFLOW, plan, shrinklab, simulate, summaries, summary

from shrinklab import bench
from shrinklab.bench.analysis import marks
from shrinklab.bench.analysis.distribution import is_too_skewed, summary_terms
from shrinklab.bench.analysis.pairs import Pairs
from shrinklab.bench.analysis.ratios import median_ratio, ratio_of_cells, share_won
from shrinklab.bench.analysis.stars import may_be_best
from shrinklab.bench.analysis.statistics import Terms
from shrinklab.bench.measures import summary_in

LAWS = {"normal": stats.norm(), "skewed": stats.chi2(4), "no mean": stats.cauchy(), "count": stats.poisson(4.6)}


def coverage(estimates, truth):
    return np.mean([abs(one.mean - truth) <= one.margin or bool(one.mark) for one in estimates])


def summarised(values, level, group_size=1):
    return summary_terms(Terms(np.arange(len(values)), values.astype(float), group_size), level)


@pytest.mark.parametrize("law", LAWS)
@pytest.mark.parametrize("level, count", [(0.5, 30), (0.5, 200), (0.9, 100), (0.025, 400)])
def test_a_quantiles_interval_covers(law, level, count):
    samples = LAWS[law].rvs((1000, count), random_state=0)
    found = [summarised(values, level).estimate() for values in samples]
    np.testing.assert_allclose([one.mean for one in found], np.quantile(samples, level, axis=1), atol=1e-9)
    assert not any(one.mark for one in found)
    assert 0.925 < coverage(found, LAWS[law].ppf(level)) < (1.01 if law == "count" else 0.985)


@pytest.mark.parametrize("law", ["normal", "skewed", "count"])
def test_an_sds_interval_covers(law):
    samples = LAWS[law].rvs((1000, 200), random_state=0)
    found = [summarised(values, None).estimate() for values in samples]
    np.testing.assert_allclose([one.mean for one in found], samples.std(axis=1, ddof=1))
    assert 0.925 < coverage(found, LAWS[law].std()) < 0.975


@pytest.mark.parametrize(
    "law", [stats.norm(), stats.chi2(3), stats.lognorm(0.75)], ids=["normal", "skewed", "lognormal"]
)
@pytest.mark.parametrize("count", [20, 50, 200, 1000])
def test_an_sd_holds_or_is_marked(law, count):
    samples = law.rvs((600, count), random_state=0)
    found = (summarised(values, None).estimate().marked("skewed" * is_too_skewed(values)) for values in samples)
    assert coverage(found, law.std()) > 0.925


def test_a_median_covers_where_groups_share_their_noise():
    rng = np.random.default_rng(0)
    samples = rng.normal(size=(1000, 200)) + rng.normal(size=(1000, 50)).repeat(4, axis=1)
    assert 0.925 < coverage([summarised(values, 0.5, 4).estimate() for values in samples], 0) < 0.98


@pytest.mark.parametrize("noise", [1e-4, 0.01, 0.1, 1])
def test_a_difference_of_medians_covers(noise):
    rng = np.random.default_rng(0)
    first = rng.normal(size=(1000, 200))
    second = first + noise * rng.normal(size=first.shape)
    gaps = [
        Pairs(summarised(np.exp(a), 0.5), summarised(np.exp(b), 0.5)).difference()
        for a, b in zip(first, second, strict=True)
    ]
    assert 0.925 < coverage(gaps, 0) < (0.998 if noise >= 0.1 else 1.01)  # it is wide for all but equal methods
    pairs = ([summarised(a, 0.5), summarised(b, 0.5)] for a, b in zip(first[:400], second, strict=False))
    assert np.mean([may_be_best(pair, -1)[0] for pair in pairs]) > 0.95


@pytest.mark.parametrize(
    "name, expected",
    [("risk_q90", 0.9), ("risk_q5", 0.05), ("risk_q025", 0.025), ("risk_q975", 0.975), ("risk_q10", 0.1)],
)
def test_a_quantiles_name(name, expected):
    assert summary_in(name) == ("risk", expected)


@pytest.mark.parametrize("name", ["risk_q100", "risk_q0", "bias2_median", "rsk_median", "risk_median_sd"])
def test_what_is_no_summary_is_refused(name):
    with pytest.raises(bench.InputError, match=name):
        plan(f"table.measures={name}")


def test_a_tail_marks_a_mean_and_an_sd_but_no_median():
    words = "design.noise=t", "estimator=ols,lasso", "criterion=bic", "reps=60"
    ols, lasso = summaries(*words, "table.measures=[risk_median,risk_sd,risk_q99]")
    found = {name: ols.estimates[f"risk{name}"].mark for name in ("", "_sd", "_median", "_q99")}
    assert found == {"": marks.HEAVY_NOISE, "_sd": marks.HEAVY_NOISE, "_median": "", "_q99": marks.EXTREME_QUANTILE}
    assert "risk_median" in lasso.tied - ols.tied


def test_ratios_and_wins_against_plain_arithmetic():
    (_, lasso), (_, ols) = simulate("design.n=40", "design.p=6", "estimator=lasso,ols", "criterion=bic", "reps=300")
    sides, ratios = (lasso.results, ols.results), lasso["risk"] / ols["risk"]
    ratio, low, high = ratio_of_cells(*sides, "risk")
    draws = np.random.default_rng(0).integers(300, size=(4000, 300))
    again = lasso["risk"][draws].mean(axis=1) / ols["risk"][draws].mean(axis=1)
    assert ratio.mean == pytest.approx(lasso["risk"].mean() / ols["risk"].mean())
    np.testing.assert_allclose([low, high], np.quantile(again, [0.025, 0.975]), atol=0.25 * ratio.se)
    assert median_ratio(*sides, "risk").mean == pytest.approx(np.median(ratios))
    assert share_won(*sides, "risk").mean == pytest.approx(np.mean(ratios < 1))
    assert share_won(*sides, "false_negatives").mean == pytest.approx(np.mean(lasso["false_negatives"] == 0) / 2)
    assert np.isnan(share_won(*sides, "variance").mean)
    assert ratio_of_cells(*sides, "false_negatives")[0].mark == marks.NOT_POSITIVE


def test_summaries_come_from_the_store_and_reach_every_table(tmp_path, monkeypatch):
    shrinklab(tmp_path, "run", "study=fan_li", "reps=60", "--jobs", "1")
    assert "Risk over that of OLS, median" in (tmp_path / "results/reports/fan_li/summary.tex").read_text()
    first = summary(tmp_path, "fan_li")
    done = shrinklab(tmp_path, "report", "--measures", "risk_q90,size_sd")
    monkeypatch.setenv(*next(iter(NO_MLFLOW.items())))
    each = bench.load(out=tmp_path / "results").groupby(["case", "estimator", "criterion"], sort=False)
    table = summary(tmp_path, "fan_li")
    np.testing.assert_allclose(table["risk_q90"], each["risk"].quantile(0.9))
    np.testing.assert_allclose(table["size_sd"], each["size"].std(), atol=1e-12)
    assert "Computed" not in done.stderr and (table["risk_q90_se"] > 0).all()
    ratios = bench.compare(out=tmp_path / "results", reference="ols", measure="risk", ratio=True)
    np.testing.assert_allclose(ratios["median_ratio"], first.query("estimator != 'ols'")["risk_over_ols_median"])
    assert "Draws won" in (tmp_path / "results/reports/fan_li/compare-risk-ratio.tex").read_text()
