"""The benchmark's comparison of objectives can tell a worse answer from an equal one. Nothing is timed here."""

from itertools import islice

import pytest

from shrinklab.bench.benchmark import cases, draws, peers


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


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("work", ["ols", "ridge", "lasso", "elastic_net", "logistic", "logistic_mle"])
def test_a_draw_sets_both_libraries_one_problem(work):
    draw = draws.Draw(work, 400, 4, 3 * work.startswith("logistic"), 0.5, 0.4, is_frame=False, seed=1)
    X, y = draw.data()
    ours, peer = draws.models(draw, X, y)
    if work != "ols":
        peer.set_params(tol=1e-10)
    assert draws.distance(ours.fit(X, y).coef_, peer.fit(X, y).coef_) < 1e-5


def test_the_draws_reach_every_corner():
    drawn = list(islice(draws.draws(0), 2000))
    assert len({one.work for one in drawn}) == 13 and {one.classes for one in drawn} == {0, *range(2, 21)}
    assert min(one.n for one in drawn) < 35 and max(one.n for one in drawn) > 45_000
    assert min(one.p for one in drawn) == 3 and max(one.p for one in drawn) > 9_000
