"""How many workers a run starts."""

import math
import os

import pytest
from support import plan

from shrinklab.bench.execution import pool
from shrinklab.bench.execution.pool import GrowingPool, RunOptions


@pytest.mark.parametrize(
    ("cores", "jobs", "words", "workers"),
    [(2, None, [], 1), (2, 2, [], 2), (4, None, [], 4), (2, None, ["reps=500"], 2), (2, None, ["design.n=1000"], 2)],
)
def test_a_brief_run_on_two_cores_begins_with_one_worker(monkeypatch, cores, jobs, words, workers):
    monkeypatch.setattr(pool, "cpu_count", lambda: cores)
    assert RunOptions(jobs=jobs).pool(plan(*words).settings).workers == workers


@pytest.mark.parametrize(("seconds", "workers"), [(math.inf, 1), (0, 2)])
def test_it_gets_more_if_the_work_goes_on(monkeypatch, seconds, workers):
    monkeypatch.setattr(pool, "_SECONDS_ALONE", seconds)
    with GrowingPool(2) as growing:
        # A future's callbacks run after its result is out, but before that of the next.
        first, _, last = (growing.submit(os.getpid).result() for _ in range(3))
        assert growing.workers == workers and (first == last) == (workers == 1)
