"""Timing whole commands, as a user meets them."""

from __future__ import annotations

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil
from joblib import cpu_count

from .cases import Case
from .fits import Library, time_case

_COMMAND = (sys.executable, "-c", "from shrinklab.bench.cli.main import main; main()")
_SMALL = "run design=orthogonal,collinear,wide estimator=ridge,lasso,forward criterion=cv,bic,mdl reps=500"
_CHEAP = "run design=independent design.n=range(30,80) design.p=range(2,22) estimator=ols,forward criterion=bic"
_SHAPES = (20, 35, 50)

Row = tuple[str, str]


def _run(words: str, folder: Path, status: int = 0, **env: str) -> tuple[float, float]:
    """Seconds taken, and the most gigabytes held by any one process."""
    quiet, start, peak = subprocess.DEVNULL, time.perf_counter(), 0
    local = {key: value for key, value in os.environ.items() if key != "MLFLOW_TRACKING_URI"}
    process = psutil.Popen([*_COMMAND, *words.split()], cwd=folder, env=local | env, stdout=quiet, stderr=quiet)
    while process.poll() is None:
        time.sleep(min((time.perf_counter() - start) / 100 + 0.002, 0.2))
        with contextlib.suppress(psutil.Error):
            if time.perf_counter() - start > 2:
                peak = max(peak, *(each.memory_info().rss for each in (process, *process.children())))
    if process.returncode != status:
        raise RuntimeError(f"`shrinklab {words}` exited with status {process.returncode}.")
    return time.perf_counter() - start, peak / 1e9


def time_commands(scikit_learn: Library, seed: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)

        def seconds(words: str, status: int = 0, **env: str) -> float:
            return _run(words, folder, status, **env)[0]

        def with_memory(words: str) -> str:
            return "{:.0f} s, {:.2f} GB in the largest process".format(*_run(words, folder))

        for what, words, status in (
            ("--help", "--help", 0),
            ("list", "list", 0),
            ("A config error", "run design.n=abc", 2),
        ):
            yield what, f"{min(seconds(words, status) for _ in range(3)):.2f} s"
        seconds("run estimator=ols,ridge,lasso,forward reps=2 --out warm")
        yield "A bare run", f"{seconds('run --out bare'):.1f} s"
        yield (
            "The same with nothing compiled",
            f"{seconds('run --out cold', NUMBA_CACHE_DIR=str(folder / 'numba')):.1f} s",
        )
        yield "27 cells × 500 replications", f"{seconds(_SMALL):.1f} s"
        yield "The same again, with nothing to do", f"{seconds(_SMALL):.1f} s"
        yield "Its report", f"{seconds('report'):.1f} s"
        yield "2,000 cheap cells × 20 replications", with_memory(f"{_CHEAP} reps=20 --out grid")
        yield "The same again, with nothing to do", f"{seconds(f'{_CHEAP} reps=20 --out grid'):.1f} s"

        lassos = f"run design.n=200 design.rho=0.5 design.p={','.join(map(str, _SHAPES))} estimator=lasso seed={seed}"
        loop = sum(time_case(Case("lasso", 200, p, 20), [scikit_learn], seed).answers[0]["seconds"] for p in _SHAPES)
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
