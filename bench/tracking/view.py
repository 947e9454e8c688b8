"""The saved comparison view, and the links that open it. Its format is internal to MLflow's UI."""

import json
import time
from collections.abc import Mapping, Set

from shrinklab.bench.measures import measure_named
from shrinklab.reports.model.measure import HIGHER

from .records import View
from .text import safe_key

VIEW_KEY = "shrinklab"
VIEW_TAG = f"mlflow.sharedViewState.{VIEW_KEY}"
NOTE_TAG = "mlflow.note.content"

_NOTE_OPENING = "[Compare the runs]"
_FEWEST_CHARTS = 2
_FEWEST_PARAMS = 8
_RATES = ("exact_recovery", "accuracy")
_PATH_SERIES = ("path_risk", "path_bias2", "path_variance")
_PATH_AXES = {
    "path_lam": ("λ", "log"),
    "path_size": ("model size", "linear"),
    "path_steps": ("steps", "linear"),
    "path_shrinkage": ("shrinkage", "linear"),
}

Chart = Mapping[str, object]


def links(experiment_id: str, saved: bool = True) -> tuple[str, str]:
    """The fragments of the runs table's address and of the charts'."""
    table = f"#/experiments/{experiment_id}/runs?workflowType=machine_learning"
    if saved:
        table += f"&viewStateShareKey={VIEW_KEY}"
    return table, f"{table}&compareRunsMode=CHART"


def note(experiment_id: str, report_run: str | None, written: str) -> str:
    """The experiment's description: our line of links, then whatever the user has `written` there."""
    table, charts = links(experiment_id)
    line = f"{_NOTE_OPENING}({table}) · [Charts]({charts})"
    if report_run:
        line += f" · [Report](#/experiments/{experiment_id}/runs/{report_run}/artifacts/index.html)"
    theirs = "\n".join(other for other in written.splitlines() if not other.startswith(_NOTE_OPENING))
    return f"{line}\n\n{theirs.strip()}".strip()


def saved_at(experiment_tags: Mapping[str, str]) -> int:
    """When the view was last saved, in milliseconds since 1970, or 0 if it never was."""
    return json.loads(experiment_tags.get(VIEW_TAG, "{}")).get("createdAt", 0)


def saved_view(view: View, logged: Set[str], limit: int) -> str:
    """The value of `VIEW_TAG`, within `limit` characters. `logged` holds the keys of metrics, curves and tags."""
    measures = [measure for measure in view.measures if measure in logged]
    params = [_column("params", key) for key in view.params]
    results = _result_columns(measures, logged)
    sections = _sections(view, measures, logged)
    while len(value := _encode([*params, *results], sections, measures)) > limit:
        if len(fullest := max(sections.values(), key=len, default=[])) > _FEWEST_CHARTS:
            fullest.pop()
        elif len(params) > _FEWEST_PARAMS:
            params.pop()
        elif len(sections) > 1:
            sections.popitem()
        else:
            max(params, results, key=lambda columns: len("".join(columns))).pop()
    return value


def _column(kind: str, key: str) -> str:
    return f"{kind}.`{safe_key(key)}`"


def _result_columns(measures: list[str], logged: Set[str]) -> list[str]:
    metrics = [*(key for measure in measures for key in _with_se(measure)), "reps", "n_failed"]
    return [
        *(_column("tags", key) for key in ("partial", "marks") if key in logged),
        *(_column("metrics", key) for key in dict.fromkeys(metrics) if key in logged),
    ]


def _sections(view: View, measures: list[str], logged: Set[str]) -> dict[str, list[Chart]]:
    bars = dict.fromkeys([*measures[:1], *(rate for rate in _RATES if rate in logged), *measures[1:4]])
    sections: dict[str, list[Chart]] = {
        "Comparison": [
            *([_scatter("bias2", "variance")] if {"bias2", "variance"} <= logged else []),
            *({"type": "BAR", "metricKey": safe_key(measure)} for measure in bars),
        ]
    }
    for axis, (label, scale) in _PATH_AXES.items():
        sections[f"Along the path, by {label}"] = [
            _line(axis, scale, series) for series in _PATH_SERIES if {axis, series} <= logged
        ]
    swept = [key for key in view.params if key in logged]
    sections["Across the sweep"] = [_scatter(key, measure) for key in swept for measure in measures[:1]]
    return {name: charts for name, charts in sections.items() if charts}


def _scatter(x: str, y: str) -> Chart:
    return {
        "type": "SCATTER",
        "xaxis": {"key": safe_key(x), "type": "METRIC"},
        "yaxis": {"key": safe_key(y), "type": "METRIC"},
    }


def _line(x: str, x_scale: str, y: str) -> Chart:
    return {
        "type": "LINE",
        "metricKey": y,
        "xAxisKey": "metric",
        "selectedXAxisMetricKey": x,
        "useGlobalXaxisKey": False,
        "xAxisScaleType": x_scale,
        "scaleType": "linear",
        "lineSmoothness": 0,
    }


def _encode(columns: list[str], sections: dict[str, list[Chart]], measures: list[str]) -> str:
    state: dict[str, object] = {
        "selectedColumns": columns,
        "columnOrder": columns,
        "runsHiddenMode": "SHOW_ALL",
        "compareRunSections": [
            {"uuid": f"section-{i}", "name": name, "display": True, "isReordered": True, "columns": 3}
            for i, name in enumerate(sections)
        ],
        "compareRunCharts": [
            {
                "uuid": f"chart-{i}-{j}",
                "metricSectionId": f"section-{i}",
                "deleted": False,
                "isGenerated": False,
                "runsCountToCompare": 100,
                **chart,
            }
            for i, charts in enumerate(sections.values())
            for j, chart in enumerate(charts)
        ],
        "isAccordionReordered": True,
    }
    if measures:
        state |= {
            "orderByKey": _column("metrics", measures[0]),
            "orderByAsc": measure_named(measures[0]).better != HIGHER,
        }
    saved = {
        "name": "Comparison",
        "createdAt": int(time.time() * 1000),
        "state": json.dumps(state, separators=(",", ":")),
    }
    return json.dumps(saved)


def _with_se(measure: str) -> tuple[str, ...]:
    return (measure,) if measure_named(measure).predicts else (measure, f"{measure}_se")
