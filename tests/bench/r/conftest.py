import pytest
from support import needs_r, write

from shrinklab.bench.r.method import close_sessions


@pytest.fixture
def study(tmp_path, monkeypatch):
    """Writes an estimator in R into an empty working folder."""
    needs_r()
    monkeypatch.chdir(tmp_path)

    def add(code, keys="", name="mine"):
        write(tmp_path, {f"conf/estimator/{name}.R": code, f"conf/estimator/{name}.yaml": f"r: {name}.R\n{keys}"})

    yield add
    close_sessions()
