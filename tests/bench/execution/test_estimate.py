"""The arithmetic of a dry run's estimate, on costs that are given."""

import numpy as np
import pytest
from bench.claims.running import shrinklab
from support import plan, write

from shrinklab.bench.execution import estimate
from shrinklab.bench.execution.engine import Work
from shrinklab.bench.execution.estimate import Duration, in_trial_order, stretches, total
from shrinklab.bench.execution.timing import Cost, Lap, cost_of
from shrinklab.bench.store.store import Store


def works(folder, *words):
    settings = plan("design=independent", "curves=false", "reps=100", *words).settings
    return [Work(0, setting, Store(folder)) for setting in settings]


def test_imports_and_compilation_are_not_counted():
    assert cost_of([Lap(2, cold=True), Lap(30, cold=True), Lap(9, cold=True), Lap(0.25), Lap(0.75)]) == Cost(0, 0.5)


def test_what_only_the_first_replication_pays_is_counted_once():
    assert cost_of([Lap(2), Lap(5), Lap(1)]) == Cost(6, 1)


def test_a_lap_that_is_cut_short_is_a_lower_bound():
    assert cost_of([], 8) == Cost(8, 0, finished=False)
    assert cost_of([Lap(0)], 8) == Cost(0, 8, finished=False)


def test_a_cell_that_is_nearly_stored_is_charged_only_for_what_it_lacks(tmp_path):
    [work] = works(tmp_path, "estimator=ols,lasso")
    cheap, dear = work.lacking
    work.lacking[dear][:98] = False
    wanted = list(stretches(work))
    assert [(one.keys, one.count) for one in wanted] == [({cheap, dear}, 2), ({cheap}, 98)]
    assert total(wanted, [Cost(0, 1), Cost(0, 0.001)], 1).seconds == pytest.approx(2.098)


@pytest.mark.parametrize("tried", [6, 20, 120])
def test_an_uneven_grid_is_judged_from_any_part_of_it(tmp_path, tried):
    grid = works(tmp_path, "estimator=ols", "design.n=logrange(100,10000,40)", "design.p=8,20,90")
    wanted = in_trial_order([stretch for work in grid for stretch in stretches(work)])
    each = [1e-4 + 1e-8 * n * p * p for n, p in (stretch.setting.shape for stretch in wanted)]
    found = total(wanted, [Cost(0, seconds) for seconds in each[:tried]], 1)
    assert max(each) > 1000 * min(each) and not found.at_least
    assert abs(np.log(found.seconds / (100 * sum(each)))) < np.log(2)


def test_a_kind_that_was_not_tried_makes_it_a_lower_bound(tmp_path):
    grid = works(tmp_path, "estimator=ols") + works(tmp_path, "estimator=lasso")
    assert total([next(stretches(work)) for work in grid], [Cost(0, 1)], 2) == Duration(50, at_least=True)


def test_a_fit_that_hangs_ends_the_trial(tmp_path, monkeypatch):
    monkeypatch.setattr(estimate, "REPLICATION_SECONDS", 0.5)
    hang = "import time\ndef hang(trial):\n    time.sleep(1e6)"
    write(tmp_path, {"conf/measure/hang.yaml": "_target_: slow.hang", "slow.py": hang})
    done = shrinklab(tmp_path, "run", "estimator=ols", "measure=hang", "--dry-run", "-j1")
    assert "Estimated time: at least" in done.out
    assert not (tmp_path / "results").exists()
