"""A store written in each released format still opens, whole, with the numbers it reported then."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from support import NO_MLFLOW

from shrinklab import bench

STORES = sorted((Path(__file__).parent / "old_stores").iterdir())


@pytest.mark.parametrize("old", STORES, ids=lambda path: path.name)
def test_it_reports_the_same_summary(old, tmp_path, monkeypatch):
    monkeypatch.setenv(*next(iter(NO_MLFLOW.items())))
    out, then = shutil.copytree(old, tmp_path / "results"), pd.read_csv(old / "summary.csv")
    pd.testing.assert_frame_equal(bench.report(out=out)[then.columns], then, check_dtype=False, rtol=1e-9)
    assert len(bench.load(out=out)) == then.reps.sum()
    assert (out / "reports/sweep/index.html").exists()
