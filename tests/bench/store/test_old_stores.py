"""A store written in each released format still opens, whole. `then/NAME` holds what that release reported."""

import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
import support
from bench.claims.running import shrinklab

from shrinklab import bench
from shrinklab.bench import workflow
from shrinklab.bench.planning.plugins import locate
from shrinklab.bench.store.migration import FORMAT
from shrinklab.bench.store.store import Store

STORES = Path(__file__).parent / "old_stores"
REPORTS = sorted(STORES.glob("*/then/*"))
PLAIN_SES = [f"{name}_se" for name in ("risk", "variance", "coef_mse", "pve", "test_mse", "log_loss", "seconds")]
"""The others are made from the same replications by today's rules."""
each_report = pytest.mark.parametrize("then", REPORTS, ids=lambda path: f"{path.parts[-3]}-{path.name}")


def copy_of(old, folder):
    return shutil.copytree(old / "store", folder / "results/store")


def records(store):
    kept = (path for part in ("plans", "cells", "documents") for path in (store / part).rglob("*"))
    return {path: path.read_bytes() for path in (*kept, store / "format.json") if path.is_file()}


def contents(report):
    """Its headings, and its figures' and tables' titles, apart from the methods and what depends on stars and marks."""
    text = re.sub(r"(?ms)^## Methods$.*?(?=^## )", "", report.read_text("utf-8"))
    found = re.findall(r"^(?:#+ .*|!\[.*|\*\*.*)$", text, re.MULTILINE)
    titles = (re.sub(r"\(figures/.*", "", line) for line in found)
    return {line for line in titles if not re.search("[Mm]arked|est in each setting", line)}


@each_report
def test_it_reports_what_it_did_then_and_is_left_as_it_was(then, tmp_path):
    store = copy_of(then.parents[1], tmp_path)
    before, now = records(store), tmp_path / "results/reports" / then.name
    assert shrinklab(tmp_path, "report", then.name).status == 0
    for table in then.glob("*.csv"):
        old, new = pd.read_csv(table), pd.read_csv(now / table.name)
        recalibrated = [name for name in old if name.endswith("_se") and name not in PLAIN_SES]
        kept = old.columns.drop(recalibrated)
        pd.testing.assert_frame_equal(new[kept], old[kept], check_dtype=False, rtol=1e-9)
        assert new[recalibrated].notna().equals(old[recalibrated].notna())
    if (then / "report.md").exists():
        assert contents(then / "report.md") - contents(now / "report.md") == set()
    assert len(bench.load(then.name, store.parent)) == pd.read_csv(then / "summary.csv").reps.sum()
    assert records(store) == before


@each_report
def test_its_targets_name_todays_code(then):
    for sweep in workflow.find(Store(then.parents[1]), then.name).plan.sweeps.values():
        for setting, cell in sweep.cells():
            assert all(callable(locate(part.target)) for part in (*setting.parts(cell).values(), *setting.measures))


def test_an_old_plan_gets_a_section_on_methods(tmp_path):
    copy_of(STORES / "version1", tmp_path)
    assert shrinklab(tmp_path, "report", "sweep").status == 0
    text = (tmp_path / "results/reports/sweep/methods.md").read_text("utf-8")
    assert "Lasso minimised RSS + λ‖w‖₁" in text
    assert "common random numbers" not in text  # each design then had streams of its own


def test_an_old_fit_is_not_replayed_on_other_data(tmp_path):
    copy_of(STORES / "version1_book", tmp_path)
    done = support.shrinklab(tmp_path, "replay", "added", "estimator=lasso", "--rep", "2", status=2)
    assert "earlier release, which drew other data" in done.stderr


def test_a_new_run_raises_the_format_and_keeps_the_old_results(tmp_path):
    store = copy_of(STORES / "version1", tmp_path)
    before = bench.load("sweep", store.parent)
    assert shrinklab(tmp_path, "run", "name=new", "estimator=ols", "reps=2", "--jobs=1").status == 0
    assert json.loads((store / "format.json").read_text()) == {"version": FORMAT}
    pd.testing.assert_frame_equal(bench.load("sweep", store.parent), before)
