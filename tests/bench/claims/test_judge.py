"""The judge can fail."""

from dataclasses import replace

import numpy as np
import pytest
from bench.claims.judging import around, made_up, own_claim, planned, simulated

STUDY = {"reps": 200, "design": "independent", "estimator": "ols"}


def above(limit, **more):
    return {"test": "bound", "measure": "risk", "above": limit, **more}


def on_risk_of_one(folder, status=None, **parts):
    columns = {"risk": around(1, 0.01, 200)} | ({"status": status} if status else {})
    return made_up(own_claim(folder, study=STUDY, **parts)[0], lambda keys: columns)


def test_a_rule_of_the_chapter_is_contradicted_when_reversed():
    claim, resources = planned("lasso-wins-sparse", "reps=20")
    judgement = simulated(claim, resources)
    assert (judgement.verdict, judgement.control_verdict) == ("supported", "contradicted")
    reverse = tuple(replace(check, of=check.against, against=check.of) for check in claim.claim.rule)
    assert simulated(replace(claim, claim=replace(claim.claim, rule=reverse)), resources).verdict == "contradicted"


@pytest.mark.parametrize(
    ("name", "reps", "noise"),
    [
        ("lasso-wins-sparse", 20, "design.norm2=0"),
        ("streamwise-order", 50, "design.strength=0"),
    ],
)
def test_a_claim_run_on_pure_noise_is_not_supported(name, reps, noise):
    assert simulated(*planned(name, f"reps={reps}")).verdict == "supported"
    judgement = simulated(*planned(name, f"reps={reps}", noise))
    assert not any(finding.verdict == "supported" or finding.withheld for finding in judgement.rule)


@pytest.mark.parametrize(
    ("limits", "verdict"), [((0, 0.5), "supported"), ((0, 1), "inconclusive"), ((0, 1, 2), "contradicted")]
)
def test_a_rule_is_as_weak_as_its_weakest_test(tmp_path, limits, verdict):
    assert on_risk_of_one(tmp_path, rule=[above(limit) for limit in limits]).verdict == verdict


@pytest.mark.parametrize(
    ("control", "control_verdict", "verdict"),
    [
        ([], None, "supported"),
        ([above(2)], "contradicted", "supported"),
        ([above(1)], "inconclusive", "supported"),
        ([above(0.5)], "supported", "inconclusive"),
        ([above(0.5), above(2)], "contradicted", "supported"),
        ([above(0.5, group="a"), above(2, group="b")], "supported", "inconclusive"),
        ([above(1, group="a"), above(2, group="b")], "inconclusive", "supported"),
    ],
)
def test_any_control_that_passes_voids_the_verdict(tmp_path, control, control_verdict, verdict):
    judgement = on_risk_of_one(tmp_path, rule=above(0), control=control)
    assert (judgement.control_verdict, judgement.verdict) == (control_verdict, verdict)


def test_a_counter_is_judged_apart_from_the_rule(tmp_path):
    judgement = on_risk_of_one(tmp_path, rule=above(0), counter=above(2))
    assert (judgement.verdict, judgement.counter_verdict) == ("supported", "contradicted")


@pytest.mark.parametrize(("failed", "verdict"), [(2, "supported"), (3, "inconclusive")])
def test_the_verdict_is_withheld_when_over_one_fit_in_a_hundred_fails(tmp_path, failed, verdict):
    judgement = on_risk_of_one(tmp_path, ["not_converged"] * failed + ["ok"] * (200 - failed), rule=above(0))
    assert judgement.verdict == verdict
    assert judgement.rule[0].effect.count == 200 - failed
    assert ("failed" in judgement.rule[0].withheld) == (verdict == "inconclusive")


@pytest.mark.parametrize(("count", "verdict"), [(10, "supported"), (9, "inconclusive"), (0, "inconclusive")])
def test_the_verdict_is_withheld_when_few_replications_have_the_measure(tmp_path, count, verdict):
    risk = np.where(np.arange(200) < count, around(2, 0.001, 200), np.nan)
    assert made_up(own_claim(tmp_path, study=STUDY, rule=above(0))[0], lambda keys: {"risk": risk}).verdict == verdict


@pytest.mark.parametrize(("given", "verdict"), [(0.01, "supported"), (-0.01, "inconclusive")])
def test_a_difference_must_keep_its_sign_where_the_mle_exists(tmp_path, given, verdict):
    study = {"reps": 100, "design": "gaussian_classes", "estimator": ["lda", "logistic_mle"]}
    sides = {"of": {"estimator": "logistic_mle"}, "against": {"estimator": "lda"}}
    claim, _ = own_claim(tmp_path, study=study, rule={"test": "difference", "measure": "log_loss", "above": 0, **sides})
    columns = {
        "lda": {"log_loss": np.full(100, 0.5)},
        "logistic_mle": {
            "log_loss": 0.5 + np.repeat([0.3, given], 50),
            "status": ["no_mle"] * 50 + ["ok"] * 50,
            "no_mle": np.repeat([1.0, 0.0], 50),
        },
    }
    judgement = made_up(claim, lambda keys: columns[keys["estimator"]])
    found = judgement.rule[0].given_mle
    assert (found.mean, found.se, found.count) == pytest.approx((given, 0, 50))
    assert judgement.verdict == verdict
