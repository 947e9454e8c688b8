"""Each kind of test, on replications whose means and standard errors are known by hand."""

import numpy as np
import pytest
from bench.claims.judging import around, made_up, own_claim

STUDY = {"reps": 26, "design": "independent", "estimator": ["ridge", "lasso"]}
PAIR = {"measure": "risk", "of": {"estimator": "ridge"}, "against": {"estimator": "lasso"}}
SHARED = 100.0 + 7 * np.arange(26)  # swamps any difference that is not paired


def numbers(finding):
    return finding.effect.mean, finding.effect.se, finding.effect.count


@pytest.fixture
def finding(tmp_path):
    def find(rule, ridge, lasso=None, study=()):
        claim, _ = own_claim(tmp_path, study=STUDY | dict(study), rule=rule)
        values = {"ridge": ridge, "lasso": ridge if lasso is None else lasso}
        return made_up(claim, lambda keys: {rule["measure"]: values[keys["estimator"]]}).rule[0]

    return find


@pytest.mark.parametrize(
    ("limit", "verdict"),
    [
        ({"above": 0.59}, "supported"),
        ({"above": 0.61}, "inconclusive"),
        ({"above": 1.39}, "inconclusive"),
        ({"above": 1.41}, "contradicted"),
        ({"below": 1.41}, "supported"),
        ({"below": 1.39}, "inconclusive"),
        ({"below": 0.59}, "contradicted"),
    ],
)
def test_a_bound_and_a_paired_difference_turn_at_four_standard_errors(finding, limit, verdict):
    bound = finding({"test": "bound", "measure": "risk", **limit}, around(1, 0.1))
    difference = finding({"test": "difference", **PAIR, **limit}, SHARED + around(1, 0.1), SHARED)
    for found in (bound, difference):
        assert numbers(found) == pytest.approx((1, 0.1, 26))
        assert found.verdict == verdict


@pytest.mark.parametrize(
    ("to", "within", "verdict"),
    [
        (1.1, 0.51, "supported"),
        (1.1, 0.49, "inconclusive"),
        (0.9, 0.49, "inconclusive"),
        (2, 0.61, "inconclusive"),
        (2, 0.59, "contradicted"),
        (0, 0.59, "contradicted"),
    ],
)
def test_closeness_needs_the_whole_interval_inside_the_margin(finding, to, within, verdict):
    rule = {"test": "close", "measure": "risk", "to": to, "within": within}
    assert finding(rule, around(1, 0.1)).verdict == verdict
    assert finding(rule | PAIR, SHARED + around(1, 0.1), SHARED).verdict == verdict


@pytest.mark.parametrize(("above", "verdict"), [(2.79, "supported"), (2.81, "inconclusive"), (3.21, "contradicted")])
def test_a_paired_ratio_has_the_delta_methods_error(finding, above, verdict):
    # A − 3B has an SE of 0.7 − 3 × 0.2, which is divided by B's mean of 2.
    found = finding({"test": "ratio", **PAIR, "above": above}, around(6, 0.7), around(2, 0.2))
    assert numbers(found) == pytest.approx((3, 0.05, 26))
    assert found.verdict == verdict


def test_logs_are_taken_in_each_replication(finding):
    rule = {"test": "difference", **PAIR, "above": 0.59, "log": True}
    found = finding(rule, SHARED * np.exp(around(1, 0.1)), SHARED)
    assert (numbers(found), found.verdict) == (pytest.approx((1, 0.1, 26)), "supported")
    found = finding(rule, np.append(0, SHARED[1:] * 3), SHARED)
    assert found.verdict == "inconclusive" and "not a finite number" in found.withheld


