"""Logging to whatever MLFLOW_TRACKING_URI names."""

import logging
import os
import queue
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from bench.tracking.support import (
    PAGE,
    VIEW,
    artifact,
    cell,
    cells,
    finished,
    free_port,
    live_runs,
    outline,
    reading,
    sync,
)
from support import wait_until

from shrinklab.bench.common.errors import RunError
from shrinklab.bench.tracking import destination, server, tracker
from shrinklab.bench.tracking.note import NOTE_TAG
from shrinklab.bench.tracking.tracker import Tracker
from shrinklab.bench.tracking.ui import serve

PASSWORD = "open-sesame"
TOKEN = "made-up-token"


@pytest.fixture
def aim(monkeypatch):
    def at(port):
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://ada:{PASSWORD}@127.0.0.1:{port}")
        monkeypatch.setenv("MLFLOW_TRACKING_TOKEN", TOKEN)
        return f"http://127.0.0.1:{port}"

    return at


@pytest.fixture
def team_server(tmp_path, empty_database):
    (home := tmp_path / "server").mkdir()
    shutil.copy(empty_database, home)
    port = free_port()
    command = f"-m mlflow server --backend-store-uri sqlite:///mlflow.db --host 127.0.0.1 --port {port} --workers 1"
    process = subprocess.Popen(
        [sys.executable, *command.split()],
        cwd=home,
        env={**os.environ, **server._LEAN, "PATH": str(home)},
        stdout=subprocess.DEVNULL,
        start_new_session=True,
    )

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        wait_until(listens, process)
        yield port
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def test_a_real_server(team_server, aim, tmp_path, capfd):
    address = aim(team_server)
    out = tmp_path / "out"
    leaky = replace(cell(0), params={"key": TOKEN}, tags={"uri": f"ada:{PASSWORD}"}, config=f"key: {TOKEN}")
    assert sync(out, cells(3, "older")) is None
    assert sync(out, [leaky, cell(1), cell(2)]) is None
    assert outline(out) == finished(3)
    assert not Tracker(out, "sweep").is_current("state")
    assert [file.name for file in out.iterdir()] == ["report"]
    with reading(out) as client:
        first, second, _ = live_runs(client)
        assert second.data.metrics["risk"] == 0.25 + 16 / 50
        assert (first.data.params, first.data.tags["uri"]) == ({"key": "***"}, "ada:***")
        assert artifact(client, first, "config.yaml", tmp_path) == "key: ***"
        assert artifact(client, second, "config.yaml", tmp_path) == "design:\n  n: 50\n"
        assert artifact(client, first, "index.html", tmp_path) == PAGE
        assert first.info.run_id in client.get_experiment_by_name("sweep").tags[NOTE_TAG]

    assert serve(out, None, None) == 0
    table = f"{address}/#/experiments/2/runs?workflowType=machine_learning&viewStateShareKey=shrinklab"
    printed = capfd.readouterr()
    assert printed.out == f"Runs:   {table}\nCharts: {table}&compareRunsMode=CHART\n"
    assert PASSWORD not in printed.err


@pytest.mark.parametrize("accepts", [False, True], ids=["refused", "silent"])
def test_an_unreachable_server_is_reported_before_the_end(aim, tmp_path, monkeypatch, accepts):
    monkeypatch.setattr(destination, "_FIRST_ANSWER_SECONDS", 0.2)
    monkeypatch.setattr(tracker, "_QUEUE_LENGTH", 2)
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        if accepts:
            listener.listen()
        address = aim(listener.getsockname()[1])
        warnings = queue.Queue()
        mirrored = Tracker(tmp_path, "sweep", warn=warnings.put)
        for record in cells(10):
            mirrored.log(record)
        sentence = f"MLflow at {address} is not up to date: the server does not answer."
        assert warnings.get(timeout=900) == sentence
        assert mirrored.finish(VIEW, tmp_path, "state") == sentence
        with pytest.raises(RunError, match=f"^MLflow at {address} cannot be read: the server does not answer"):
            serve(tmp_path, None, None)


@pytest.mark.parametrize(
    ("status", "stall", "reason"),
    [
        (401, 900, "a request failed with UNAUTHENTICATED: .*401 - \\*{3} \\*{3}.*"),
        (None, 900, "the server does not answer"),
        (None, 0.3, "it has not answered for 0.3 seconds"),
    ],
    ids=["refusing", "hanging", "stalled"],
)
def test_a_failing_server_leaks_no_credential(aim, tmp_path, monkeypatch, capfd, caplog, status, stall, reason):
    class Failing(BaseHTTPRequestHandler):
        """Healthy at first sight. Then it quotes the credentials back, or says nothing."""

        def do_HEAD(self):
            self.send_error(404)

        def do_GET(self):
            if status:
                self.send_error(status, explain=f"{PASSWORD} {TOKEN}")
            else:
                done.wait()

    done = threading.Event()
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.DEBUG, "mlflow")
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_TIMEOUT", "1" if reason == "the server does not answer" else "900")
    monkeypatch.setattr(tracker, "_STALL_SECONDS", stall)
    with HTTPServer(("127.0.0.1", 0), Failing) as mock:
        threading.Thread(target=mock.serve_forever, args=[0.05], daemon=True).start()
        address = aim(mock.server_port)
        problem = sync(tmp_path, cells(1))
        done.set()
        mock.shutdown()
    assert re.fullmatch(rf"MLflow at {address} is not up to date: {reason}\.", problem)
    printed = "".join([problem, *capfd.readouterr(), caplog.text])
    assert PASSWORD not in printed
    assert TOKEN not in printed


def test_another_database_keeps_its_artifacts_in_the_output_folder(tmp_path, empty_database, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{shutil.copy(empty_database, tmp_path)}")
    assert sync(tmp_path / "out", cells(2)) is None
    assert outline(tmp_path / "out") == finished(2)
    assert len(list(tmp_path.glob("out/mlflow-artifacts/sweep/*/artifacts/config.yaml"))) == 2
