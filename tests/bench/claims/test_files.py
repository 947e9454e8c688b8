"""The claim and study files that are shipped, and a user's own."""

import math
import re

import pytest
import yaml
from bench.claims.judging import own_claim, planned, simulated
from scipy import integrate, stats
from support import ROOT, plan, write

from shrinklab.bench.common.errors import InputError
from shrinklab.bench.planning.library import BUILT_IN, Library

CHAPTER = {
    "subset-instability": (1, "3.1", "conditional"),
    "penalty-lowers-variance": (6, "3.1", "misstated"),
    "collinearity-weak-directions": (14, "3.2", "as stated"),
    "ridge-wins-dense": (16, "3.2", "conditional"),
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
    "mdl-guards-large-p": (42, "3.4", "conditional"),
    "wald-needs-large-n": (50, "3.5", "as stated"),
    "mle-unstable-large-p": (51, "3.5", "as stated"),
    "lda-pooled-estimates": (53, "3.6", "as stated"),
    "lda-qda-crossover": (55, "3.6", "as stated"),
    "lda-more-efficient": (56, "3.6", "conditional"),
    "lda-multiclass": (58, "3.6", "as stated"),
    "logistic-robust-heavy-tails": (59, "3.6", "conditional"),
    "logistic-robust-outliers": (60, "3.6", "conditional"),
    "logistic-robust-binary": (61, "3.6", "conditional"),
}
IMPLIED = {17, 30, 33, 53}


def test_the_shipped_claims_are_the_chapters():
    assert {path.stem for path in (BUILT_IN / "claim").glob("*.yaml")} == set(CHAPTER)


@pytest.mark.parametrize("name", CHAPTER)
def test_a_shipped_claim_is_complete_and_every_test_has_its_measure(name):
    whole, resources = planned(name, "reps=12")
    claim, show = whole.claim, whole.claim.show
    assert (claim.number, claim.section, claim.status) == CHAPTER[name]
    assert claim.implied == (claim.number in IMPLIED)
    assert claim.title and claim.control and not whole.plan.notes
    assert bool(claim.holds) == bool(claim.fails) == (claim.status != "as stated")
    says = [check.says for check in (*claim.rule, *claim.control, *claim.counter)]
    assert all(says) and len(set(says)) == len(says)

    fields = (*show.rows, *show.columns)
    assert {*fields, *(plot.along for plot in show.plots)} <= {
        *whole.plan.swept,
        *("estimator", "criterion", "measure"),
    }
    places = [tuple(str(setting.keys(cell).get(field)) for field in fields) for setting, cell in whole.plan.cells()]
    assert len(set(places)) == len(places)

    judgement = simulated(whole, resources)
    assert all(finding.effect.count for finding in (*judgement.rule, *judgement.control, *judgement.counter))
    assert judgement.verdict != "contradicted" and judgement.control_verdict != "supported"


@pytest.mark.parametrize("name", Library().files("study"))
def test_a_shipped_study_plans_with_nothing_left_out(name):
    study = plan(f"study={name}")
    assert study.title and study.description and not study.notes


@pytest.mark.parametrize(
    ("name", "n", "p", "s", "subsets"),
    [
        ("htt_low", 100, 10, 5, "best_subset"),
        ("htt_medium", 500, 100, 5, "swap_subset"),
        ("htt_high5", 50, 1000, 5, "swap_subset"),
        ("htt_high10", 100, 1000, 10, "swap_subset"),
    ],
)
def test_the_four_subset_studies_differ_only_in_size_and_search(name, n, p, s, subsets):
    cells = [setting.keys(cell) for setting, cell in plan(f"study={name}").cells()]
    fixed = ("design.n", "design.p", "design.s", "criterion", "estimator.fit_intercept")
    assert {tuple(keys[key] for key in fixed) for keys in cells} == {(n, p, s, "validation", False)}
    assert {keys["estimator"] for keys in cells} == {subsets, "forward", "lasso", "relaxed_lasso"}
    assert len(cells) == 4 * 10 * 4


