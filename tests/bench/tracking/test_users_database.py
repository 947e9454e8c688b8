"""A database that we did not make is never migrated, and what the user adds to ours is kept."""

import sqlite3
from contextlib import closing

import pytest
from bench.tracking.support import cells, finished, live_runs, outline, reading, sync

from shrinklab.bench.common.errors import RunError
from shrinklab.bench.common.files import folded
from shrinklab.bench.tracking.ui import serve


def execute(path, *statements):
    with closing(sqlite3.connect(path)) as connection, connection:
        for statement in statements:
            connection.execute(statement)


@pytest.fixture(scope="module")
def older(tmp_path_factory):
    """The bytes of a database whose last ten migrations are still to come."""
    from alembic import command
    from mlflow.store.db.utils import _get_alembic_config
    from mlflow.store.tracking.dbmodels.initial_models import Base
    from sqlalchemy import NullPool, create_engine

    path = tmp_path_factory.mktemp("older") / "mlflow.db"
    Base.metadata.create_all(create_engine(f"sqlite:///{path}", poolclass=NullPool))
    command.upgrade(_get_alembic_config(f"sqlite:///{path}"), "head-10")
    execute(path, "INSERT INTO experiments (experiment_id, name, lifecycle_stage) VALUES (0, 'Default', 'active')")
    return path.read_bytes()


def test_an_older_database_that_is_named_is_left_as_it_is(older, tmp_path, monkeypatch):
    (path := tmp_path / "theirs.db").write_bytes(older)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{path}")
    assert "mlflow db upgrade" in sync(tmp_path / "out", cells(1))
    with pytest.raises(RunError, match="another version"):
        serve(tmp_path / "out", "sweep", 0)
    assert path.read_bytes() == older


def test_a_database_of_other_tables_gets_none_of_mlflows(tmp_path, monkeypatch):
    execute(path := tmp_path / "theirs.db", "CREATE TABLE patients (name)")
    before = path.read_bytes()
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{path}")
    assert "not MLflow's" in sync(tmp_path / "out", cells(1))
    assert path.read_bytes() == before


def test_a_current_database_that_is_named_is_used(empty_database, tmp_path, monkeypatch):
    (path := tmp_path / "theirs.db").write_bytes(empty_database.read_bytes())
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{path}")
    assert sync(tmp_path / "out", cells(1)) is None


@pytest.mark.parametrize("is_mlflows", [True, False])
def test_the_users_own_file_in_the_output_folder_is_left_as_it_is(older, tmp_path, is_mlflows):
    (path := tmp_path / "mlflow.db").write_bytes(content := older if is_mlflows else b"my notes" * 100)
    assert "did not make it" in sync(tmp_path, cells(1))
    assert path.read_bytes() == content


def test_our_own_older_database_is_migrated(older, tmp_path):
    (path := tmp_path / "mlflow.db").write_bytes(older)
    execute(path, "UPDATE experiments SET artifact_location = 'file:///earlier/mlflow-artifacts/0'")
    assert sync(tmp_path, cells(2)) is None
    assert outline(tmp_path) == finished(2)


def test_a_runs_successor_keeps_what_the_user_wrote_on_it(out):
    theirs = {"verdict": "keep", "mlflow.note.content": "Figure 2"}
    sync(out, cells(1))
    with reading(out) as client:
        for key, value in theirs.items():
            client.set_tag(live_runs(client)[0].info.run_id, key, value)
    [second] = cells(1, "second")
    second.tags.clear()
    sync(out, [second])
    with reading(out) as client:
        [run] = live_runs(client)
    assert theirs.items() <= run.data.tags.items() and "numpy" not in run.data.tags


def test_experiments_that_differ_in_case_share_no_file(out):
    (out / "mlflow-artifacts" / "Pilot").mkdir(parents=True)  # as an earlier release named it
    for name in ("pilot", "PILOT"):
        assert sync(out, cells(1), name=name) is None
    paths = [str(path) for path in out.rglob("*")]
    assert len(set(map(folded, paths))) == len(paths)