@pytest.mark.parametrize(
    ("hits", "limit", "verdict"),
    [
        # 84 of 84: the lower bound is 84/(84 + 16), although the SE is 0. 0 of 84 mirrors it.
        (84, {"above": 0.839}, "supported"),
        (84, {"above": 0.841}, "inconclusive"),
        (0, {"below": 0.161}, "supported"),
        (0, {"below": 0.159}, "inconclusive"),
        # 42 of 84: (42 + 8 ± 4·√(21 + 4))/100 is 0.3 and 0.7.
        (42, {"above": 0.299}, "supported"),
        (42, {"above": 0.301}, "inconclusive"),
        (42, {"above": 0.699}, "inconclusive"),
        (42, {"above": 0.701}, "contradicted"),
    ],
)
def test_a_rate_is_judged_by_wilsons_bounds(finding, hits, limit, verdict):
    rule = {"test": "bound", "measure": "exact_recovery", **limit}
    assert finding(rule, (np.arange(84) < hits).astype(float), study={"reps": 84}).verdict == verdict


def test_a_tie_but_for_rounding_supports_nothing(finding):
    assert finding({"test": "difference", **PAIR, "above": 0}, SHARED * (1 + 1e-15), SHARED).verdict == "inconclusive"


def test_settings_are_paired_by_replication(tmp_path):
    sides = {"measure": "risk", "of": {"design.n": 50}, "against": {"design.n": 100}, "above": 0}
    study = STUDY | {"estimator": "ols", "design.n": [50, 100]}
    claim, _ = own_claim(tmp_path, study=study, rule=[{"test": "difference", **sides}, {"test": "ratio", **sides}])
    difference, ratio = made_up(
        claim, lambda k: {"risk": {50: around(6, 0.4), 100: around(2, 0.3)}[k["design.n"]]}
    ).rule
    assert numbers(difference) == pytest.approx((4, 0.4 - 0.3, 26))
    assert numbers(ratio) == pytest.approx((3, (3 * 0.3 - 0.4) / 2, 26))


@pytest.mark.parametrize(
    ("direction", "verdicts"),
    [
        ("falls", ["supported", "inconclusive", "supported", "contradicted"]),
        ("rises", ["contradicted", "inconclusive", "contradicted", "supported"]),
    ],
)
def test_a_trend_tests_each_step_of_each_method_in_numeric_order(tmp_path, direction, verdicts):
    means = {"ridge": {50: 9, 200: 5, 1000: 4.5}, "lasso": {50: 8, 200: 2, 1000: 5}}
    rule = {"test": "trend", "measure": "risk", "along": "design.n", "direction": direction}
    claim, _ = own_claim(tmp_path, study=STUDY | {"design.n": [200, 1000, 50]}, rule=rule)
    ses = {50: 0.1, 200: -0.1, 1000: 0.1}  # so that each step's is 0.2
    steps = made_up(claim, lambda k: {"risk": around(means[k["estimator"]][k["design.n"]], ses[k["design.n"]])}).rule
    assert [step.effect.mean for step in steps] == pytest.approx([-4, -0.5, -6, 3])
    assert [step.verdict for step in steps] == verdicts


def test_a_trend_follows_tied_keys(tmp_path):
    study = STUDY | {"estimator": "ols", "together": {"design.n": [50, 100, 200], "design.p": [5, 10, 20]}}
    rule = {"test": "trend", "measure": "risk", "along": "design.n", "direction": "rises"}
    steps = made_up(own_claim(tmp_path, study=study, rule=rule)[0], lambda k: {"risk": around(k["design.p"], 0.1)}).rule
    assert [step.effect.mean for step in steps] == pytest.approx([5, 10])


def test_the_other_side_may_be_another_measure_of_the_same_cell(tmp_path):
    rule = {"test": "difference", "measure": "risk", "against": {"measure": "coef_mse"}, "above": 0}
    claim, _ = own_claim(tmp_path, study=STUDY, rule=rule)
    gaps = {"ridge": 1, "lasso": 2}
    found = made_up(claim, lambda keys: {"risk": SHARED + gaps[keys["estimator"]], "coef_mse": SHARED}).rule
    assert [each.effect.mean for each in found] == [1, 2]
