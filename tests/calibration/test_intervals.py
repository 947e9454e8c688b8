"""A quick slice of the study of coverage, and proof that it can find an interval that is too narrow."""

import numpy as np
import pytest
from calibration import intervals

from shrinklab.bench.analysis import cell_results


def test_regression_intervals_cover():
    found = intervals.of_a_family(
        "design=independent design.p=8 design.n=30,36 estimator=ols,lasso criterion=bic", 80, 40
    )
    assert {one.kind for one in found} == set(intervals.KINDS) and not any(one.is_too_narrow for one in found)
    assert 0.93 < np.mean([one.right for one in found if one.kind not in ("Boundary", "Star")]) < 0.975


@pytest.mark.parametrize("counts_the_points", [True, False])
def test_class_risks_cover_only_if_their_points_are_counted(monkeypatch, counts_the_points):
    if not counts_the_points:
        monkeypatch.setattr(cell_results, "group_size_of", lambda records: 1)
    found = intervals.of_a_family("design=unequal_covariance design.p=2 design.n=1000 estimator=lda", 100, 48)
    [risk] = [one for one in found if (one.kind, one.what[:4]) == ("Mean", "risk")]
    assert risk.is_too_narrow != counts_the_points and (risk.right >= 0.9) == counts_the_points
