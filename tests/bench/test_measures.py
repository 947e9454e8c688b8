"""The records of the measures are true of what runs yield, and the manual and `list` have them all."""

import pytest
from bench.claims.running import shrinklab
from support import ROOT, simulate

from shrinklab.bench.measures import BUILT_IN, measures_of


@pytest.mark.parametrize(
    ("task", "words"),
    [
        ("regression", ["design=wide", "estimator=lasso,ols", "criterion=gcv", "criterion.max_df=20"]),
        (
            "classes",
            ["design=gaussian_classes", "estimator=logistic_lasso,logistic_mle", "criterion=bic", "criterion.max_df=3"],
        ),
    ],
)
def test_a_design_yields_just_the_measures_recorded_for_it(task, words):
    found = {name for _, records in simulate(*words, "reps=4") for name in records.estimates}
    assert found == set(measures_of(task, "truth"))


def test_each_is_defined_in_the_manual_and_by_list(tmp_path):
    manual, listed = (ROOT / "docs/measures.md").read_text("utf-8"), shrinklab(tmp_path, "list", "measure").out
    for name, measure in BUILT_IN.items():
        assert f"`{name}`" in manual and f"  {name} " in listed and measure.definition
