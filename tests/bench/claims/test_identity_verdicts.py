"""From measurements to verdicts."""

import math

import pytest

from shrinklab.bench.claims.outcome import Gap, Measurement, Outcome
from shrinklab.bench.claims.recorder import Recorder, distance, excess


def gaps(values):
    return tuple(Gap("a against b", value, 1e-8) for value in values)


@pytest.mark.parametrize(
    ("values", "verdict"),
    [([0, 1e-8], "supported"), ([0, 2e-8], "contradicted"), ([0, math.nan], "contradicted"), ([], "contradicted")],
)
def test_a_rule_needs_every_gap_within_tolerance(values, verdict):
    assert Outcome(1, gaps(values), ()).verdict == verdict


@pytest.mark.parametrize(
    ("values", "verdict"),
    [
        ([0.002, 1], "contradicted"),
        ([1e-9, 1], "supported"),
        ([1e-3, 1], "inconclusive"),
        ([math.nan, 1], "inconclusive"),
        ([], "inconclusive"),
    ],
)
def test_a_control_needs_every_gap_to_miss(values, verdict):
    assert Outcome(1, (), gaps(values)).control_verdict == verdict


def test_the_recorder_keeps_the_worst_gap_the_share_of_failures_and_the_mean():
    log = Recorder()
    for value in log.each([0.0, 0.0, 0.0, 4.0]):
        log.rule.gap("gap", value)
        log.control.true("zero", value == 0)
        log.facts.add("mean", value)
    log.counter.add("once", 2)
    rule, control = Gap("gap", 4.0, 1e-8), Gap("zero (share of failures)", 0.25, 1e-8)
    assert log.outcome() == Outcome(
        4, (rule,), (control,), (Measurement("once", 2.0),), (Measurement("mean", 1.0, 1.0),)
    )


@pytest.mark.parametrize("measure", [distance, excess])
def test_nan_on_one_data_set_is_never_lost(measure):
    log = Recorder()
    for value in (0.0, math.nan, 0.0):
        log.rule.gap("gap", measure([0.0, value], 0.0))
    assert log.outcome().verdict == "contradicted"
