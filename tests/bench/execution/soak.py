"""Kill a sweep at random moments, and check that nothing is lost or doubled. Run it with `make soak`."""

import contextlib
import os
import random
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from support import mlflow_runs, shrinklab, start, summary, survivors, wait_until

from shrinklab import bench

SWEEP = ["run", "design.n=range(40,100,5)", "estimator=ols,ridge,lasso", "criterion=cv,bic", "reps=500"]


def soak(folder, kills):
    shrinklab(folder, *SWEEP, "--out", "whole")
    expected, rng, done, rounds = summary(folder, out="whole"), random.Random(0), 0, 0
    while done < kills:
        out, rounds = f"round{rounds}", rounds + 1
        while True:
            process = start(folder, *SWEEP, "--out", out, env={})
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(rng.uniform(0.1, 7) if done < kills else None)
            if process.poll() is not None:
                break
            number = rng.choice([signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
            rng.choice([os.kill, os.killpg])(process.pid, number)
            process.communicate(timeout=20)
            wait_until(lambda process=process: not survivors(process), 20)
            done += 1
        assert process.returncode == 0, process.communicate()[1]
        pd.testing.assert_frame_equal(summary(folder, out=out), expected, check_exact=True)
        assert len(bench.load(out=folder / out)) == expected.reps.sum()
        runs = mlflow_runs(folder / out)
        assert sorted((run.data.metrics["risk"], run.info.status) for run in runs) == [
            (risk, "FINISHED") for risk in sorted(expected.risk)
        ]
    print(f"{done} kills over {rounds} sweeps of {len(expected)} cells: nothing lost, nothing doubled.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        soak(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 50)
