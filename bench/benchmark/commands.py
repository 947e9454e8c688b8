"""Timing whole commands, as a user meets them."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
from joblib import cpu_count

from shrinklab.bench.execution.block import Task, units
from shrinklab.bench.execution.engine import job_for, run_task
from shrinklab.bench.execution.pool import Pool
from shrinklab.bench.planning.library import Library as Options
from shrinklab.bench.planning.sweep import plan_sweep

from .cases import Case
from .fits import Library, time_case

_COMMAND = (sys.executable, "-c", "from shrinklab.bench.cli.main import main; main()")
_SMALL = "run design=orthogonal,collinear,wide estimator=ridge,lasso,forward criterion=cv,bic,mdl reps=500"
_CHEAP = "run design=independent design.n=range(30,80) design.p=range(2,22) estimator=ols,forward criterion=bic"
_GRID = "run design=independent design.n=range(30,70) design.p=range(2,12) estimator=ols,forward criterion=bic reps=50"
_ON_THAT_SWEEP = (
    *("report", "report --list", "compare", "plot --kind box", "replay design=wide estimator=lasso criterion=cv"),
    *("run --dry-run", "export sweep sweep.zip", "merge sweep.zip --out merged", "delete sweep --out merged"),
    "init starter",
)
_SOLVE = "solve design.n=interval(20,2000) estimator=ols solve.measure=risk solve.value=0.1 --out solved"
_SHAPES = (20, 35, 50)
_TURNS = 2000
_FEW_REPS, _MANY_REPS = 2000, 10_000

Row = tuple[str, str]


class _Cost(NamedTuple):
    seconds: float
    largest: int
    """The most bytes held by any one process."""
    own: int
    """The most held by the command's own, which stores and summarises."""


def _run(words: str, folder: Path, status: int = 0, **env: str) -> _Cost:
    quiet, start, peak, own = subprocess.DEVNULL, time.perf_counter(), 0, 0
    local = {key: value for key, value in os.environ.items() if key != "MLFLOW_TRACKING_URI"}
    process = psutil.Popen([*_COMMAND, *words.split()], cwd=folder, env=local | env, stdout=quiet, stderr=quiet)
    while process.poll() is None:
        time.sleep(min((time.perf_counter() - start) / 100 + 0.002, 0.2))
        with contextlib.suppress(psutil.Error):
            if time.perf_counter() - start > 2:
                own = max(own, process.memory_info().rss)
                peak = max(peak, own, *(child.memory_info().rss for child in process.children()))
    if process.returncode != status:
        raise RuntimeError(f"`shrinklab {words}` exited with status {process.returncode}.")
    return _Cost(time.perf_counter() - start, peak, own)


def _plain_loop() -> list[float]:
    """The risk of least squares at n = 100 and p = 20, as one would simulate it without a framework."""
    rng, beta, risks = np.random.default_rng(0), np.repeat([1.0, 0.0], [5, 15]), []
    for _ in range(_TURNS):
        X = rng.standard_normal((100, 20))
        y = X @ beta + rng.standard_normal(100)
        centred = X - X.mean(axis=0)
        error = np.linalg.solve(centred.T @ centred, centred.T @ (y - y.mean())) - beta
        risks.append(error @ error)
    return risks


def _replication_and_loop() -> tuple[float, float]:
    """The CPU seconds of one such replication in a worker, and of one turn of the loop. Each is the best of five."""
    plan, resources = plan_sweep(["design=independent", "estimator=ols", f"reps={_TURNS}"], Options())
    [setting], reps = plan.settings, range(_TURNS)
    task = Task(job_for(setting, resources), reps, dict.fromkeys(units(setting), frozenset(reps)), np.inf, False)
    ours, loop = [], []
    for _ in range(5):
        start = time.process_time()
        run_task(task)
        middle = time.process_time()
        _plain_loop()
        ours.append(middle - start)
        loop.append(time.process_time() - middle)
    return min(ours) / _TURNS, min(loop) / _TURNS


