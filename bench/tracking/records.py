"""What is sent to MLflow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

IDENTITY_TAG = "shrinklab.identity"
PLANS_TAG = "shrinklab.plans"
"""The ids of the plans that had the run's cell, latest first."""
EARLIER_TAG = "shrinklab.earlier"
"""On a run whose cell is not in the latest plan."""


@dataclass(frozen=True)
class CellRecord:
    """One cell, which becomes one run."""

    identity: str
    """Names the cell whatever its code and replications. An experiment has one live run per identity."""
    digest: str
    """Changes whenever the numbers do; a run with another digest is superseded."""
    name: str
    colour: str
    params: Mapping[str, str]
    """`design`, `estimator`, `criterion`, `reps`, `seed` and every resolved key, such as `design.n`."""
    metrics: Mapping[str, float]
    """As in summary.csv: `reps`, `n_failed`, each measure and its `_se`, and the numeric swept keys."""
    tags: Mapping[str, str]
    """Library versions, the store's key, `partial` on a summary over fewer replications than were asked for, and
    `marks` on one with numbers that cannot be trusted."""
    config: str
    """The resolved config, as YAML."""
    curve: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """Series along the path: `path_bias2`, `path_variance`, `path_risk` and one of `path_lam`, `path_size`,
    `path_steps`, `path_shrinkage`."""


@dataclass(frozen=True)
class View:
    """What the saved comparison view shows."""

    params: tuple[str, ...]
    """`design`, `estimator`, `criterion` and the swept keys."""
    measures: tuple[str, ...]
    """The main measures, most important first."""
    plan_id: str
    """The latest plan, whose cells it shows."""
