"""Damage done between syncs is noticed, and the next sync repairs it."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from bench.tracking.support import cells, finished, live_runs, outline, python, reading, sync

from shrinklab.bench.tracking import tracker
from shrinklab.bench.tracking.mirror import Mirror
from shrinklab.bench.tracking.tracker import Tracker


def is_current(out):
    return Tracker(out, "sweep").is_current("state")


def repair(out):
    """Sync a folder that is out of date, and return the warnings."""
    warnings = []
    assert not is_current(out)
    assert sync(out, cells(3), warn=warnings.append) is None
    assert is_current(out)
    assert outline(out) == finished(3)
    return warnings


@pytest.fixture
def synced(out):
    assert repair(out) == []
    return out


def test_being_current_is_known_without_mlflow(synced):
    sync(synced, cells(1), name="another")
    code = """
import shrinklab.bench.tracking.ui
print([Tracker(Path(sys.argv[1]), name).is_current(state) for name in ("sweep", "new") for state in ("state", "other")])
print([module for module in ("mlflow", "sqlalchemy", "numpy", "uvicorn") if module in sys.modules])
"""
    assert python(code, synced).communicate() == ("[True, False, False, False]\n[]\n", "")


def test_a_deleted_run(synced):
    with reading(synced) as client:
        client.delete_run(live_runs(client)[1].info.run_id)
    assert repair(synced) == []


def test_deleted_artifacts(synced):
    shutil.rmtree(synced / "mlflow-artifacts")
    repair(synced)
    names = sorted(file.name for file in synced.glob("mlflow-artifacts/*/*/artifacts/*"))
    assert names == ["config.yaml"] * 3 + ["index.html"] * 3 + ["summary.csv"] * 3


def test_a_deleted_experiment(synced):
    for _ in range(2):
        with reading(synced) as client:
            client.delete_experiment(client.get_experiment_by_name("sweep").experiment_id)
        assert repair(synced) == ["The MLflow experiment 'sweep' was deleted. A new one is being filled."]
    with reading(synced) as client:
        assert sorted(each.name for each in client.search_experiments()) == ["Default", "empty", "sweep"]


def test_a_replaced_database(synced, empty_database):
    shutil.copy(empty_database, synced)
    repair(synced)


def test_a_deleted_database_whose_log_remains(synced):
    with closing(sqlite3.connect(synced / "mlflow.db")) as connection:
        connection.execute("UPDATE runs SET name = 'from the old log'")
        connection.commit()
        assert (synced / "mlflow.db-wal").stat().st_size > 0
        (synced / "mlflow.db").unlink()
        assert repair(synced) == [f"{synced / 'mlflow.db'} was deleted. A new one is being filled."]
    assert outline(synced) == finished(3)


@pytest.mark.parametrize(
    "damage",
    [
        lambda good: b"not a database" * 100,
        lambda good: good[: len(good) // 2],
        lambda good: good[:-32768] + bytes(32768),
    ],
    ids=["overwritten", "truncated", "zeroed"],
)
def test_a_damaged_database_is_kept_aside(synced, damage):
    damaged = damage((synced / "mlflow.db").read_bytes())
    (synced / "mlflow.db").write_bytes(damaged)
    (warning,) = repair(synced)
    (aside,) = synced.glob("mlflow-damaged-*.db")
    assert aside.read_bytes() == damaged
    assert aside.name in warning


def test_a_moved_folder(synced):
    moved = synced.rename(synced.with_name("100% 新"))
    repair(moved)
    assert sync(moved, cells(4)) is None
    with reading(moved) as client:
        for run in live_runs(client):
            listed = [file.path for file in client.list_artifacts(run.info.run_id)]
            assert listed == ["config.yaml", "index.html", "summary.csv"]
    assert not synced.exists()


def test_a_database_deleted_during_the_sync(synced, monkeypatch):
    complete = Mirror.complete

    def delete_and_complete(*arguments):
        (synced / "mlflow.db").unlink()
        complete(*arguments)

    monkeypatch.setattr(Mirror, "complete", delete_and_complete)
    assert sync(synced, cells(3)).endswith("the database or some of its runs were deleted meanwhile.")
    assert not is_current(synced)


def test_an_unwritable_folder_fails_in_one_sentence_and_blocks_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(tracker, "_QUEUE_LENGTH", 2)
    (tmp_path / ".mlflow").write_text("in the way")
    warnings = []
    problem = sync(tmp_path, cells(20), warn=warnings.append)
    assert warnings == [problem] == [f"MLflow at {tmp_path / 'mlflow.db'} is not up to date: File exists."]
