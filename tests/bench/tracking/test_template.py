"""A new database is a copy of an empty one, where the cache has one."""

import gzip
from unittest import mock

import pytest
from bench.tracking.support import cells, finished, outline, reading, sync

from shrinklab.bench.tracking.database import Database


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_the_second_database_is_a_copy_with_no_trace_of_the_first(tmp_path, cache):
    assert sync(tmp_path / "confidential", cells(2)) is None
    [template] = cache.rglob("*.gz")
    assert b"confidential" not in gzip.decompress(template.read_bytes())
    with mock.patch.object(Database, "_make_empty", side_effect=AssertionError):
        assert sync(tmp_path / "second", cells(1)) is None
    assert outline(tmp_path / "second") == finished(1)
    with reading(tmp_path / "second") as client:
        assert client.get_experiment("0").artifact_location == (tmp_path / "second/mlflow-artifacts/0").as_uri()

    template.write_bytes(template.read_bytes()[:-20])
    assert sync(tmp_path / "third", cells(1)) is None
    assert gzip.decompress(template.read_bytes())


def test_a_cache_that_cannot_be_written_costs_nothing_else(tmp_path, cache):
    cache.write_text("a file")
    assert sync(tmp_path / "out", cells(1)) is None
    assert outline(tmp_path / "out") == finished(1)
