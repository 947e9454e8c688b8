"""The examples in the docstrings of what users import."""

import doctest

import pytest
from support import NO_MLFLOW

from shrinklab import bench


@pytest.mark.parametrize("name", bench.__all__)
def test_its_example_runs(name, tmp_path_factory, monkeypatch):
    (folder := tmp_path_factory.getbasetemp() / "examples").mkdir(exist_ok=True)
    monkeypatch.chdir(folder)
    monkeypatch.setenv(*next(iter(NO_MLFLOW.items())))
    [example] = doctest.DocTestFinder(recurse=False).find(getattr(bench, name), globs={})
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed
