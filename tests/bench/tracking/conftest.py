import shutil

import pytest
from bench.tracking.support import cells, sync

from shrinklab.bench.tracking import destination


@pytest.fixture(autouse=True)
def no_tracking_uri(monkeypatch, tmp_path):
    """Tests never reach the developer's own server, and must not write to the working folder."""
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    monkeypatch.setattr(destination, "_FIRST_ANSWER_SECONDS", 900)  # a server on a busy machine is not a dead one
    (working := tmp_path / "working").mkdir()
    monkeypatch.chdir(working)
    yield
    assert list(working.iterdir()) == []


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """Copying a database is far cheaper than creating one."""
    folder = tmp_path_factory.mktemp("empty")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("MLFLOW_TRACKING_URI", raising=False)
        assert sync(folder, cells(0), name="empty") is None
    return folder / "mlflow.db"


@pytest.fixture
def out(tmp_path, empty_database):
    folder = tmp_path / "my %41 结果? #1"
    folder.mkdir()
    shutil.copy(empty_database, folder)
    return folder
