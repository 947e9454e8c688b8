"""A real Dask scheduler and workers on loopback. The workers run in a folder that holds none of the user's files."""

import json
import subprocess

import numpy as np
import pandas as pd
import psutil
import pytest
from support import (
    BIN,
    CLOSED,
    GATE,
    NO_MLFLOW,
    environment,
    finish,
    needs_r,
    shrinklab,
    start,
    summary,
    wait_until,
    write,
)

from shrinklab import bench

LOUD = """
import os
from sklearn.linear_model import Ridge

class Loud(Ridge):
    def fit(self, X, y):
        print("fitted in", os.getcwd(), flush=True)
        return super().fit(X, y)
"""


@pytest.fixture
def cluster(tmp_path):
    folder, processes = tmp_path / "elsewhere", []
    folder.mkdir()

    def launch(log, *words):
        with (folder / log).open("w") as file:
            command = [
                BIN / "dask",
                *words,
                "--host",
                "127.0.0.1",
                "--no-dashboard",
                "--dashboard-address",
                "127.0.0.1:0",
            ]
            processes.append(
                subprocess.Popen(
                    command, cwd=folder, env=environment({"GATE_FOLDER": str(folder)}), stdout=file, stderr=file
                )
            )

    try:
        launch("scheduler.log", "scheduler", "--port", "0", "--scheduler-file", "address.json")
        wait_until(lambda: (folder / "address.json").exists() and (folder / "address.json").read_text().endswith("}"))
        address = json.loads((folder / "address.json").read_text())["address"]
        for log in ("first.log", "second.log"):
            launch(log, "worker", address, "--nthreads", "1", "--no-nanny")
        yield address, folder, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_local_results(tmp_path, cluster):
    address, elsewhere, workers = cluster
    study = tmp_path / "study"
    write(elsewhere, {"closed-60": ""})
    write(study, GATE | {"loud.py": LOUD, "conf/estimator/loud.yaml": "_target_: loud.Loud"})
    pd.DataFrame(np.random.default_rng(0).normal(size=(80, 4)), columns=list("abcy")).to_csv(
        study / "data.csv", index=False
    )
    words = ["run", "design=collinear,table", "design.n=200", "design.p=100", "design.path=data.csv", "design.target=y"]
    words += ["estimator=loud,ridge,lasso", "criterion=bic", "reps=50", "measure=gate"]

    process = start(study, *words, "--scheduler", address, "--out", "remote")
    wait_until(lambda: any(elsewhere.glob("waiting-*")), process)
    waiting = psutil.Process(int(next(elsewhere.glob("waiting-*")).name.removeprefix("waiting-")))
    [lost] = [worker for worker in workers if worker.pid == waiting.ppid()]
    lost.kill()
    (elsewhere / "closed-60").unlink()
    assert "fitted in" not in finish(process).stderr
    assert f"fitted in {elsewhere}" in (elsewhere / ("second.log" if lost is workers[0] else "first.log")).read_text()

    shrinklab(study, *words)
    pd.testing.assert_frame_equal(summary(study, out="remote"), summary(study), check_exact=True)


def test_plug_ins_that_use_joblib_finish(tmp_path, cluster):
    forest = "_target_: sklearn.ensemble.RandomForestRegressor\nn_estimators: 4\nn_jobs: 2"
    tuned = "_target_: sklearn.linear_model.LassoCV\nn_jobs: -1"
    write(tmp_path, {"conf/estimator/forest.yaml": forest, "conf/estimator/tuned.yaml": tuned})
    shrinklab(tmp_path, "run", "estimator=forest,tuned", "reps=8", "--scheduler", cluster[0])
    assert summary(tmp_path).n_failed.tolist() == [0, 0]
    counting = "import joblib\n\ndef jobs(trial):\n    return joblib.effective_n_jobs(2)"
    write(tmp_path, {"counting.py": counting, "conf/measure/jobs.yaml": "_target_: counting.jobs"})
    shrinklab(tmp_path, "run", "estimator=ols", "measure=jobs", "reps=2", "--scheduler", cluster[0])
    assert summary(tmp_path).jobs[0] == 1


def test_an_r_method_takes_its_files_with_it(tmp_path, cluster):
    needs_r()
    script = "source('noise.R')\nfit <- function(X, y, path) coef(lm(y ~ X)) + scan(path, quiet = TRUE) * noise()"
    files = {"mine.R": script, "noise.R": "noise <- function() rnorm(1)", "sd.txt": "2"}
    write(study := tmp_path / "study", files | {"conf/estimator/mine.yaml": "r: mine.R\npath: sd.txt"})
    shrinklab(study, "run", "estimator=mine", "reps=20", "--scheduler", cluster[0], "--out", "remote")
    shrinklab(study, "run", "estimator=mine", "reps=20", "--jobs", 1)
    assert summary(study).n_failed[0] == 0
    pd.testing.assert_frame_equal(summary(study, out="remote"), summary(study), check_exact=True)


def test_a_scheduler_that_does_not_answer_is_bad_input(tmp_path):
    assert CLOSED in shrinklab(tmp_path, "run", "--scheduler", f"tcp://{CLOSED}", status=2).stderr
    assert not list(tmp_path.iterdir())


def test_objects_with_no_file_give_the_local_results(tmp_path, cluster, monkeypatch):
    monkeypatch.setenv(*next(iter(NO_MLFLOW.items())))
    weights = np.linspace(0, 1, 20_000)  # large enough to be sent only once

    def design(rng, n=30):
        X = rng.normal(size=(n, 3))
        return X, X[:, 0] + rng.normal(size=n)

    study = {"design": design, "estimator": ["ols", lambda X, y: weights[-3:] * (y @ X) / len(y)], "reps": 40}
    for out, scheduler in {"remote": cluster[0], "results": None}.items():
        bench.run(study, tmp_path / out, scheduler=scheduler)
    assert summary(tmp_path).n_failed.tolist() == [0, 0]
    pd.testing.assert_frame_equal(summary(tmp_path, out="remote"), summary(tmp_path), check_exact=True)