def test_efrons_values_follow_from_his_formulas():
    study = plan("study=efron")
    (n, p), values = study.settings[0].shape, {tuple(one.where.values()): one.value for one in study.published}
    for delta in (setting.design.keys["delta"] for setting in study.settings):
        integral = integrate.quad(lambda x, d: stats.norm.pdf(x) / math.cosh(d * x / 2), -12, 12, (delta,))[0]
        efficiency = (1 + delta**2 / 4) * math.exp(-(delta**2) / 8) * integral
        lda = p * (1 + delta**2 / 4) * stats.norm.pdf(delta / 2) / (n * delta)
        assert (values[delta, "lda"], values[delta, "logistic_mle"]) == pytest.approx((lda, lda / efficiency), 1e-3)
        assert f"{efficiency:.3f}" in study.description


def test_the_manuals_own_claim_is_supported(tmp_path):
    text = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/claims.md").read_text("utf-8"), re.DOTALL)[0]
    write(tmp_path, {"conf/claim/mine.yaml": text})
    judgement = simulated(*planned("mine", conf=tmp_path / "conf"))
    assert (judgement.verdict, judgement.control_verdict) == ("supported", "contradicted")


def test_a_claim_may_name_a_study_file(tmp_path):
    study = {"reps": 400, "design": "orthogonal", "design.n": 50, "design.p": 9, "estimator": "ols"}
    write(tmp_path, {"conf/study/plain.yaml": yaml.safe_dump(study)})
    rule = {"test": "close", "measure": "risk", "to": 10 / 50, "within": 0.035}  # σ²(p + 1)/n
    assert simulated(*own_claim(tmp_path, study="plain", rule=rule)).verdict == "supported"


BOUND = {"test": "bound", "measure": "risk", "above": 0}
VERSUS = BOUND | {"test": "difference", "of": {"estimator": "ols"}}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"study": None}, "needs a `study`"),
        ({"study": "absent"}, "absent"),
        ({"rule": []}, "at least one test"),
        ({"contrl": BOUND}, "Did you mean 'control'"),
        ({"status": "conditional"}, "needs a 'counter'"),
        ({"status": "doubtful"}, "status.*'misstated'"),
        ({"rule": BOUND | {"test": "larger"}}, "test.*'difference'"),
        ({"rule": BOUND | {"abov": 1}}, "Did you mean 'above'"),
        ({"rule": BOUND | {"below": 1}}, "either 'above' or 'below'"),
        ({"rule": BOUND | {"along": "design.n"}}, "takes no 'along'"),
        ({"rule": VERSUS}, "needs 'against'"),
        ({"rule": {"test": "close", "measure": "risk", "to": 1, "within": 0}}, "'within' should be above 0"),
        ({"rule": BOUND | {"measure": "rsk"}}, "Did you mean 'risk'"),
        ({"rule": BOUND | {"of": {"estimator": "lars"}}}, "No cell of its study has estimator=lars"),
        ({"rule": BOUND | {"of": {"estimatr": "ols"}}}, "Did you mean 'estimator'"),
        ({"rule": VERSUS | {"against": {"criterion": "cv"}}}, "criterion=cv` should select one other cell"),
        ({"rule": VERSUS | {"against": {"estimator": "ols"}}}, "estimator=ols` should select one other cell"),
        ({"rule": {"test": "trend", "measure": "risk", "along": "design.n", "direction": "falls"}}, "two numeric"),
    ],
)
def test_a_bad_claim_file_is_refused_with_its_cause(tmp_path, change, cause):
    content = {"study": {"design": "independent", "estimator": ["ols", "ridge", "lasso"]}, "rule": BOUND}
    with pytest.raises(InputError, match=cause):
        own_claim(tmp_path, **content | change)
