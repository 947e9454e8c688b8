"""How features are ranked, and the methods that a sweep gives the truth or random numbers to."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score, roc_curve
from support import plan, simulate

from shrinklab import estimators as sl
from shrinklab.bench.replication.streams import Purpose, stream
from shrinklab.simulations.designs.regression import Independent
from shrinklab.simulations.scoring.ranking import ranking_auc


@pytest.mark.parametrize("limit", [None, 1, 7, 29, 50])
def test_the_area_is_that_under_scikit_learns_curve(limit):
    rng, true = np.random.default_rng(0), np.arange(40) < 10
    for levels in (1, 3, 1000):
        importance = rng.integers(0, levels, 40) + true * rng.integers(0, 2, 40)
        false, found, _ = roc_curve(true, importance)
        along = (np.arange(100_000) + 0.5) / 100_000 * min(limit or 30, 30) / 30
        assert ranking_auc(importance, true, limit) == pytest.approx(np.interp(along, false, found).mean(), abs=1e-4)


def test_a_sweep_ranks_by_the_path_or_else_by_the_slopes():
    words = "design=independent", "design.n=30", "design.sigma=4", "estimator=lasso,ols", "measure=partial_auc"
    cells = simulate(*words, "reps=3")
    population, true = Independent(n=30, sigma=4).population(None), np.arange(20) < 5
    for rep in range(3):
        data = population.draw(stream(0, Purpose.DATA, rep))
        path, slopes = sl.Lasso().fit(data.X, data.y).path_, sl.OLS().fit(data.X, data.y).coef_
        last_zero = [path.values[column == 0].min() for column in path.coef.T]
        for (_, cell), importance in zip(cells, (last_zero, np.abs(slopes) * data.X.std(axis=0)), strict=True):
            assert cell["ranking_auc"][rep] == pytest.approx(roc_auc_score(true, importance))
            assert cell["partial_auc"][rep] == cell["ranking_auc"][rep]


def test_the_true_support_has_the_risk_of_least_squares_on_s_features():
    [(_, cell)] = simulate("design=wide", "design.n=40", "design.beta=random", "estimator=true_support", "reps=1500")
    risk = cell.estimates["risk"]
    assert cell["exact_recovery"].all() and abs(risk.mean - ((1 + 1 / 40) * 38 / 33 - 1)) < 3 * risk.se


def test_the_true_support_is_left_out_where_there_is_none():
    planned = plan("design=logistic_model,unequal_covariance,separable", "estimator=true_support")
    assert [setting.design.name for setting in planned.settings] == ["logistic_model"]
    assert "needs true coefficients" in planned.notes[-1]


def test_new_classifiers_get_the_selection_measures():
    words = "design=logistic_model", "design.n=2000", "design.s=2", "criterion=bic", "estimator.subsamples=5", "reps=3"
    for _, cell in simulate(*words, "estimator=logistic_lasso,firth,stability,true_support"):
        assert cell["tpr"].all() and (cell["ranking_auc"] > 0.7).all()


def test_coverage_is_of_the_slopes_that_have_an_interval():
    [(_, cell)] = simulate("design=logistic_model", "design.s=3", "estimator=true_support", "reps=400")
    assert cell.estimates["coverage"].mean == pytest.approx(0.95, abs=3 * cell.estimates["coverage"].se)
    words = "design.n=60", "design.binary=2", "design.binary_rate=0.02", "estimator=firth", "reps=30"
    [(_, cell)] = simulate("design=logistic_model", *words)
    assert (cell["size"] < 10).any() and cell.estimates["coverage"].count == 30
