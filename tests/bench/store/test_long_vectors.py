"""Long error vectors stay on the disk, and no number depends on how they are cut into files and batches."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from support import Shelf, computed, plan

from shrinklab.bench.analysis import decomposition
from shrinklab.bench.analysis.cell_results import read_cell
from shrinklab.bench.analysis.comparison import paired_difference
from shrinklab.bench.analysis.summary import summarise
from shrinklab.bench.common.errors import RunError
from shrinklab.bench.store.records import Records
from shrinklab.bench.store.store import Store
from shrinklab.bench.store.vectors import Vectors

KEY = "abcdef"


def block(reps, group_size=4, width=2000):
    errors = [np.random.default_rng(rep).normal(0.1, size=width) for rep in reps]
    shared = {"status": "ok", "group_size": group_size}
    return Records.of(
        [
            shared | {"rep": rep, "risk": one @ one, "prediction_error": one}
            for rep, one in zip(reps, errors, strict=True)
        ]
    )


@pytest.mark.parametrize("group_size", [1, 4])
def test_storing_summarising_and_comparing_take_no_memory_for_more_vectors(tmp_path, group_size):
    """A vector has 16,000 bytes. What grows is a few numbers for each replication."""
    [setting] = plan("estimator=ols,ridge", "curves=false").settings

    def peak(reps):
        store, sized = Store(tmp_path / str(reps)), replace(setting, reps=reps)
        tracemalloc.start()
        try:
            for cell in setting.cells:
                for start in range(0, reps, 50):
                    store.add(cell.key, block(range(start, start + 50), group_size))
                store.tidy(cell.key)
            assert summarise(sized, store)[0].estimates["bias2"].count == reps
            paired_difference(*(read_cell(store, sized, cell) for cell in setting.cells), "variance")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(50)  # imports
    few, many = peak(1000), peak(3000)
    assert (many - few) / (2 * 2000) < 500
    assert max(path.stat().st_size for path in tmp_path.rglob("*.parquet")) < 5e6


@pytest.mark.parametrize(
    "words", ["design=wide design.p=100 estimator=ridge", "design=unequal_covariance estimator=qda"]
)
def test_a_summary_is_the_same_from_any_files_as_from_memory(tmp_path, monkeypatch, words):
    monkeypatch.setattr(decomposition, "_BATCH", 1)
    planned, shelf = computed(*words.split(), "reps=41")
    [setting], store = planned.settings, Store(tmp_path)
    for key, records in shelf.items():
        for part in range(3):
            store.add(key, records.take(records["rep"] // 2 % 3 == part))
    assert isinstance(store.read(setting.cells[0].key, 41).columns["prediction_error"], Vectors)
    assert repr(summarise(setting, Store(tmp_path))) == repr(summarise(setting, shelf))


@pytest.mark.parametrize("group_size", [1, 4])
def test_batches_give_what_one_batch_gives(monkeypatch, group_size):
    reps = np.delete(np.arange(60), [1, 2, 3, 9, 30])
    errors = np.random.default_rng(0).normal(0.3, size=(len(reps), 5))

    def numbers():
        found = [(one.mean, one.se) for one in decomposition.decompose(errors, reps, group_size)]
        return np.concatenate([*found, *decomposition.decomposition_terms(errors, reps, group_size)])

    whole = numbers()
    monkeypatch.setattr(decomposition, "_BATCH", 1)
    np.testing.assert_allclose(numbers(), whole, rtol=1e-12)


def test_short_long_and_missing_vectors_are_joined_as_in_memory(tmp_path):
    lost = Records.of([{"rep": rep, "status": "crashed"} for rep in (3, 6)])
    parts, store = [block([0, 4], width=3), lost, block([1, 3], width=100), block([2, 5], width=70)], Store(tmp_path)
    for part in parts:
        store.add(KEY, part)
    expected = Shelf({KEY: Records.joined(parts)}).read(KEY, 7)["prediction_error"]
    np.testing.assert_array_equal(store.read(KEY, 7)["prediction_error"], expected)


def test_vectors_are_found_after_another_command_has_merged_their_files(tmp_path, monkeypatch):
    monkeypatch.setattr("shrinklab.bench.store.cell_files._WHOLE_BYTES", 0)
    store = Store(tmp_path)
    for rep in range(6):
        store.add(KEY, block([rep]))
    merged, deleted = store.read(KEY, 6), Store(tmp_path).read(KEY, 6)
    Store(tmp_path).tidy(KEY)
    np.testing.assert_array_equal(merged["prediction_error"], block(range(6))["prediction_error"])
    store.remove(KEY)
    with pytest.raises(RunError, match="deleted or damaged"):
        deleted["prediction_error"]
