"""A user's own claim files."""

import re

import pytest
import yaml
from bench.claims.judging import own_claim, planned, simulated
from support import ROOT, write

from shrinklab.bench.common.errors import InputError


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
        ({"figure": "mine.draw"}, "`figure` can name only"),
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
