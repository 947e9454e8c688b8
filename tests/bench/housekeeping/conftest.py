import pytest
from support import NO_MLFLOW


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(*next(iter(NO_MLFLOW.items())))
