"""The benchmark sets each peer our problem, and can tell a worse answer from an equal one. No time is checked."""

import shutil
from itertools import islice

import numpy as np
import pytest

from shrinklab import estimators
from shrinklab.bench.benchmark import draws, fits, peers
from shrinklab.bench.benchmark.cases import Case
from shrinklab.bench.benchmark.objectives import excess
from shrinklab.bench.benchmark.work import WORK, ours

pytestmark = pytest.mark.filterwarnings("ignore")

AT_ONE_PENALTY = [
    *(Case(work, 400, 6, 1, strength=0.4) for work in ("ridge", "lasso", "elastic_net", "adaptive_lasso", "logistic")),
    Case("logistic", 400, 6, 1, classes=3, strength=0.4, is_frame=True),
]


@pytest.mark.parametrize("work", ["lasso", "elastic_net", "adaptive_lasso", "ridge_loo", "ols", "logistic_mle"])
def test_our_objective_matches_scikit_learns_and_a_handicap_shows(work, monkeypatch):
    X, y = Case(work, 80, 6, 1).data(0)
    peer = next(peers.scikit_learn(peers.Problem(work, X, y)))
    answer = peer.describe(peer.fit())
    assert -1e-4 < excess(work, X, y, answer) < 1e-12

    name, parameters = WORK[work]
    monkeypatch.setitem(WORK, work, (name, parameters | {"fit_intercept": False}))
    assert excess(work, X, y, answer) > 1e-6


def distance(case, answer):
    X, y = case.data(1)
    coef = np.ravel(ours(case.work, case.given(X, y)).fit(X, y).coef_)
    return np.abs(coef - answer["coef"]).max() / np.abs(coef).max()


@pytest.mark.parametrize("case", AT_ONE_PENALTY, ids=lambda case: case.title)
def test_a_tightened_peer_gives_our_coefficients(case):
    X, y = case.data(1)
    for peer in peers.scikit_learn(peers.Problem(case.work, X, y, case.given(X, y), case.is_frame)):
        peers.tighten(peer)
        assert distance(case, peer.describe(peer.fit())) < 1e-5


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
@pytest.mark.parametrize("case", [*AT_ONE_PENALTY[:4], Case("logistic_lasso", 400, 6, 1, classes=3, strength=0.4)])
def test_so_does_glmnet(case, monkeypatch):
    monkeypatch.setattr(fits, "_SECONDS", 0.001)
    timing = fits.time_case(case, [fits.Library("glmnet", ("Rscript", str(fits._HERE / "peers.R")))], 1)
    assert distance(case, timing.as_accurate) < 1e-5 and timing.compared and not timing.worse_than


def test_the_draws_reach_every_corner():
    drawn = list(islice(draws.draws(0), 4000))
    classes = {name for name in estimators.__all__ if hasattr(getattr(estimators, name), "predict")}
    assert {WORK[one.work][0] for one in drawn} == classes - {"Streamwise"}
    assert {one.classes for one in drawn} == set(range(2, 21))
    for is_tuned in (False, True):
        some = [one for one in drawn if (one.strength is None) == is_tuned]
        assert min(one.n for one in some) < 35 and max(one.n for one in some) > 45_000
        assert min(one.p for one in some) == 3 and max(one.p for one in some) > 9_000
