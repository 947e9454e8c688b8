"""The saved comparison views, and the links that open them. Their format is internal to MLflow's UI."""

import json
import time
from collections.abc import Mapping, Sequence, Set

from shrinklab.bench.measures import measure_named
from shrinklab.reports.model.measure import HIGHER

from .records import EARLIER_TAG, PLANS_TAG, View
from .text import safe_key

VIEW_KEY = "shrinklab"
VIEW_TAG = f"mlflow.sharedViewState.{VIEW_KEY}"
ALL_SWEEPS_KEY = f"{VIEW_KEY}-all"
ALL_SWEEPS_TAG = f"mlflow.sharedViewState.{ALL_SWEEPS_KEY}"

_LATEST_ONLY = f"tags.`{EARLIER_TAG}` IS NULL"
_NAME_COLUMN = "attributes.`Run Name`"
_WIDTHS = {_NAME_COLUMN: 340, f"tags.`{PLANS_TAG}`": 140}
_FEWEST_CHARTS = 2
_FEWEST_PARAMS = 8
_RATES = ("exact_recovery", "accuracy")
_PATH_SERIES = {"path_risk": "log", "path_bias2": "linear", "path_variance": "linear"}
"""With their scales. On a linear one the null model's risk flattens the minimum; the other two reach 0."""
_PATH_AXES = {
    "path_lam": ("λ", "log"),
    "path_size": ("model size", "linear"),
    "path_steps": ("steps", "linear"),
    "path_shrinkage": ("shrinkage", "linear"),
}

Chart = Mapping[str, object]


def links(experiment_id: str, key: str | None = VIEW_KEY) -> tuple[str, str]:
    """The fragments of the runs table's address and of the charts', in the saved view that has this `key`."""
    table = f"#/experiments/{experiment_id}/runs?workflowType=machine_learning"
    if key:
        table += f"&viewStateShareKey={key}"
    return table, f"{table}&compareRunsMode=CHART"


def saved_at(experiment_tags: Mapping[str, str]) -> int:
    """When the view was last saved, in milliseconds since 1970, or 0 if it never was."""
    return json.loads(experiment_tags.get(VIEW_TAG, "{}")).get("createdAt", 0)


def runs_in_view(experiment_tags: Mapping[str, str]) -> int:
    """How many cells the latest plan had when the view was saved."""
    return json.loads(experiment_tags.get(VIEW_TAG, "{}")).get("runs", 0)


def saved_view(view: View, logged: Set[str], limit: int, runs: int = 0) -> str:
    """The value of `VIEW_TAG`, within `limit` characters. `logged` holds the keys of metrics, curves and tags."""
    params = [_column("params", key) for key in view.params]
    return _fitted({"name": "Comparison", "runs": runs}, _LATEST_ONLY, params, view, logged, limit)


def all_sweeps_view(view: View, changed: Sequence[str], logged: Set[str], limit: int) -> str:
    """The value of `ALL_SWEEPS_TAG`: the comparison with the earlier runs too, and the params that have `changed`."""
    params = [_column("params", key) for key in dict.fromkeys([*changed, *view.params])]
    return _fitted({"name": "All sweeps"}, "", [_column("tags", PLANS_TAG), *params], view, logged, limit)


def _fitted(
    heading: Mapping[str, object], search: str, params: list[str], view: View, logged: Set[str], limit: int
) -> str:
    measures = [measure for measure in view.measures if measure in logged]
    results = _result_columns(measures, logged)
    sections = _sections(view, measures, logged)
    while len(value := _encode(heading, search, [*params, *results], sections, measures)) > limit:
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
            _line(axis, scale, series, y_scale) for series, y_scale in _PATH_SERIES.items() if {axis, series} <= logged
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


def _line(x: str, x_scale: str, y: str, y_scale: str) -> Chart:
    return {
        "type": "LINE",
        "metricKey": y,
        "xAxisKey": "metric",
        "selectedXAxisMetricKey": x,
        "useGlobalXaxisKey": False,
        "xAxisScaleType": x_scale,
        "scaleType": y_scale,
        "lineSmoothness": 0,
    }


def _encode(
    heading: Mapping[str, object],
    search: str,
    columns: list[str],
    sections: dict[str, list[Chart]],
    measures: list[str],
) -> str:
    state: dict[str, object] = {
        "searchFilter": search,
        "columnWidths": _WIDTHS,
        "selectedColumns": columns,
        "columnOrder": [_NAME_COLUMN, *columns],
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
        **heading,
        "createdAt": int(time.time() * 1000),
        "state": json.dumps(state, separators=(",", ":")),
    }
    return json.dumps(saved)


def _with_se(measure: str) -> tuple[str, ...]:
    return (measure,) if measure_named(measure).predicts else (measure, f"{measure}_se")
