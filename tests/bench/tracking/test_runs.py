"""What a sync leaves in the experiment."""

import math
from dataclasses import replace

import pytest
from bench.tracking.support import (
    PAGE,
    VIEW,
    artifact,
    cell,
    cells,
    finished,
    live_runs,
    outline,
    reading,
    sync,
    write_report,
)

from shrinklab.bench.tracking import mirror, tracker
from shrinklab.bench.tracking.note import NOTE_TAG
from shrinklab.bench.tracking.tracker import Tracker


def test_a_run_holds_its_cell(out, tmp_path):
    assert sync(out, cells(2)) is None
    with reading(out) as client:
        run = live_runs(client)[1]
        assert run.info.run_name == "lasso n=50"
        assert run.data.params == {"design": "collinear", "estimator": "lasso", "criterion": "cv", "design.n": "50"}
        assert (run.data.tags["mlflow.runColor"], run.data.tags["numpy"]) == ("#d55e00", "2.0")
        assert run.data.metrics["risk"] == 0.25 + 16 / 50
        assert "fdr" not in run.data.metrics
        history = client.get_metric_history(run.info.run_id, "path_variance")
        assert [(point.step, point.value) for point in history] == [(step, step / 4) for step in range(8)]
        assert artifact(client, run, "config.yaml", tmp_path) == "design:\n  n: 50\n"
        assert artifact(client, run, "index.html", tmp_path) == PAGE
        assert artifact(client, run, "summary.csv", tmp_path) == "risk\n0.445\n"


def test_only_changed_cells_are_superseded(out, tmp_path, monkeypatch):
    monkeypatch.setattr(mirror, "_PAGE", 2)
    sync(out, cells(5))
    with reading(out) as client:
        before = [run.info.run_id for run in live_runs(client)]
    assert sync(out, [cell(0), cell(1, "second"), cell(1, "second"), cell(2)], page="new") is None
    with reading(out) as client:
        after = live_runs(client)
        assert [run.info.run_id == old for run, old in zip(after, before, strict=True)] == [1, 0, 1, 1, 1]
        assert client.get_run(before[1]).info.lifecycle_stage == "deleted"
        assert [artifact(client, run, "index.html", tmp_path) for run in after] == ["new"] * 3 + [PAGE] * 2


def test_a_users_runs_and_note_are_left_alone(out):
    sync(out, cells(1))
    with reading(out) as client:
        experiment = client.get_experiment_by_name("sweep")
        theirs = client.create_run(experiment.experiment_id, run_name="ridge n=50").info
        client.set_experiment_tag(experiment.experiment_id, NOTE_TAG, experiment.tags[NOTE_TAG] + "\nFor chapter 3.")
    sync(out, cells(1, "second"))
    with reading(out) as client:
        ours, other = live_runs(client)
        assert other.info == theirs
        line, text = client.get_experiment_by_name("sweep").tags[NOTE_TAG].split("\n\n")
    assert f"runs/{ours.info.run_id}/artifacts/index.html" in line
    assert text == "For chapter 3."


@pytest.mark.parametrize(("plan", "kept"), [(cells(1), "first"), ([], "second")])
def test_a_restored_run_does_not_double_its_cell(out, plan, kept):
    sync(out, cells(1))
    with reading(out) as client:
        (old,) = live_runs(client)
        sync(out, cells(1, "second"))
        client.restore_run(old.info.run_id)
    sync(out, plan)
    assert outline(out) == finished(1, kept)


def test_odd_keys_and_values(out):
    keys = ["a[0]", "a(0)", "a_0_", "../x", "<b>|%=", "", "λ 数", "k" * 200, "k" * 300, "k" * 301, "\udcff"]
    values = {key: f"value {number}" for number, key in enumerate(keys)}
    record = replace(
        cell(0),
        name="<i>" * 200,
        params={**values, "long": "x" * 7000, "longer": "x" * 7001, **{f"many{n}": "1" for n in range(150)}},
        tags=values,
        metrics={**{key: number for number, key in enumerate(keys)}, "up": math.inf, "down": -math.inf},
        curve={"path_lam": [math.inf, 2, 1], "path_risk": [5, 4, 3], "path_bias2": [math.nan] * 3},
    )
    name = "../50% <off> 'x' " * 40
    assert sync(out, [record], name) is None
    assert Tracker(out, name).is_current("state")
    with reading(out) as client:
        experiment = next(each for each in client.search_experiments() if each.name.startswith("../50%"))
        (run,) = live_runs(client, experiment.name)
        assert [point.value for point in client.get_metric_history(run.info.run_id, "path_risk")] == [4, 3]
    metrics = {key: value for key, value in run.data.metrics.items() if key not in ("path_lam", "path_risk")}
    assert sorted(metrics.values()) == list(range(len(keys)))
    assert (metrics["λ 数"], metrics["k" * 200]) == (6, 7)
    assert all(run.data.params[key] == run.data.tags[key] == f"value {number:.0f}" for key, number in metrics.items())
    assert len(run.data.params) == len(keys) + 152
    assert len(run.data.params["long"]) == 6000
    assert run.data.params["long"] != run.data.params["longer"]


def test_a_full_queue_waits_and_loses_nothing(out, monkeypatch):
    monkeypatch.setattr(tracker, "_QUEUE_LENGTH", 3)
    mirrored = Tracker(out, "sweep")
    for record in cells(12):
        mirrored.log(record)
    waiting = []
    assert mirrored.finish(VIEW, write_report(out), "state", waiting.append) is None
    assert waiting == sorted(waiting, reverse=True)
    assert waiting[0] <= 3
    assert waiting[-1] == 0
    assert outline(out) == finished(12)


def test_a_stopped_tracker_is_followed_at_once_by_another(out):
    warnings = []
    stopped = Tracker(out, "sweep", warn=warnings.append)
    for record in cells(8):
        stopped.log(record)
    stopped.stop()
    assert not stopped.is_current("state")
    assert sync(out, cells(8)) is None
    assert outline(out) == finished(8)
    assert warnings == []
