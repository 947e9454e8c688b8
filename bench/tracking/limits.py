"""How long a value may be. A server does not tell, so one that refuses a value gets the older limit."""

from typing import NamedTuple


class Limit(NamedTuple):
    current: int
    older: int


PARAM = Limit(6000, 500)
EXPERIMENT_TAG = Limit(20_000, 5000)
RUN_TAG = 5000