def time_engine(folder: Path) -> Iterator[Row]:
    """What the framework adds to the fits. The plain loop is the yardstick, since machines differ."""
    _run("run --out warmed", folder)
    with Pool(1) as pool:
        ours, turn = pool.submit(_replication_and_loop).result()
    yield (
        "One OLS replication",
        f"{1e6 * ours:.0f} µs: {ours / turn:.1f}× a plain NumPy loop's {1e6 * turn:.0f} µs (target 1.5×)",
    )

    def beside_the_loop(words: str, target: int, **env: str) -> str:
        seconds = _run(words, folder, 0, **env).seconds
        return f"{seconds:.1f} s, or {round(seconds / turn, -3):,.0f} turns of that loop (target {target} s)"

    yield "A bare run", beside_the_loop("run --out bare", 3)
    caches = {name: str(folder / "caches") for name in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME")}
    yield "The same with nothing compiled or cached", beside_the_loop("run --out cold", 10, **caches)
    yield "800 cheap cells × 50 replications", beside_the_loop(f"{_GRID} --out cells", 20)

    (folder / "knn/estimator").mkdir(parents=True)
    (folder / "knn/estimator/knn.yaml").write_text("_target_: sklearn.neighbors.KNeighborsRegressor\n")
    few, many = (
        _run(f"run estimator=knn reps={reps} --conf knn --out knn{reps}", folder) for reps in (_FEW_REPS, _MANY_REPS)
    )
    held = max(many.own - few.own, 0) / (_MANY_REPS - _FEW_REPS)
    stored = sum(path.stat().st_size for path in (folder / f"knn{_MANY_REPS}").rglob("*.parquet")) / _MANY_REPS
    yield "One more kNN replication", f"{held / 1e3:.1f} kB in memory (target 9 kB), {stored / 1e3:.0f} kB stored"


def _peer_seconds(case: Case, library: Library, seed: int) -> float:
    answer = time_case(case, [library], seed).by_default
    if answer is None:
        raise RuntimeError(f"{library.name} did not fit {case.name}.")
    return float(answer["seconds"])


def time_commands(scikit_learn: Library, seed: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def seconds(words: str, status: int = 0, **env: str) -> float:
            return _run(words, folder, status, **env).seconds

        def with_memory(words: str) -> str:
            cost = _run(words, folder)
            return f"{cost.seconds:.0f} s, {cost.largest / 1e9:.2f} GB in the largest process"

        for what, words, status in (
            ("--help", "--help", 0),
            ("list", "list", 0),
            ("A config error", "run design.n=abc", 2),
        ):
            yield what, f"{min(seconds(words, status) for _ in range(3)):.2f} s"
        seconds("run estimator=ols,ridge,lasso,forward reps=2 --out warm")
        yield from time_engine(folder)
        yield "27 cells × 500 replications", f"{seconds(_SMALL):.1f} s"
        yield "The same again, with nothing to do", f"{seconds(_SMALL):.1f} s"
        for words in _ON_THAT_SWEEP:
            yield words.partition(" --out")[0], f"{seconds(words):.1f} s"
        yield "solve for OLS's sample size", f"{seconds(_SOLVE):.1f} s (target 10 s)"
        yield "2,000 cheap cells × 20 replications", with_memory(f"{_CHEAP} reps=20 --out grid")
        yield "The same again, with nothing to do", f"{seconds(f'{_CHEAP} reps=20 --out grid'):.1f} s"

        lassos = f"run design.n=200 design.rho=0.5 design.p={','.join(map(str, _SHAPES))} estimator=lasso seed={seed}"
        loop = sum(_peer_seconds(Case("lasso", 200, p, 20), scikit_learn, seed) for p in _SHAPES)
        ours, loop = seconds(f"{lassos} reps=10000 --out lassos"), loop * 10_000 / cpu_count()
        yield (
            "30,000 tuned lasso fits",
            f"{ours:.1f} s: {loop / ours:.0f}× a perfectly parallel scikit-learn loop (target 20×)",
        )
        one, two = (seconds(f"{lassos} reps=40000 --jobs {jobs} --out jobs{jobs}") for jobs in (1, 2))
        yield "120,000 such fits", f"{one:.0f} s with one worker, {two:.0f} s with two: {one / two:.2f}× (target 1.8×)"

        methods = "estimator=ridge,lasso,forward reps=20"
        yield "n = 100, p = 20,000; 60 tuned fits", with_memory(f"run design=wide design.p=20000 {methods} --out wide")
        yield "n = 1,000,000, p = 20; 60 tuned fits", with_memory(f"run design.n=1000000 {methods} --out tall")
        yield "reproduce", with_memory("reproduce --out chapter")
