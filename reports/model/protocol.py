"""What a sweep set out to do: all that its section on methods is written from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .measure import Measure

WITHHELD = "(withheld)"
"""Stands for a value that came from the environment, or that may be a credential."""


@dataclass(frozen=True)
class Option:
    """A design, an estimator, a criterion or an added measure."""

    name: str
    label: str
    target: str
    keys: Mapping[str, Any]
    help: str = ""


@dataclass(frozen=True)
class Method:
    estimator: Option
    criterion: Option | None
    label: str = ""
    """The name that the study gave it."""


@dataclass(frozen=True)
class Scenario:
    """A setting, with the methods that were fitted to its draws."""

    design: Option
    methods: tuple[Method, ...]
    measures: tuple[Option, ...]
    label: str
    seed: int
    reps: int
    task: str
    n: int
    p: int
    is_split: bool
    """Whether its replications are splits of one table."""


@dataclass(frozen=True)
class Stopping:
    """The rule of a run to a precision."""

    measure: Measure
    se: float
    max_reps: int


@dataclass(frozen=True)
class Protocol:
    scenarios: tuple[Scenario, ...]
    measures: Mapping[str, Measure]
    stopping: Stopping | None = None
    shares_streams: bool = True
    """Whether the settings of a seed are built from the same random numbers."""
    software: tuple[str, ...] = ()
    """What users' own options need, each with its version."""
