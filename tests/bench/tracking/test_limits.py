"""Servers that allow shorter values than the installed MLflow does."""

import json
from dataclasses import replace

import pytest
from bench.tracking.support import VIEW, cell, cells, live_runs, reading, write_report
from mlflow.utils import validation

from shrinklab.bench.tracking.note import NOTE_TAG
from shrinklab.bench.tracking.tracker import Tracker
from shrinklab.bench.tracking.view import VIEW_TAG, saved_view

KEYS = tuple(f"design.a_rather_long_key_{number}" for number in range(100))
PATHS = {f"path_{name}" for name in ("lam", "size", "steps", "shrinkage", "risk", "bias2", "variance")}


@pytest.fixture
def older(monkeypatch):
    """MLflow's own checks, with the numbers that its older releases have."""
    for name, limit in {"EXPERIMENT_TAG": 5000, "TAG": 5000, "PARAM": 500}.items():
        monkeypatch.setattr(validation, f"MAX_{name}_VAL_LENGTH", limit)
    monkeypatch.setenv("MLFLOW_TRUNCATE_LONG_VALUES", "false")


def logged(out, records, view=VIEW):
    tracker = Tracker(out, "sweep")
    for record in records:
        tracker.log(record)
    assert tracker.finish(view, write_report(out), "state") is None
    with reading(out) as client:
        return client.get_experiment_by_name("sweep"), live_runs(client)


def test_an_older_server_gets_shorter_values(out, older):
    long = replace(cell(0), params={"short": "x", "long": "x" * 900}, tags={"marks": "x" * 7000})
    experiment, runs = logged(out, [long, cell(1)], replace(VIEW, params=KEYS))
    assert 4500 < len(experiment.tags[VIEW_TAG]) <= 5000
    assert [run.info.status for run in runs] == ["FINISHED"] * 2
    assert (len(runs[0].data.params["long"]), len(runs[0].data.tags["marks"])) == (500, 5000)
    assert runs[0].data.metrics["risk"] == long.metrics["risk"]


def test_a_current_server_gets_the_whole_view(out):
    experiment, _ = logged(out, cells(1), replace(VIEW, params=KEYS))
    assert KEYS[-1] in experiment.tags[VIEW_TAG]


def test_a_description_with_no_room_for_links_is_kept(out, older):
    experiment, _ = logged(out, cells(1))
    with reading(out) as client:
        client.set_experiment_tag(experiment.experiment_id, NOTE_TAG, "x" * 4990)
    assert logged(out, cells(1))[0].tags[NOTE_TAG] == "x" * 4990


@pytest.mark.parametrize("limit", [5000, 20_000])
@pytest.mark.parametrize("keys", [KEYS[:4], KEYS, tuple(key * 7 for key in KEYS)], ids=["few", "many", "long"])
def test_a_view_cut_to_fit_keeps_the_main_columns_and_charts(keys, limit):
    value = saved_view(replace(VIEW, params=keys), {*keys, *VIEW.measures, "risk_se", *PATHS}, limit)
    state = json.loads(json.loads(value)["state"])
    assert len(value) <= limit
    assert {f"params.`{keys[0]}`", "metrics.`risk`", "metrics.`risk_se`"} <= set(state["selectedColumns"])
    assert state["orderByKey"] == "metrics.`risk`"
    charts = {chart.get("metricKey", chart["type"]) for chart in state["compareRunCharts"]}
    assert {"SCATTER", "risk"} <= charts
    assert "path_risk" in charts or len(keys[0]) > 100
