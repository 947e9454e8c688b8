"""A status is earned within the source's premises and hedges; robustness is what a method loses."""

import numpy as np
import pytest
from bench.claims.judging import around, made_up, own_claim, planned
from scipy import stats

from shrinklab.bench.claims.commands import commands
from shrinklab.bench.claims.evidence import _with_outcome
from shrinklab.bench.claims.outcome import Gap, Measurement, Outcome
from shrinklab.bench.common.errors import InputError
from shrinklab.reports.claims.results import ClaimResult

STUDY = {"design": "collinear", "design.rho": [0, 0.3, 0.6, 0.9], "estimator": ["ols", "ridge"], "reps": 26}
LOW = {"test": "bound", "measure": "risk", "of": {"estimator": "ols"}, "below": 1}
LOSS = {"test": "difference", "measure": "risk", "of": {"estimator": "ridge"}, "against": {"estimator": "ols"}}


@pytest.mark.parametrize(("rho", "verdict"), [(0.9, "supported"), (0.3, "inconclusive")])
def test_a_counterexample_outside_the_premises_earns_nothing(tmp_path, rho, verdict):
    premises = [{"says": "Highly correlated", "key": "design.rho", "at_least": 0.8}]
    counter = LOW | {"at": {"design.rho": rho}}
    claim, _ = own_claim(tmp_path, study=STUDY, rule=LOW, status="conditional", counter=counter, premises=premises)
    judgement = made_up(claim, lambda keys: {"risk": around(0.5, 0.01)})
    assert judgement.counter_verdict == verdict and judgement.counter[0].verdict == "supported"


@pytest.mark.parametrize(
    ("means", "verdict"),
    [([0.5, 0.5, 0.5, 2], "supported"), ([0.5, 0.5, 1, 2], "inconclusive"), ([0.5, 0.5, 2, 2], "contradicted")],
)
def test_a_rule_for_most_cells_needs_more_than_half(tmp_path, means, verdict):
    claim, _ = own_claim(tmp_path, study=STUDY, rule=LOW | {"most": True})
    by_rho = dict(zip(STUDY["design.rho"], means, strict=True))
    assert made_up(claim, lambda keys: {"risk": around(by_rho[keys["design.rho"]], 0.01)}).verdict == verdict


def test_a_loss_is_the_paired_difference_of_differences(tmp_path):
    claim, _ = own_claim(tmp_path, study=STUDY, rule=LOSS | {"baseline": {"design.rho": 0}, "below": 0})
    rng = np.random.default_rng(0)
    shared = rng.uniform(1, 9, 26)
    # Ridge is always the worse, and yet loses less as ρ rises.
    risks = {
        (name, rho): shared + start + slope * rho + rng.uniform(0, 0.1, 26)
        for name, start, slope in (("ols", 0, 2), ("ridge", 3, 1))
        for rho in STUDY["design.rho"]
    }
    judgement = made_up(claim, lambda keys: {"risk": risks[keys["estimator"], keys["design.rho"]]})
    assert judgement.verdict == "supported" and len(judgement.rule) == 3
    for finding, rho in zip(judgement.rule, (0.3, 0.6, 0.9), strict=True):
        gaps = (risks["ridge", rho] - risks["ridge", 0]) - (risks["ols", rho] - risks["ols", 0])
        assert (finding.effect.mean, finding.effect.se) == pytest.approx((gaps.mean(), stats.sem(gaps)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"rule": LOW | {"most": True}, "status": "conditional", "counter": LOW}, "not refuted by one"),
        ({"counter": LOW | {"most": True, "at": {"design.rho": 0.9}}}, "selects only one"),
        ({"vary": {"design.nn": 9}}, "Did you mean 'design.n'"),
        ({"premises": [{"says": "Large", "key": "design.nn", "at_least": 9}]}, "Did you mean 'design.n'"),
        ({"premises": [{"says": "Large", "key": "design.n"}]}, "needs either 'one_of'"),
        ({"rule": LOW | {"baseline": {"design.rho": 0}}}, "takes no 'baseline'"),
        ({"rule": LOSS | {"baseline": {"design": "collinear"}, "below": 0}}, "leaves no other cell"),
        ({"flip": {"title": "Where", "solve": "estimator=ols solve.measure=risk"}}, "should be an interval"),
        ({"flip": {"title": "Where", "solve": "'design.n=interval(30,90)"}}, "cannot be split"),
    ],
)
def test_a_definition_that_cannot_be_checked_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        own_claim(tmp_path, **{"study": STUDY, "rule": LOW} | content)


@pytest.mark.parametrize(
    ("value", "se", "premise", "verdict"),
    [
        (25, 1, 0.0, "supported"),
        (23, 1, 0.0, "inconclusive"),
        (20, None, 0.0, "inconclusive"),
        (25, 1, 0.1, "inconclusive"),
    ],
)
def test_an_identitys_counterexample_must_clear_its_bound_within_the_premises(value, se, premise, verdict):
    words = dict.fromkeys(
        ("section", "section_heading", "title", "statement", "original", "holds", "fails", "stops"), ""
    )
    claim = ClaimResult("id", 1, **words, status="conditional", implied=False, command="", variation="", evidence=None)
    outcome = Outcome(1, (), (), (Measurement("Kept", value, se, above=20),), premises=(Gap("Wide", premise, 1e-8),))
    assert _with_outcome(claim, outcome).counter == verdict


def test_a_claim_may_say_what_to_vary(tmp_path):
    claim, _ = own_claim(tmp_path, study=STUDY, rule=LOW, vary={"design.sigma": 2})
    assert commands("mine", (), claim)[1] == "shrinklab reproduce mine seed=1 design.sigma=2"


@pytest.mark.parametrize("name", ["lda-qda-crossover", "logistic-robust-binary"])
def test_a_variation_keeps_the_p_that_a_study_depends_on(name):
    """QDA needs more rows in a class than columns, and the binary features' baselines are matched for one p."""
    assert "design.p" not in commands(name, (), planned(name)[0])[1]
