"""What the engine sends to its workers."""

from concurrent.futures import Future

import numpy as np
import pandas as pd
import pytest

from shrinklab.bench.execution import block, engine
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.sweep import plan_sweep
from shrinklab.bench.store.store import Store
from shrinklab.bench.store.variants import Variants


class OneWorker:
    """A pool in this process, whose worker may be replaced by a new one before some task."""

    workers, is_remote = 1, False

    def __init__(self, replaced_at):
        self.replaced_at, self.had_design = replaced_at, []

    def submit(self, work):
        if len(self.had_design) == self.replaced_at:
            block._jobs.clear()
        self.had_design.append(work.args[0].job.design is not None)
        future = Future()
        try:
            future.set_result(work())
        except block.DesignNeeded as error:
            future.set_exception(error)
        return future


@pytest.mark.parametrize("replaced_at", [None, 4])
def test_a_table_goes_to_a_worker_once(tmp_path, monkeypatch, replaced_at):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(engine, "_LONGEST_BLOCK", 2)
    pd.DataFrame(np.random.default_rng(0).normal(size=(4000, 4)), columns=list("abcy")).to_csv("t.csv", index=False)
    words = ["design=table", "design.path=t.csv", "design.target=y", "estimator=ols", "reps=40"]
    (plan, resources), store, pool = plan_sweep(words, Library()), Store("out"), OneWorker(replaced_at)
    store.create()
    list(
        engine.Engine(store, Variants(store, {}), resources, pool, lambda **_: None, lambda: None).complete(
            plan.settings
        )
    )
    assert len(store.read(plan.settings[0].cells[0].key, 40).succeeded) == 40 and len(pool.had_design) >= 20
    assert sum(pool.had_design) == 1 if replaced_at is None else 2 <= sum(pool.had_design) <= 4
