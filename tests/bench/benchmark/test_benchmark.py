"""The benchmark's comparison of objectives can tell a worse answer from an equal one. Nothing is timed here."""

import pytest

from shrinklab.bench.benchmark import cases, peers


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("work", ["lasso", "elastic_net", "adaptive_lasso", "ridge_loo", "ols", "logistic_mle"])
def test_our_objective_matches_scikit_learns_and_a_handicap_shows(work, monkeypatch):
    X, y = cases.Case(work, 80, 6, 1).data(0)
    _, fit, describe = next(peers.scikit_learn(work, X, y))
    answer = describe(fit())
    assert -1e-4 < cases.excess(work, X, y, answer) < 1e-12

    name, parameters = cases.WORK[work]
    monkeypatch.setitem(cases.WORK, work, (name, parameters | {"fit_intercept": False}))
    assert cases.excess(work, X, y, answer) > 1e-6
