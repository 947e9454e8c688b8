"""`ui()` from Python."""

import pytest
import requests
from support import shrinklab

from shrinklab import bench


def test_it_serves_until_it_is_stopped(tmp_path, monkeypatch):
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    shrinklab(tmp_path, "run", "estimator=ols", "reps=3", env={})
    server = bench.ui(out=tmp_path / "results", port=0)
    try:
        assert requests.get(server.runs, timeout=60).ok and server.charts in server._repr_html_().replace("&amp;", "&")
    finally:
        server.stop()
    with pytest.raises(requests.ConnectionError):
        requests.get(server.runs, timeout=60)
