"""Killed, crowded and starved processes."""

import signal

from bench.tracking.support import cells, finished, outline, python, sync

from shrinklab.bench.tracking.tracker import Tracker

SYNC = "sys.exit(sync(sys.argv[1], cells(int(sys.argv[2])), sys.argv[3]))"
DIE_WHILE_CREATING = """
import signal, sqlalchemy
def die(*_):
    if any(draft.stat().st_size for draft in Path(sys.argv[1]).glob(".mlflow/draft-*.db")):
        os.kill(os.getpid(), signal.SIGKILL)
sqlalchemy.event.listen(sqlalchemy.Engine, "before_execute", die)
"""


def test_a_kill_during_creation_and_then_two_creators_at_once(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))  # it has no database to copy
    out = tmp_path / "out"
    with python(DIE_WHILE_CREATING + SYNC, out, 3, "sweep") as killed:
        assert killed.wait() == -signal.SIGKILL
    assert any(out.glob(".mlflow/draft-*.db"))
    assert not (out / "mlflow.db").exists()

    writers = {name: python(SYNC, out, 20, name) for name in ("sweep", "other")}
    for name, writer in writers.items():
        assert writer.communicate() == ("", "")
        assert outline(out, name) == finished(20)
    assert list(out.glob(".mlflow/draft-*")) == []


def test_a_kill_before_each_write(out):
    """Each child dies one commit later than the last, until one gets through."""
    code = """
import itertools, signal, sqlalchemy
out = Path(sys.argv[1])
for fatal in itertools.count():
    assert sync(out, cells(1)) is None
    assert outline(out) == finished(1)
    if not (child := os.fork()):
        commits = itertools.count()
        def die(connection):
            if connection.connection.in_transaction and next(commits) == fatal:
                os.kill(os.getpid(), signal.SIGKILL)
        sqlalchemy.event.listen(sqlalchemy.Engine, "commit", die)
        os._exit(sync(out, cells(1, "second"), state="second") is not None)
    if os.waitpid(child, 0)[1] != signal.SIGKILL:
        break
    assert not Tracker(out, "sweep").is_current("state") and not Tracker(out, "sweep").is_current("second")
    assert sync(out, cells(1, "second")) is None
    assert outline(out) == finished(1, "second")
print(fatal)
"""
    kills, errors = (process := python(code, out)).communicate()
    assert process.returncode == 0, errors
    assert int(kills) >= 5
    assert outline(out) == finished(1, "second")


def test_a_disk_that_fills_up(out):
    limit = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))\n"
    warned, problem = python(limit + SYNC, out, 20, "sweep").communicate()
    assert warned == problem == f"MLflow at {out / 'mlflow.db'} is not up to date: disk I/O error.\n"
    assert not Tracker(out, "sweep").is_current("state")
    assert sync(out, cells(20)) is None
    assert outline(out) == finished(20)
    assert list(out.glob("mlflow-damaged-*")) == []
