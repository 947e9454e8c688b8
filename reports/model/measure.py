"""The record of a performance measure. `bench/measures.py` lists the built-in ones."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

Task = Literal["regression", "classes"]
Scoring = Literal["truth", "held_out"]
LOWER, HIGHER = -1, 1
ROUNDING = 1e-20
"""On noiseless data, a squared error below this is zero."""


@dataclass(frozen=True)
class Measure:
    """All that is known of a measure. One that a user wrote has only a name and a label."""

    name: str
    label: str
    definition: str = ""
    better: int = 0
    """LOWER or HIGHER; 0 where no value is the best."""
    ideal: float | None = None
    """The best value, where it is neither the lowest nor the highest. Such a measure ranks no methods."""
    tasks: tuple[Task, ...] = ("regression", "classes")
    scoring: tuple[Scoring, ...] = ()
    """The designs that always yield it: those with a known truth, or with held-out rows. None, if it is added."""
    se: Literal["mean", "count", "error_rate", "time", "bias2", "variance"] = "mean"
    """How its SE is made. A count, like a share, has one even if it never varied. That of an error rate on a table is
    at least the binomial one. A time is never marked for its spread. The last two are parts of the
    squared length of `vector`."""
    vector: str = ""
    """The error vector that it comes from."""
    is_share: bool = False
    """Whether it lies from 0 to 1, and is drawn on that whole scale."""
    depends_on_choice: bool = True
    """False for one that describes the data, the whole path or how the fit went."""
    rank: Mapping[str, int] = field(default_factory=dict)
    """Its place in the main table of a `regression`, `classes` or `mixed` sweep, if it has one."""
    is_mean: bool = True
    """False for a median, a quantile or an SD."""
    fills_in: bool = True
    """Whether it may join a main table that has too few ranked measures."""
    may_be_undefined: bool = False
    """Whether some fits can lack it for what they are, so that its mean is over those that suit it."""
    predicts: str = ""
    """For a value from a formula, which has no SE: the measure whose mean it predicts."""


def theory_name(measure: str) -> str:
    return f"{measure}_theory"


def main_measures(measures: Iterable[Measure]) -> tuple[str, ...]:
    """The four to six measures to show first, most important first. Up to two are added ones.

    Any theory for one of them follows it, and is not counted.
    """
    every = list(measures)
    present = [measure for measure in every if not measure.predicts]
    tasks = {measure.tasks[0] for measure in present if len(measure.tasks) == 1}
    kind = "mixed" if len(tasks) > 1 else "classes" if "classes" in tasks else "regression"
    added = [measure for measure in present if not measure.scoring][:2]
    ranked = sorted((measure for measure in present if kind in measure.rank), key=lambda measure: measure.rank[kind])
    main = ranked[: 6 - len(added)] + added
    spare = [measure for measure in present if measure.fills_in and measure not in main]
    spare.sort(key=lambda measure: not measure.scoring)
    main += spare[: max(0, 4 - len(main))]
    return tuple(name for one in main for name in (one.name, *(o.name for o in every if o.predicts == one.name)))
