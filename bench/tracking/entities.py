"""A cell's record as MLflow's tags, params and metrics."""

import json
import math
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

from mlflow.entities import Metric, Param, Run

from shrinklab.bench.common.secrets import Mask

from .limits import RUN_NAME, RUN_TAG
from .records import EARLIER_TAG, IDENTITY_TAG, PLANS_TAG, CellRecord
from .text import safe_key, shorten

DIGEST_TAG = "shrinklab.digest"
OURS_TAG = "shrinklab.tags"
MISSING_TAG = "shrinklab.missing"
NAME_TAG = "mlflow.runName"


class CellRun(NamedTuple):
    """What we need to know of a run that MLflow holds."""

    id: str
    digest: str
    location: str
    users_tags: dict[str, str]
    lacks_config: bool
    name: str
    params: Mapping[str, str]
    plans: tuple[str, ...]
    is_earlier: bool

    @classmethod
    def of(cls, run: Run) -> Self:
        tags = run.data.tags
        return cls(
            id=run.info.run_id,
            digest=tags.get(DIGEST_TAG, ""),
            location=run.info.artifact_uri,
            users_tags=users_tags(tags),
            lacks_config=MISSING_TAG in tags,
            name=run.info.run_name,
            params=run.data.params,
            plans=tuple(tags.get(PLANS_TAG, "").split()),
            is_earlier=EARLIER_TAG in tags,
        )


def run_tags(record: CellRecord, mask: Mask) -> dict[str, str]:
    tags = {safe_key(key): mask(value) for key, value in record.tags.items()}
    tags[OURS_TAG] = json.dumps(sorted(tags))
    tags |= {IDENTITY_TAG: record.identity, DIGEST_TAG: record.digest, "mlflow.runColor": record.colour}
    return {key: shorten(value, RUN_TAG) for key, value in tags.items()} | {
        NAME_TAG: shorten(mask(record.name), RUN_NAME)
    }


def inherited_tags(run: CellRun) -> dict[str, str]:
    """What a run hands on to the one that replaces it."""
    return run.users_tags | ({PLANS_TAG: " ".join(run.plans)} if run.plans else {})


def users_tags(tags: Mapping[str, str]) -> dict[str, str]:
    """The description and the tags that the user has given one of our runs."""
    ours = json.loads(tags.get(OURS_TAG, '["cell", "partial"]'))
    return {
        key: value
        for key, value in tags.items()
        if key == "mlflow.note.content" or not (key in ours or key.startswith(("mlflow.", "shrinklab.", "version.")))
    }


def run_params(record: CellRecord, mask: Mask, limit: int) -> list[Param]:
    return [Param(safe_key(key), shorten(mask(value), limit)) for key, value in record.params.items()]


def run_metrics(record: CellRecord) -> list[Metric]:
    now = int(time.time() * 1000)
    summary = ((key, value, 0) for key, value in record.metrics.items() if math.isfinite(value))
    return [Metric(safe_key(key), float(value), now, step) for key, value, step in (*summary, *_points(record.curve))]


def _points(curve: Mapping[str, Sequence[float]]) -> Iterator[tuple[str, float, int]]:
    """The steps at which every series is finite, since the UI pairs one series with another by position."""
    series = {key: values for key, values in curve.items() if any(map(math.isfinite, values))}
    for step, values in enumerate(zip(*series.values(), strict=False)):
        if all(map(math.isfinite, values)):
            yield from ((key, value, step) for key, value in zip(series, values, strict=True))
