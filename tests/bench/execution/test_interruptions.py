"""Signals at awkward moments, and commands that overlap."""

import os
import re
import signal
import urllib.request

import pandas as pd
import pytest
from support import (
    GATE,
    NO_MLFLOW,
    PATIENCE,
    finish,
    mlflow_runs,
    shrinklab,
    start,
    stored_files,
    summary,
    survivors,
    wait_until,
    write,
)

SWEEP = ["run", "design.n=60,90", "estimator=ols,lasso", "reps=400", "measure=gate", "--jobs", 2]


@pytest.fixture(scope="module")
def uninterrupted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    write(folder, GATE)
    shrinklab(folder, *SWEEP)
    return summary(folder)


def interrupt(process, number):
    """Ctrl-C reaches the terminal's whole group; `kill` reaches the one process."""
    (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
    assert process.wait(timeout=PATIENCE) == (-number if number == signal.SIGKILL else 130)
    wait_until(lambda: not survivors(process))
    assert "Traceback" not in process.communicate()[1]


def assert_whole(folder, expected, name="sweep"):
    pd.testing.assert_frame_equal(summary(folder, name), expected, check_exact=True)
    runs = mlflow_runs(folder / "results", name)
    assert [run.info.status for run in runs] == ["FINISHED"] * len(expected)
    assert sorted(run.data.metrics["risk"] for run in runs) == sorted(expected.risk)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_the_same_command_finishes_after_a_signal_at_each_stage(tmp_path, uninterrupted, number):
    cache, out = tmp_path / "numba", tmp_path / "results"
    write(tmp_path, GATE | {"closed-60": "", "closed-90": ""})

    def stop_once(reached, env):
        process = start(tmp_path, *SWEEP, env=env)
        wait_until(reached, process)
        interrupt(process, number)

    stop_once(lambda: any(cache.rglob("*.nbc")), NO_MLFLOW | {"NUMBA_CACHE_DIR": str(cache)})
    stop_once(lambda: any(out.glob(".mlflow/draft-*.db")) or (out / "mlflow.db").exists(), {})
    (tmp_path / "closed-60").unlink()
    stop_once(lambda: stored_files(tmp_path), {})
    (tmp_path / "closed-90").unlink()
    done = shrinklab(tmp_path, *SWEEP, env={})
    assert re.search(r"[\d,]+ were in the store", done.stderr)
    assert_whole(tmp_path, uninterrupted)


STUCK = """
import ctypes, pathlib
from sklearn.linear_model import LinearRegression

class Stuck(LinearRegression):
    def fit(self, X, y):
        pathlib.Path("fitting").touch()
        ctypes.PyDLL(None).sleep(100_000)  # native code that keeps the interpreter's lock
"""


@pytest.mark.parametrize(
    ("number", "limit"), [(signal.SIGINT, []), (signal.SIGKILL, []), (signal.SIGKILL, ["timeout=90000"])]
)
def test_no_worker_outlives_the_command_even_inside_native_code(tmp_path, number, limit):
    write(tmp_path, {"stuck.py": STUCK, "conf/estimator/stuck.yaml": "_target_: stuck.Stuck"})
    process = start(tmp_path, "run", "estimator=stuck", *limit)
    wait_until((tmp_path / "fitting").exists, process)
    assert len(survivors(process)) > 1
    interrupt(process, number)


def test_killing_a_worker_loses_nothing(tmp_path, uninterrupted):
    write(tmp_path, GATE | {"closed-90": ""})
    process = start(tmp_path, *SWEEP)
    wait_until(lambda: stored_files(tmp_path) and any(tmp_path.glob("waiting-*")), process)
    os.kill(int(next(tmp_path.glob("waiting-*")).name.removeprefix("waiting-")), signal.SIGKILL)
    (tmp_path / "closed-90").unlink()
    finish(process)
    pd.testing.assert_frame_equal(summary(tmp_path), uninterrupted, check_exact=True)


def test_commands_at_once_on_a_new_folder_and_then_with_the_ui_open(tmp_path, uninterrupted):
    write(tmp_path, GATE)
    for process in [start(tmp_path, *SWEEP, f"name={name}", env={}) for name in ("sweep", "sweep", "other")]:
        finish(process)
    assert_whole(tmp_path, uninterrupted)
    assert_whole(tmp_path, uninterrupted, "other")

    ui = start(tmp_path, "ui", "sweep", env={})
    try:
        link = next(found[0] for line in ui.stdout if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
        both = [start(tmp_path, *SWEEP, f"name={name}", env={}) for name in ("third", "fourth")]
        while any(process.poll() is None for process in both):
            with urllib.request.urlopen(
                f"{link}/api/2.0/mlflow/experiments/search?max_results=9", timeout=PATIENCE
            ) as answer:
                assert b"sweep" in answer.read()
        for process, name in zip(both, ("third", "fourth"), strict=True):
            assert "MLflow" not in finish(process).stderr
            assert_whole(tmp_path, uninterrupted, name)
    finally:
        ui.kill()
        ui.communicate()
