"""The chapter's Monte Carlo claims."""

import shlex

import numpy as np
import pytest
from bench.books.shrinkage.support import IDENTITIES
from bench.claims.judging import planned, simulated

from shrinklab.bench.books import DEFAULT_BOOK
from shrinklab.bench.claims.commands import commands
from shrinklab.bench.claims.planning import plan_book
from shrinklab.bench.planning.library import BUILT_IN, Library

CHAPTER = {
    "subset-instability": (1, "3.1", "as stated"),
    "penalty-lowers-variance": (6, "3.1", "conditional"),
    "collinearity-weak-directions": (14, "3.2", "as stated"),
    "ridge-wins-dense": (16, "3.2", "as stated"),
    "lasso-wins-sparse": (17, "3.2", "as stated"),
    "ridge-biased-consistent": (18, "3.2", "as stated"),
    "lasso-corner-sparsity": (21, "3.3", "as stated"),
    "lasso-picks-one": (25, "3.3", "conditional"),
    "elastic-net-groups": (26, "3.3", "as stated"),
    "irrepresentable-condition": (27, "3.3", "as stated"),
    "cv-lasso-overselects": (30, "3.3", "as stated"),
    "bic-consistent-aic-not": (33, "3.4", "as stated"),
    "expanded-candidates-overfit": (36, "3.4", "as stated"),
    "streamwise-order": (37, "3.4", "as stated"),
    "stagewise-more-steps": (38, "3.4", "as stated"),
    "stagewise-tracks-lasso": (39, "3.4", "conditional"),
    "mdl-guards-large-p": (42, "3.4", "as stated"),
    "wald-needs-large-n": (50, "3.5", "as stated"),
    "mle-unstable-large-p": (51, "3.5", "as stated"),
    "lda-pooled-estimates": (53, "3.6", "as stated"),
    "lda-qda-crossover": (55, "3.6", "as stated"),
    "lda-more-efficient": (56, "3.6", "as stated"),
    "lda-multiclass": (58, "3.6", "as stated"),
    "logistic-robust-heavy-tails": (59, "3.6", "as stated"),
    "logistic-robust-outliers": (60, "3.6", "as stated"),
    "logistic-robust-binary": (61, "3.6", "as stated"),
}
IMPLIED = {17, 30, 33, 53}


def test_the_shipped_claims_are_the_chapters():
    assert {path.stem for path in (BUILT_IN / "claim").glob("*.yaml")} == {*CHAPTER, *IDENTITIES}


@pytest.mark.parametrize("name", CHAPTER)
def test_a_shipped_claim_is_complete_and_is_supported_at_its_own_replications(name):
    whole, resources = planned(name)
    claim, show = whole.claim, whole.claim.show
    [section] = [one["number"] for one in Library().read("book", "shrinkage")["sections"] if name in one["claims"]]
    assert (claim.number, section, claim.status) == CHAPTER[name]
    assert claim.implied == (not claim.original) == (claim.number in IMPLIED)
    assert claim.title and claim.control and not whole.plan.notes
    assert bool(claim.holds) == bool(claim.fails) == bool(claim.premises) == (claim.status != "as stated")
    assert bool(claim.stops) == bool(claim.limit) and (whole.flip or claim.status == "as stated")
    says = [check.says for check in claim.checks]
    assert all(says) and len(set(says)) == len(says)

    fields = (*show.rows, *show.columns)
    assert {*fields, *(plot.along for plot in show.plots)} <= {
        *whole.plan.swept,
        *("design", "estimator", "criterion", "measure"),
        *(["design.rho"] if claim.number == 38 else []),  # its cases' labels stand for that key
        *(["estimator.epsilon"] if claim.number == 39 else []),  # its methods' labels stand for that key
    }
    places = [tuple(str(setting.keys(cell).get(field)) for field in fields) for setting, cell in whole.plan.cells()]
    assert len(set(places)) == len(places)

    judgement = simulated(whole, resources)
    assert all(finding.effect.count for finding in (*judgement.rule, *judgement.control, *judgement.counter))
    assert judgement.verdict == "supported" and judgement.control_verdict != "supported"
    assert judgement.counter_verdict == (None if claim.status == "as stated" else "supported")
    assert judgement.limit_verdict == ("supported" if claim.stops else None)
    tested = {(id(finding.side.cell), finding.side.measure) for finding in (*judgement.rule, *judgement.counter)}
    if claim.number in (1, 39, 56, 59, 61):
        assert tested.isdisjoint((id(finding.side.cell), finding.side.measure) for finding in judgement.control)


def test_each_normal_counterpart_of_binary_features_has_their_mahalanobis_distance():
    settings = planned("logistic-robust-binary")[0].plan.settings
    distances = {one.label: one.design.keys["delta"] for one in settings if one.design.name == "gaussian_classes"}
    binary = [one for one in settings if one.design.name == "binary_features"]
    assert len(binary) == 8
    for setting in binary:
        given = (np.atleast_1d(setting.design.keys[key]) for key in ("rates0", "rates1"))
        q0, q1 = (np.pad(rates, (0, 8 - len(rates)), "edge") for rates in given)
        delta = np.sqrt(np.sum((q1 - q0) ** 2 / ((q0 * (1 - q0) + q1 * (1 - q1)) / 2)))
        assert distances[setting.label] == pytest.approx(delta, abs=1e-3)


def test_every_claims_commands_can_be_planned():
    book, _ = plan_book([], Library(), DEFAULT_BOOK)
    simulated_claims = {one.id: one for one in book.claims}
    for name in book.book.claims:
        again, varied = (shlex.split(command)[2:] for command in commands(name, (), simulated_claims.get(name)))
        assert again == [name] and varied[:2] == [name, "seed=1"]
        plan_book(varied, Library(), DEFAULT_BOOK)
