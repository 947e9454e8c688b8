"""Deleting a name, and what that spares."""

from pathlib import Path

import pytest
from support import GATE, contents, finish, mlflow_runs, small_run, start, stored_files, wait_until, write

from shrinklab import bench
from shrinklab.bench import InputError, RunError
from shrinklab.bench.store.store import Store
from shrinklab.bench.tracking.destination import Destination


def test_only_what_is_the_names_alone_goes(tmp_path):
    small_run("name=kept")
    before = contents("results")
    small_run("seed=1")
    small_run(estimators="ols,ridge")
    bench.report(bench.plans("sweep").id[1])
    mine = {"reports/sweep/figures/mine.svg": b"mine", "reports/sweep/summary.tex": b"edited"}
    write(tmp_path / "results", mine)
    everything = contents("results")
    preview = bench.delete("sweep", dry_run=True)
    assert contents("results") == everything
    deleted = bench.delete("sweep")
    assert contents("results") == before | mine
    assert str(deleted) == str(preview).replace("Would delete", "Deleted")
    assert (deleted.plans, deleted.cells, deleted.spared_cells, len(deleted.reports)) == (2, 2, 1, 2)
    gone = (name for name in everything.keys() - before if name.startswith(("store/cells", "store/plans")))
    assert deleted.bytes == sum(len(everything[name]) for name in gone)
    assert all(words in str(deleted) for words in ("shared with 'kept'", "2 files of your own", "is left as it is"))


@pytest.mark.parametrize("damaged", ["plans", "names"])
def test_a_damaged_name_loses_nothing(tmp_path, damaged):
    small_run("name=kept")
    before = stored_files(tmp_path)
    next(Path("results/store", damaged).iterdir()).write_text("{")
    small_run()
    assert bench.delete("sweep").spared_cells == 1
    assert stored_files(tmp_path) == before


def test_a_running_command_keeps_its_name_and_the_results_that_it_counts_on(tmp_path):
    small_run()
    write(tmp_path, GATE | {"closed-100": ""})
    words = ["name=slow", "design=independent", "design.n=100", "estimator=ols", "reps=10", "measure=gate", "-j1"]
    process = start(tmp_path, "run", *words)
    try:
        wait_until(lambda: any(tmp_path.glob("waiting-*")), process)
        with pytest.raises(RunError, match="Another command"):
            bench.delete("slow")
        assert bench.delete("sweep").spared_cells == 1
    finally:
        Path("closed-100").unlink()
        finish(process)
    assert len(bench.load("slow")) == 10


def test_only_a_whole_name_is_deleted():
    small_run()
    for wrong, message in {"swep": "Did you mean", bench.plans().id[0]: "is a plan of 'sweep'"}.items():
        with pytest.raises(InputError, match=message):
            bench.delete(wrong)
    assert Store("results").names() == ["sweep"]


def test_mlflow_loses_our_runs_and_the_name_can_be_run_again(tmp_path, monkeypatch, capsys):
    monkeypatch.delenv("MLFLOW_TRACKING_URI")
    out = tmp_path / "results"
    small_run("name=kept")
    small_run(estimators="ols,ridge")
    assert bench.delete("sweep", dry_run=True).mlflow_runs == bench.delete("sweep").mlflow_runs == 2
    assert [path.name for path in (out / "mlflow-artifacts").iterdir()] == ["kept"]
    small_run()
    assert "was deleted" not in capsys.readouterr().err
    [run] = mlflow_runs(out)
    with Destination(out).client(print) as client:
        mine = client.create_run(run.info.experiment_id).info.run_id
    bench.delete("sweep")
    assert [run.info.run_id for run in mlflow_runs(out)] == [mine] and len(mlflow_runs(out, "kept")) == 1


def test_on_a_shared_tracker_another_folders_runs_stay(tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}/shared.db")
    small_run(out="theirs", estimators="ridge")
    small_run()
    assert bench.delete("sweep").mlflow_runs == 1
    assert bench.delete("sweep", "theirs").mlflow_runs == 1
