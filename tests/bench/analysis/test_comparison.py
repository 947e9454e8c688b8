"""`compare`, with a method or a setting as its reference."""

import numpy as np
import pytest
from scipy import stats
from support import shrinklab

from shrinklab import bench
from shrinklab.bench.common.errors import InputError


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compare")
    words = ["design.n=60,80", "design.sigma=1,2", "estimator=ols,lasso", "criterion=bic", "reps=60"]
    shrinklab(folder, "run", "design=independent", *words, "--jobs=1")
    return folder / "results"


def test_each_method_is_paired_with_itself_in_the_reference_setting(out):
    risks = bench.load(out=out).pivot(index="rep", columns=["estimator", "design.n", "design.sigma"], values="risk")
    found = bench.compare(out=out, reference="design.n=60").rename(columns=lambda name: name.removeprefix("design."))
    assert (
        len(found) == 4
        and set(found.n) == {80}
        and set(found.reference) == {"ols design.n=60", "lasso/bic design.n=60"}
    )
    for gap in found.itertuples():
        ours, theirs = risks[gap.estimator, 80, gap.sigma], risks[gap.estimator, 60, gap.sigma]
        np.testing.assert_allclose([gap.low, gap.high], stats.ttest_rel(ours, theirs).confidence_interval())
        assert gap.reading == "better" and gap.se < np.hypot(ours.sem(), theirs.sem())


def test_one_cell_can_be_the_reference_of_all(out):
    found = bench.compare(out=out, reference="estimator=ols design.n=80 design.sigma=1")
    assert len(found) == 7 and found.reference.str.startswith("ols").all()


def test_the_table_names_the_setting(out):
    assert "Risk against n = 60" in shrinklab(out.parent, "compare", "--reference", "design.n=60").stdout


@pytest.mark.parametrize(("measure", "reading"), [("risk", "worse"), ("pve", "worse"), ("size", "higher")])
def test_the_reading_follows_the_measures_direction(out, measure, reading):
    assert set(bench.compare(out=out, reference="lasso", measure=measure).reading) == {reading}


def test_a_number_with_a_heavy_tail_can_lose_but_not_win(tmp_path):
    words = ["design=independent", "design.n=22,60", "design.p=17", "design.sigma=0.01,1", "estimator=ols", "reps=100"]
    shrinklab(tmp_path, "run", *words, "--jobs=1")
    found = bench.compare(out=tmp_path / "results", reference="design.n=60 design.sigma=1")
    saturated = found[found["design.n"] == 22]
    assert saturated.marks.all() and saturated.high.iloc[0] < 0 and saturated.reading.tolist() == ["unclear", "worse"]


def test_a_setting_that_was_not_run_is_refused(out):
    with pytest.raises(InputError, match="Nothing to compare"):
        bench.compare(out=out, reference="design.n=61")
