"""Telling apart the sweeps that were run under one name, and so share an experiment."""

from collections import defaultdict
from collections.abc import Iterable

from mlflow import MlflowClient
from mlflow.entities import RunTag

from .entities import NAME_TAG, CellRun
from .limits import RUN_NAME
from .records import EARLIER_TAG, PLANS_TAG

_MOST_PLANS = 100


def mark_latest(client: MlflowClient, run: CellRun, plan_id: str) -> None:
    """The run is a cell of the latest plan, and perhaps of earlier ones too."""
    plans = tuple(dict.fromkeys([plan_id, *run.plans]))[:_MOST_PLANS]
    tags = [RunTag(PLANS_TAG, " ".join(plans))] if plans != run.plans else []
    if run.is_earlier:
        tags.append(RunTag(NAME_TAG, run.name.removesuffix(_suffix(run))))
    if tags:
        client.log_batch(run.id, tags=tags, synchronous=True)
    if run.is_earlier:
        client.delete_tag(run.id, EARLIER_TAG)


def mark_earlier(client: MlflowClient, run: CellRun) -> None:
    """The run is no cell of the latest plan. Its name says so, since a chart's legend shows nothing else."""
    if not run.is_earlier:
        name = run.name + _suffix(run)
        tags = [RunTag(EARLIER_TAG, "true"), *([RunTag(NAME_TAG, name)] if len(name) <= RUN_NAME else [])]
        client.log_batch(run.id, tags=tags, synchronous=True)


def changed_params(latest: Iterable[CellRun], earlier: Iterable[CellRun]) -> tuple[str, ...]:
    """The params that take other values in the earlier runs than in the latest."""
    now, before = _values(latest), _values(earlier)
    return tuple(sorted(key for key in now.keys() & before.keys() if now[key] != before[key]))


def _values(runs: Iterable[CellRun]) -> dict[str, set[str]]:
    values = defaultdict(set)
    for run in runs:
        for key, value in run.params.items():
            values[key].add(value)
    return values


def _suffix(run: CellRun) -> str:
    """A run that was interrupted, or logged before runs named their plans, has none."""
    return f" (plan {run.plans[0]})" if run.plans else " (earlier)"
