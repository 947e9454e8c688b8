"""Methods that raise, hang or crash; and disks and caches that let us down."""

import errno
import os
import re
import resource
import shlex
import shutil

import pandas as pd
import pytest
from support import NO_MLFLOW, ROOT, mlflow_runs, shrinklab, summary, write

from shrinklab import bench

MOODY = """
import ctypes, os, pathlib, signal, time, types
from sklearn.linear_model import LinearRegression
from shrinklab.bench.execution import guard

# The guard's clock jumps a day whenever a fit hangs, so no healthy fit is ever near the time limit.
HANGS = pathlib.Path(f"hangs-{os.getpid()}")
HANGS.touch()
guard.time = types.SimpleNamespace(monotonic=lambda: time.monotonic() + 86400 * HANGS.stat().st_size)

class Moody(LinearRegression):
    def __init__(self, how="raise", above=1.0):
        super().__init__()
        self.how, self.above = how, above

    def fit(self, X, y):
        mended = pathlib.Path("MENDED".lower())  # stands for the machine's state, which is no part of a key
        if X[0, 0] > self.above and not mended.exists():
            if self.how == "once":
                mended.touch()
            if self.how == "raise":
                raise ZeroDivisionError("not today")
            if self.how == "hang":
                with HANGS.open("a") as file:
                    file.write(".")
                ctypes.PyDLL(None).sleep(100_000)
            os.kill(os.getpid(), signal.SIGKILL)
        return super().fit(X, y)
"""
SWEEP = ["run", "estimator=moody,ols,lasso", "criterion=bic", "reps=20"]


@pytest.fixture
def folder(tmp_path):
    write(tmp_path, {"moody.py": MOODY, "conf/estimator/moody.yaml": "_target_: moody.Moody"})
    return tmp_path


@pytest.fixture(scope="module")
def healthy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("healthy")
    shrinklab(folder, "run", "estimator=ols,lasso", *SWEEP[2:])
    return summary(folder)


def assert_others_untouched(folder, healthy):
    others = summary(folder)[1:].reset_index(drop=True)
    pd.testing.assert_frame_equal(others, healthy, check_exact=True, check_dtype=False)


def test_a_method_that_raises_is_counted_marked_and_replayed(folder, healthy):
    done = shrinklab(folder, *SWEEP, env={})
    failed = summary(folder).n_failed[0]
    assert (
        0 < failed < 20
        and f"{failed} of 20 fits failed" in done.stderr
        and "ZeroDivisionError: not today" in done.stderr
    )
    assert_others_untouched(folder, healthy)
    for name in ("summary.md", "summary.tex", "index.html"):
        assert f"{20 - failed} of 20" in (folder / "results/reports/sweep" / name).read_text()
    assert f"{20 - failed} of 20" in done.stdout
    assert [run.data.params["estimator"] for run in mlflow_runs(folder / "results") if "partial" in run.data.tags] == [
        "moody"
    ]

    command = shlex.split(re.search(r"shrinklab (replay .*)", done.stderr)[1])
    replayed = shrinklab(folder, *command, "--save", "bad.csv", status=1)
    assert 'moody.py", line 22, in fit' in replayed.stderr and pd.read_csv(folder / "bad.csv").x1[0] > 1
    assert "Computed 0 fits" in shrinklab(folder, *SWEEP).stderr


@pytest.mark.parametrize(
    ("words", "status"), [(["estimator.how=kill"], "crashed"), (["estimator.how=hang", "timeout=3600"], "timed_out")]
)
def test_a_method_that_crashes_or_hangs_costs_its_own_fits_and_is_retried(folder, healthy, words, status):
    done = shrinklab(folder, *SWEEP, *words)
    assert "shrinklab replay" in done.stderr
    assert_others_untouched(folder, healthy)
    lost = bench.load(out=folder / "results").query("status != 'ok'")
    assert set(lost.status) == {status} and set(lost.estimator) == {"moody"}
    shrinklab(folder, *SWEEP, "name=raising")
    assert list(lost.rep) == list(bench.load("raising", out=folder / "results").query("status != 'ok'").rep)

    (folder / "mended").touch()
    assert f"Computed {len(lost)} fits" in shrinklab(folder, *SWEEP, *words).stderr
    assert summary(folder).risk[0] == pytest.approx(healthy.risk[0]) and not summary(folder).n_failed.any()


def test_a_crash_that_does_not_repeat_is_not_charged(folder):
    shrinklab(folder, *SWEEP, "estimator.how=once")
    assert (folder / "mended").exists() and not summary(folder).n_failed.any()


@pytest.mark.parametrize(
    "words", [["estimator.how=raise"], ["estimator.how=kill"], ["estimator.how=hang", "timeout=3600"]]
)
def test_a_cell_in_which_every_fit_fails_makes_the_status_1(folder, healthy, words):
    assert "20 of 20 fits failed" in shrinklab(folder, *SWEEP, "estimator.above=-99", *words, status=1).stderr
    assert_others_untouched(folder, healthy)


def test_a_disk_that_takes_no_more_is_named_and_the_next_run_finishes(tmp_path, healthy):
    words = ["run", "estimator=ols,lasso", *SWEEP[2:]]
    full = shrinklab(
        tmp_path, *words, status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))
    )
    assert os.strerror(errno.EFBIG) in full.stderr and "Traceback" not in full.stderr
    shrinklab(tmp_path, *words)
    pd.testing.assert_frame_equal(summary(tmp_path), healthy, check_exact=True)


def test_a_truncated_compile_cache_is_rebuilt(tmp_path):
    env, words = (
        NO_MLFLOW | {"NUMBA_CACHE_DIR": str(tmp_path / "numba")},
        ["run", "design=gaussian_classes", "estimator=lda", "reps=3"],
    )
    shrinklab(tmp_path, *words, "--jobs", 1, env=env)
    cached = sorted((tmp_path / "numba").rglob("*.nb?"))
    for path in (cached[0], cached[-1]):  # one kernel's code, and another's index
        path.write_bytes(path.read_bytes()[:50])
    shrinklab(tmp_path, *words, "--jobs", 1, "--out", "again", env=env)
    pd.testing.assert_frame_equal(summary(tmp_path, out="again"), summary(tmp_path), check_exact=True)
    assert min(path.stat().st_size for path in cached) > 50


def test_an_install_with_nowhere_to_cache_still_runs(tmp_path):
    """Permissions do not bind root, so a file stands wherever a cache folder would go."""
    for package in ("bench", "conf", "estimators", "reports", "simulations"):
        shutil.copytree(
            ROOT / package, tmp_path / "site/shrinklab" / package, ignore=shutil.ignore_patterns("__pycache__")
        )
    write(tmp_path, {"site/shrinklab/estimators/kernels/__pycache__": "", "home": ""})
    env = {
        "PYTHONPATH": str(tmp_path / "site"),
        "HOME": str(tmp_path / "home"),
        "XDG_CACHE_HOME": str(tmp_path / "home"),
    }
    shrinklab(tmp_path, "run", "design=gaussian_classes", "estimator=lda", "reps=3", "--jobs", 1, env=NO_MLFLOW | env)
    assert (
        summary(tmp_path).n_failed[0] == 0
        and not list(tmp_path.rglob("*.nbi"))
        and list(tmp_path.rglob("workflow*.pyc"))
    )
