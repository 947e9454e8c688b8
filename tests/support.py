"""Helpers shared by the tests."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
import warnings
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import psutil
import pytest

from shrinklab.bench.analysis.cell_results import CellResults, read_cell
from shrinklab.bench.analysis.estimates import estimates
from shrinklab.bench.analysis.statistics import Terms
from shrinklab.bench.analysis.summary import summarise_plan
from shrinklab.bench.execution.block import Task, units
from shrinklab.bench.execution.engine import job_for, run_task
from shrinklab.bench.planning import plugins
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.sweep import plan_sweep
from shrinklab.bench.store.records import Records

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
PATIENCE = 900

_reserved = socket.socket()  # bound and never listening, so it refuses every connection
_reserved.bind(("127.0.0.1", 0))
CLOSED = f"127.0.0.1:{_reserved.getsockname()[1]}"
NO_MLFLOW = {"MLFLOW_TRACKING_URI": f"http://{CLOSED}"}  # saves MLflow's slow import


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


@cache
def _has_r(package):
    check = ["Rscript", "-e", f"stopifnot(nzchar(system.file(package = '{package}')))"]
    return shutil.which("Rscript") and not subprocess.run(check, capture_output=True).returncode


def needs_r(package="base"):
    if not _has_r(package):
        pytest.skip(f"R with {package} is not on the PATH")


def environment(extra=None):
    base = {
        key: value for key, value in os.environ.items() if key not in ("MLFLOW_TRACKING_URI", "PYTHONDONTWRITEBYTECODE")
    }
    return base | {"PATH": f"{BIN}{os.pathsep}{base['PATH']}", "COLUMNS": "200"} | (extra or {})


def start(folder, *words, env=NO_MLFLOW, **how):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
    command = [str(BIN / "shrinklab"), *map(str, words)]
    return subprocess.Popen(
        command, cwd=folder, env=environment(env), text=True, start_new_session=True, **pipes, **how
    )


def finish(process, status=0):
    try:
        out, err = process.communicate(timeout=PATIENCE)
    finally:
        process.kill()
    assert process.returncode == status, f"exit {process.returncode}\n{out}\n{err}"
    return subprocess.CompletedProcess(process.args, status, out, err)


def shrinklab(folder, *words, status=0, **how):
    """Run the real command. MLflow is unreachable unless `env` is given."""
    return finish(start(folder, *words, **how), status)


def summary(folder, name="sweep", out="results"):
    """summary.csv, without the timings."""
    with warnings.catch_warnings(action="ignore"):  # pandas 2 needs the option, and pandas 3 warns of it
        table = pd.read_csv(folder / out / "reports" / name / "summary.csv", float_precision="round_trip")
    return table.drop(columns=["seconds", "seconds_se"], errors="ignore")


GATE = {
    "conf/measure/gate.yaml": "_target_: gate.wait",
    "gate.py": """
import os, pathlib, time

def wait(trial):
    folder = pathlib.Path(os.environ.get("GATE_FOLDER", "."))
    while (folder / f"closed-{len(trial.y)}").exists():
        (folder / f"waiting-{os.getpid()}").touch()
        time.sleep(0.01)
""",
}
"""With `measure=gate`, a fit to N rows goes no further while a file `closed-N` exists. So no sweep ends too soon."""


def wait_until(condition, process=None):
    """The deadline only ends a test that has failed."""
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert process is None or process.poll() is None, process.communicate()
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


def survivors(process):
    """The live processes that a command started. Each command leads a session of its own."""
    found = []
    for other in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            if os.getsid(other.pid) == process.pid and other.status() != psutil.STATUS_ZOMBIE:
                found.append(other)
    return found


def stored_files(folder, out="results"):
    return set((folder / out).glob("store/cells/*/*/*.parquet"))


def plan(*words):
    try:
        return plan_sweep(words, Library())[0]
    finally:
        plugins.forget()


class Shelf(dict):
    """Stands in for the store."""

    def read(self, key, reps):
        return self[key].first(reps)

    def fill(self, settings, resources):
        """Compute these settings in this process."""
        for setting in settings:
            reps = range(setting.reps)
            wanted = dict.fromkeys(units(setting), frozenset(reps))
            self.update(run_task(Task(job_for(setting, resources), reps, wanted, float("inf"), False)).results)
        return self


def computed(*words):
    """A sweep's plan and its results, computed in this process and stored nowhere."""
    try:
        planned, resources = plan_sweep(("curves=false", *words), Library())
        return planned, Shelf().fill(planned.settings, resources)
    finally:
        plugins.forget()


def mean_of(values):
    """Of independent values."""
    return Terms(np.arange(len(values)), values).estimate()


def summaries(*words):
    return summarise_plan(*computed(*words))


@dataclass(frozen=True)
class Simulated(Records):
    results: CellResults

    @property
    def estimates(self):
        return estimates(self.results)


def simulate(*words):
    """Each cell's keys, and its records with their estimates."""
    planned, shelf = computed(*words)
    cells = [read_cell(shelf, setting, cell) for setting, cell in planned.cells()]
    return [(one.setting.keys(one.cell), Simulated(one.records.columns, one)) for one in cells]


def mlflow_runs(out, name="sweep"):
    """The live runs of an experiment."""
    from shrinklab.bench.tracking.destination import Destination

    with mock.patch.dict(os.environ, {"MLFLOW_TRACKING_URI": ""}):
        destination = Destination(out)
    destination.configure()
    with destination.client(print) as client:
        return client.search_runs([client.get_experiment_by_name(name).experiment_id], max_results=5000)


def small_run(words="", out="results", estimators="ols", reps=10):
    from shrinklab import bench

    return bench.run(f"design=independent estimator={estimators} criterion=bic reps={reps} {words}", out, jobs=1)


def contents(folder):
    """Every file in a folder but the locks."""
    files = (path for path in Path(folder).rglob("*") if path.is_file() and not path.name.endswith("lock"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
