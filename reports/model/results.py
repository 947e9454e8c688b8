"""What a sweep's report is made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from .coefficients import Coefficient
from .measure import Measure
from .protocol import Protocol
from .text import counted

if TYPE_CHECKING:  # `dataclass` would carry out a lazy import
    import pandas as pd

GROUPS = ("design", "estimator", "criterion")
"""The columns that every summary starts with."""


def is_setting(field: str) -> bool:
    """Whether the field describes the data, and not the method."""
    return field in ("design", "case", "seed") or field.startswith("design.")


@dataclass(frozen=True)
class Curve:
    """Bias², variance and risk along the path of one estimator on one design."""

    row: int
    """A row of the summary with this design and estimator."""
    axis: str
    """What `table["value"]` holds: `lam` (largest first, all positive), `size`, `steps` or `shrinkage`."""
    reps: int
    table: pd.DataFrame
    """Columns `value`, `bias2`, `variance`, `risk`, and an `_se` for the last three."""
    marks: tuple[str, ...] = ()
    """For each point, why it cannot be trusted, or nothing."""


@dataclass(frozen=True)
class Failure:
    """The failed fits of one cell, or the fits on which an added measure failed."""

    row: int
    count: int
    tried: int
    message: str
    """Of the first failure."""
    replay: str
    """The command that rebuilds it."""
    measure: str = ""

    @property
    def what(self) -> str:
        share = f"{self.count:,} of {counted(self.tried, 'fit')}"
        return f"the measure {self.measure} failed on {share}" if self.measure else f"{share} failed"


@dataclass(frozen=True)
class Published:
    """A figure from the literature or from theory, to stand beside one of ours."""

    row: int
    measure: str
    value: float
    se: float | None
    source: str


@dataclass(frozen=True)
class Solution:
    """A value of a key that `solve` found, with its 95% interval; or why there is none."""

    where: dict[str, object]
    """The other keys that were swept, and the method if each has a solution of its own."""
    status: Literal["found", "several", "none", "unclear"]
    reading: str
    value: float | None = None
    low: float | None = None
    high: float | None = None
    reps: int = 0
    """At the points nearest to it."""
    mark: str = ""


@dataclass(frozen=True)
class Solved:
    key: str
    measure: str
    value: float | None
    """None where two methods were to cross."""
    solutions: tuple[Solution, ...]


@dataclass(frozen=True)
class Trend:
    """What paired tests say of one method's measure along a key."""

    rows: tuple[int, ...]
    """In rising order of the key."""
    change: int
    """+1 if the last is shown to be above the first, −1 if below, and else 0."""
    turn: int | None = None
    """A row between them that is shown to be above both, or below both."""


@dataclass(frozen=True)
class PairedTests:
    """Of the measure that a report opens with."""

    differences: pd.DataFrame | None = None
    """Each method against the best of its setting, as `compare` gives them."""
    trends: tuple[Trend, ...] = ()
    extremes: tuple[int, int] | None = None
    """The rows of the lowest and the highest estimate, if they are shown to differ."""


@dataclass(frozen=True)
class TheoryPoint:
    """Theory at a place that was not simulated."""

    share: float
    """Of the way from one cell to its neighbour along a key."""
    values: Mapping[str, float]
    """By the measure that each predicts. Empty where a premise fails."""


@dataclass(frozen=True)
class SweepResults:
    name: str
    plan_id: str
    command: str
    """Reruns the sweep."""
    summary: pd.DataFrame
    """A row per cell, indexed from 0: `design`, `estimator`, `criterion`, the swept keys, `reps`, `n_failed`, each
    measure and its `_se`, then `marks`. A key or measure that does not apply to a cell is missing there. `reps` counts
    the stored replications, failed ones included."""
    swept: tuple[str, ...]
    """The swept keys as typed. `design.*`, `case` and `seed` tell settings apart; `estimator.*`, `criterion.*` and
    `method` (a name the study gave) tell methods apart. Values are numbers, booleans or text."""
    measures: tuple[str, ...]
    asked: tuple[int, ...]
    """Replications asked for, by row. A row is partial when `reps - n_failed` is less."""
    tied: pd.DataFrame
    """Indexed like the summary, with a column for each measure that has a better direction: true for the methods
    that may be the best of their setting. False where a setting has one method."""
    catalogue: Mapping[str, Measure]
    """The records of the measures that are not a user's own."""
    marks: Mapping[tuple[int, str], str] = field(default_factory=dict)
    """By row and measure, why a number cannot be trusted."""
    unbeaten: frozenset[tuple[int, str]] = frozenset()
    """The rows and measures that are `tied`, or would be but for a mark."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """Readable names of options, as in `{"estimator=swap_subset": "Swap subset (approximate)"}`."""
    title: str = ""
    description: str = ""
    notes: tuple[str, ...] = ()
    curves: tuple[Curve, ...] = ()
    failures: tuple[Failure, ...] = ()
    published: tuple[Published, ...] = ()
    selection: pd.DataFrame | None = None
    """For designs with named columns: `row`, `feature`, `frequency`, `frequency_se`, `marks`."""
    versions: Mapping[str, str] = field(default_factory=dict)
    solved: Solved | None = None
    coefficients: Mapping[int, Sequence[Coefficient]] = field(default_factory=dict)
    """For each row that was run with `measure=coefficients`. A row with no linear fit has none."""
    protocol: Protocol | None = None
    tests: Mapping[str, PairedTests] = field(default_factory=dict)
    """By the names of `Summary.tasks`."""
    theory_between: Mapping[tuple[int, int], Sequence[TheoryPoint]] = field(default_factory=dict)
    """By the rows of two neighbours, the one with the lower value of the key first."""


@dataclass(frozen=True)
class Layout:
    """A user's choice of table. An empty field leaves the choice to the report."""

    rows: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    """Like `rows`, names from `design`, `estimator`, `criterion`, the swept keys and `measure`."""
    measures: tuple[str, ...] = ()
    digits: int | None = None
    """Decimal places; by default, as many as the standard errors justify."""
