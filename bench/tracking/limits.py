"""MLflow's limits. A server does not tell how long a value may be, so one that refuses a value gets the older limit."""

from typing import NamedTuple


class Limit(NamedTuple):
    current: int
    older: int


class PageSize(NamedTuple):
    default: int
    most: int


PARAM = Limit(6000, 500)
EXPERIMENT_TAG = Limit(20_000, 5000)
RUN_TAG = 5000
RUN_NAME = 250
RUNS_PER_REQUEST = PageSize(100, 500)
"""The UI charts only the runs that it has loaded."""
