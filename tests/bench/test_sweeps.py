"""Whole sweeps, through the real command and the Python functions."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import NO_MLFLOW, mlflow_runs, shrinklab, summary, write

from shrinklab import bench
from shrinklab.bench import workflow
from shrinklab.bench.store.store import Store

SMALL = ["design=collinear", "design.n=40,60", "estimator=ols,ridge,lasso", "criterion=cv,bic", "reps=40"]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    return folder, shrinklab(folder, "run", "-m", *SMALL, env={})


@pytest.fixture
def folder(made, tmp_path, monkeypatch):
    """A copy of a finished sweep, which has therefore moved."""
    monkeypatch.setenv(*next(iter(NO_MLFLOW.items())))
    return shutil.copytree(made[0], tmp_path / "研究 100% ?")


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_run_ends_with_a_table_and_the_next_command(made):
    folder, done = made
    assert "Lasso" in done.stdout and "shrinklab ui" in done.stdout and "Computed 400 fits" in done.stderr
    table = summary(folder)
    assert list(table.columns[:8]) == [
        "design",
        "estimator",
        "criterion",
        "design.n",
        "reps",
        "n_failed",
        "risk",
        "risk_se",
    ]
    assert list(table.criterion[:3]) == ["none", "cv", "bic"]
    np.testing.assert_allclose(table.risk, table.bias2 + table.variance, rtol=1e-12)


def test_mlflow_has_the_numbers_of_summary_csv(made):
    table, runs = summary(made[0]), mlflow_runs(made[0] / "results")
    by_cell = {
        (r.data.params["estimator"], r.data.params["criterion"], int(r.data.params["design.n"])): r for r in runs
    }
    assert len(runs) == len(by_cell) == len(table)
    for row in table.to_dict("records"):
        run = by_cell[row["estimator"], row["criterion"], row["design.n"]]
        numbers = {name: value for name, value in row.items() if not isinstance(value, str) and value == value}
        assert numbers.items() <= run.data.metrics.items()
        assert run.info.run_name.startswith(row["estimator"]) and run.data.tags["version.numpy"] == np.__version__
        assert ("path_risk" in run.data.metrics) == (row["estimator"] != "ols")


def test_only_what_is_new_is_computed(folder):
    assert "Computed 0 fits" in shrinklab(folder, "run", *SMALL).stderr
    assert "Computed 50 fits" in shrinklab(folder, "run", *SMALL[:-1], "reps=45").stderr
    more = [*SMALL[:2], "estimator=forward,ols,ridge,lasso", *SMALL[3:]]
    assert "Computed 160 fits" in shrinklab(folder, "run", *more).stderr
    assert "Computed 400 fits" in shrinklab(folder, "run", *SMALL, "seed=1").stderr


def test_results_do_not_depend_on_workers_order_or_topping_up(tmp_path):
    shape = ["design=collinear,gaussian_classes", "design.n=200", "design.p=100"]
    methods = ["estimator=ols,ridge,lasso,forward,logistic,lda", "criterion=cv,bic", "criterion.folds=3"]
    shrinklab(tmp_path, "run", *shape, *methods, "reps=12", "--jobs", 1, "--out", "whole")
    shrinklab(
        tmp_path, "run", *shape, "estimator=forward,lda,lasso", "criterion=bic", "reps=5", "--jobs", 3, "--out", "parts"
    )
    reverse = ["estimator=lda,logistic,forward,lasso,ridge,ols", "criterion=bic,cv", "criterion.folds=3"]
    shrinklab(tmp_path, "run", *shape, *reverse, "reps=12", "--jobs", 2, "--out", "parts")
    whole, parts = (
        summary(tmp_path, out=out).set_index(["estimator", "criterion"]).sort_index() for out in ("whole", "parts")
    )
    pd.testing.assert_frame_equal(whole, parts, check_exact=True)


def test_report_rebuilds_from_the_store_and_keeps_the_users_files(folder):
    reports = folder / "results" / "reports" / "sweep"
    before = files(reports)
    shutil.rmtree(reports)
    shrinklab(folder, "report")
    assert files(reports) == before
    write(reports, {"notes.txt": "mine"})
    shown = shrinklab(
        folder,
        "report",
        "sweep",
        "--rows",
        "estimator,criterion",
        "--columns",
        "design.n",
        "--measures",
        "risk",
        "--digits",
        5,
    )
    assert (
        f"{summary(folder).risk[0]:.5f}" in shown.stdout
        and f"{summary(folder).risk[0]:.5f}" in (reports / "summary.tex").read_text()
    )
    assert (reports / "notes.txt").read_text() == "mine"


def test_a_report_covers_exactly_the_first_reps_and_earlier_plans_stay(folder):
    out, whole = folder / "results", summary(folder)
    [first] = Store(out).plan_ids("sweep")
    replications = bench.load(out=out)
    fewer = bench.run([*SMALL[:-1], "reps=10"], out=out)
    assert fewer.risk[0] == pytest.approx(replications.risk[:10].mean()) and set(fewer.reps) == {10}
    assert first in shrinklab(folder, "report", "--list").stdout
    assert (
        bench.report(first, out=out).risk.tolist()
        == whole.risk.tolist()
        == summary(folder, f"sweep-{first}").risk.tolist()
    )
    assert set(summary(folder).reps) == {10}


def test_compare_is_the_paired_t_interval(folder):
    out = folder / "results"
    risks = (
        bench.load(out=out)
        .query("`design.n` == 40")
        .pivot(index="rep", columns=["estimator", "criterion"], values="risk")
    )
    row = bench.compare(out=out, reference="lasso/cv").iloc[0]
    interval = stats.ttest_rel(risks["ols", "none"], risks["lasso", "cv"]).confidence_interval()
    assert (row.estimator, row.reference, row.measure, row.pairs) == ("ols", "lasso/cv", "risk", 40)
    assert (row.low, row.high) == pytest.approx(interval) and not row.tied_with_best
    against_best = bench.compare(out=out)
    clear = against_best.difference > 4 * against_best.se
    assert clear.any() and not against_best.tied_with_best[clear].any() and (against_best.difference >= 0).all()
    assert "Ridge" in shrinklab(folder, "compare", "--reference", "ols", "--measure", "variance").stdout
    assert (out / "reports" / "sweep" / "compare-variance.tex").exists()
    assert "several" in shrinklab(folder, "compare", "--reference", "lasso", status=2).stderr
    bench.report(out=out, rows="estimator,criterion")
    assert list(out.rglob("compare-*"))
    bench.run(" ".join([*SMALL[:-1], "reps=5"]), out=out)
    assert not list(out.rglob("compare-*"))


def test_replay_rebuilds_a_replication_and_saves_its_data(folder):
    shown = shrinklab(folder, "replay", "estimator=ols", "design.n=40", "--rep", 7, "--save", "data.csv").stdout
    assert "These are the stored values" in shown
    data = pd.read_csv(folder / "data.csv")
    slopes = np.linalg.lstsq(data.drop(columns="y").assign(one=1.0), data.y)[0][:-1]
    stored = bench.load(out=folder / "results", vectors=True).iloc[7]
    assert np.allclose(np.unique((slopes - stored.coef_error).round(9)), [0, 1]) and len(data) == 40
    shrinklab(folder, "replay", "estimator=ols", "design.n=40", "--rep", 8, "--save", "data.csv", status=2)
    assert pd.read_csv(folder / "data.csv").equals(data)
    assert "4 cells" in shrinklab(folder, "replay", "estimator=lasso", status=2).stderr


def test_a_dry_run_counts_what_is_stored_and_writes_nothing(folder):
    before = files(folder)
    shown = shrinklab(folder, "run", *SMALL[:-1], "reps=100", "--dry-run").stdout
    assert "10 cells" in shown and "600 fits to compute" in shown and "Estimated time" in shown
    assert files(folder) == before


def test_precision_doubles_until_the_target_or_the_cap(folder):
    words = [
        "design.n=40,400",
        "estimator=ols,ridge",
        "criterion=gcv",
        "reps=50",
        "precision.measure=risk",
        "precision.se=0.025",
    ]
    table = bench.run(words, out=folder / "results")
    hard, easy = (int(table.reps[table["design.n"] == n].iloc[0]) for n in (40, 400))
    assert easy == 200 < hard and table.reps.tolist() == [hard, hard, 200, 200]
    risks = bench.load(out=folder / "results").query("`design.n` == 40 and estimator == 'ols'").risk
    assert stats.sem(risks[: hard // 4]) > 0.025 >= max(stats.sem(risks[: hard // 2]), table.risk_se.max())
    # Ridge never recovers the support: that rate never varies, but it has an SE.
    capped = shrinklab(
        folder,
        "run",
        "estimator=ridge",
        "criterion=gcv",
        "reps=50",
        "precision.measure=exact_recovery",
        "precision.se=0.001",
        "precision.max_reps=150",
    )
    assert "not reached" in capped.stderr and summary(folder).reps[0] == 150


def test_damaged_results_are_recomputed_and_never_read(folder):
    whole = summary(folder)
    for number, path in enumerate(sorted((folder / "results" / "store").rglob("*.parquet"))):
        content = path.read_bytes()
        path.write_bytes([b"", content[:-9], content[:99] + bytes([content[99] ^ 1]) + content[100:]][number % 3])
    assert "damaged" in shrinklab(folder, "report").stderr and set(summary(folder).reps) == {0}
    assert "Computed 400 fits" in shrinklab(folder, "run", *SMALL).stderr
    pd.testing.assert_frame_equal(summary(folder), whole, check_exact=True)
    assert "damaged" not in shrinklab(folder, "run", *SMALL).stderr


def test_a_newer_store_is_refused(folder):
    (folder / "results" / "store" / "format.json").write_text(json.dumps({"version": 99}))
    before = files(folder)
    for words in (["run", *SMALL], ["report"]):
        assert "format version 99" in shrinklab(folder, *words, status=2).stderr
    assert files(folder) == before


def test_a_change_of_our_code_changes_every_key(monkeypatch):
    from support import plan

    from shrinklab.bench.common import versions

    keys = {key for _, cell in plan(*SMALL).cells() for key in (cell.key, cell.curve) if key}
    monkeypatch.setitem(versions.versions(), "code", "other")
    assert keys.isdisjoint(key for _, cell in plan(*SMALL).cells() for key in (cell.key, cell.curve))


def test_the_next_command_brings_mlflow_up_to_date(folder):
    for path in (folder / "results").glob("mlflow.db*"):
        path.unlink()
    assert "not up to date" in shrinklab(folder, "run", *SMALL[:-1], "reps=41").stderr
    shrinklab(folder, "report", env={})
    assert [run.data.metrics["reps"] for run in mlflow_runs(folder / "results")] == [41] * 10
    shrinklab(folder, "run", *SMALL, env={})
    assert [run.data.metrics["reps"] for run in mlflow_runs(folder / "results")] == [40] * 10


def test_curves_match_the_closed_form_for_ridge(tmp_path, monkeypatch):
    monkeypatch.setenv(*next(iter(NO_MLFLOW.items())))
    bench.run(["design=orthogonal", "estimator=ridge", "criterion=gcv", "reps=200"], out=tmp_path)
    [found] = workflow.report(Store(tmp_path), workflow.find(Store(tmp_path), None), force=False).results.curves
    curve, lam = found.table, found.table["value"].to_numpy()
    assert lam[0] > 1e4 and lam[-1] < 1
    assert (np.abs(curve["bias2"] - 5 * (lam / (100 + lam)) ** 2) < 4 * curve["bias2_se"]).all()
    assert (np.abs(curve["variance"] - 2000 / (100 + lam) ** 2 - 0.01) < 4 * curve["variance_se"]).all()


def test_names_stay_text_and_inside_the_output_folder(tmp_path):
    name = "../<b>50%|a_b=$x$ 嶺"
    write(
        tmp_path,
        {
            "work/conf/estimator/odd.yaml": "_target_: shrinklab.estimators.methods.least_squares.ols\n"
            "label: '=1+<i>|_%'"
        },
    )
    shrinklab(tmp_path / "work", "run", f"name={name}", "estimator=odd,lasso", "reps=3", env={})
    [report] = (tmp_path / "work" / "results" / "reports").iterdir()
    page = (report / "index.html").read_text()
    assert "<b>50" not in page and "<i>|" not in page and "&lt;b&gt;50%" in page
    assert [path.name for path in tmp_path.iterdir()] == ["work"] and len(mlflow_runs(report.parent.parent, name)) == 2
