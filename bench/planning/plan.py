"""A plan: every cell of a sweep, resolved and checked. It is stored, and is all that a report needs besides results."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from shrinklab.reports.model.measure import theory_name
from shrinklab.reports.model.results import GROUPS, Layout, Solution

Keys = dict[str, Any]
"""Config keys, and their values as YAML gives them."""
NONE = "none"
"""The criterion of an estimator that has nothing to tune."""
STREAMS = 2
"""The version of bench/replication/streams.py. In version 1 each design had streams of its own."""
_LONGEST_MATRIX = 40


def digest(*things: object) -> str:
    return hashlib.sha256(json.dumps(things, sort_keys=True, default=repr).encode()).hexdigest()[:24]


@dataclass(frozen=True, slots=True)
class Part:
    """An option of a group, with all its keys."""

    name: str
    label: str
    target: str
    keys: Keys
    """A value that comes from the environment stays in its `${oc.env:…}` form, so that no secret is stored."""
    digest: str
    """Of all that decides what it computes: target, values, and a plug-in's code and files."""
    inputs: dict[str, str] = field(default_factory=dict)
    """A fingerprint of each of those modules, packages and files, by name."""
    environment: str = ""
    """A short hash of the values that come from the environment, if any do."""
    help: str = ""
    """What its file says that it is."""

    @property
    def is_built_in(self) -> bool:
        return self.target.startswith("shrinklab.")


@dataclass(frozen=True, slots=True)
class Theory:
    """What `measure=theory` says of a cell."""

    values: dict[str, float] = field(default_factory=dict)
    """By the measure that each predicts."""
    formula: str = ""
    """What the formula is for, in words."""
    is_exact: bool = False
    """If not, it is a limit as n and p grow together."""
    why_not: str = ""
    """The premise that fails, if there are no values."""

    @property
    def columns(self) -> dict[str, float]:
        return {theory_name(measure): value for measure, value in self.values.items()}


@dataclass(frozen=True, slots=True)
class Cell:
    estimator: Part
    criterion: Part | None
    key: str
    """Where its results are in the store."""
    label: str = ""
    axis: str = NONE
    curve: str | None = None
    """Where the results along its estimator's path are."""
    measure_keys: tuple[str, ...] = ()
    """Where those of each of the setting's added measures are."""
    theory: Theory | None = None


@dataclass(frozen=True, slots=True)
class Setting:
    """A design and a seed, and the methods that are fitted to its draws."""

    design: Part
    seed: int
    reps: int
    cells: tuple[Cell, ...]
    task: str
    shape: tuple[int, int]
    measures: tuple[Part, ...] = ()
    label: str = ""
    test_train_ratio: float = 0.0
    """Test rows over training rows, where the replications are splits of one table."""
    features: tuple[str, ...] = ()
    heavy_tails: bool = False
    """Whether the noise's square has no usable variance."""
    random_rows: bool = True
    """Whether XᵀX differs from draw to draw."""
    streams: int = STREAMS
    """The version of the random streams that it was drawn from."""

    def keys(self, cell: Cell) -> Keys:
        """Everything a cell was configured with, under the names users type."""
        parts = self.parts(cell)
        names = {group: parts[group].name if group in parts else NONE for group in GROUPS}
        labels = {name: label for name, label in (("case", self.label), ("method", cell.label)) if label}
        values = {key: value for group, part in parts.items() for key, value in _dotted(group, part.keys)}
        return names | labels | values | self.derived | {"seed": self.seed}

    @property
    def derived(self) -> Keys:
        """The n or p of a built-in design in which another key decides it."""
        unset = [key for key, value in self.design.keys.items() if value is None and self.design.is_built_in]
        return {f"design.{key}": size for key, size in zip("np", self.shape, strict=True) if key in unset}

    def parts(self, cell: Cell) -> dict[str, Part]:
        """A cell's design, its estimator and any criterion, by group."""
        parts = {"design": self.design, "estimator": cell.estimator, "criterion": cell.criterion}
        return {group: part for group, part in parts.items() if part}


def _dotted(prefix: str, keys: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    for key, value in keys.items():
        if isinstance(value, dict):
            yield from _dotted(f"{prefix}.{key}", value)
        else:
            yield f"{prefix}.{key}", value


@dataclass(frozen=True)
class Precision:
    measure: str
    se: float
    max_reps: int


@dataclass(frozen=True)
class Reference:
    """A published value of a measure, for the cells that match `where`."""

    where: Keys
    measure: str
    value: float
    source: str
    se: float | None = None


@dataclass(frozen=True)
class Question:
    """Where along a key a measure reaches a value or, with no value, two methods are equal in it."""

    key: str
    measure: str
    value: float | None
    low: float
    high: float
    tolerance: float
    max_reps: int


@dataclass(frozen=True)
class Plan:
    """A sweep."""

    kind: ClassVar[str] = "sweep"
    command: ClassVar[str] = "run"
    name: str
    settings: tuple[Setting, ...]
    swept: tuple[str, ...]
    arguments: tuple[str, ...]
    """What was typed after the command's name."""
    title: str = ""
    description: str = ""
    notes: tuple[str, ...] = ()
    precision: Precision | None = None
    published: tuple[Reference, ...] = ()
    layout: Layout = field(default_factory=Layout)
    versions: dict[str, str] = field(default_factory=dict)
    call: str = ""
    """The Python that ran it, if it has objects that no command can name."""
    question: Question | None = None
    """Set if `solve` chose the settings."""
    solutions: tuple[Solution, ...] = ()

    @property
    def sweeps(self) -> dict[str, Plan]:
        """As a book's plan has them, by claim. This one serves no claim."""
        return {"": self}

    def with_sweeps(self, sweeps: Mapping[str, Plan]) -> Plan:
        return sweeps[""]

    @property
    def asked(self) -> tuple[str, ...]:
        """The measures that it names. A summary such as `risk_median` is made only if it is among these."""
        named = (
            *self.layout.measures,
            *(one.measure for one in (*self.published, self.precision, self.question) if one),
        )
        return tuple(dict.fromkeys(named))

    @property
    def fields(self) -> tuple[str, ...]:
        """The keys that tell the cells apart."""
        return *GROUPS, *self.swept

    @property
    def columns(self) -> tuple[str, ...]:
        """The fields, then any n or p that follows from other keys."""
        return tuple(dict.fromkeys([*self.fields, *(key for setting in self.settings for key in setting.derived)]))

    def cells(self) -> Iterator[tuple[Setting, Cell]]:
        return ((setting, cell) for setting in self.settings for cell in setting.cells)


def matches(keys: Mapping[str, object], wanted: Mapping[str, object]) -> bool:
    return all(
        key in keys and (keys[key] == value or shown(keys[key]) == shown(value)) for key, value in wanted.items()
    )


def shown(value: object) -> str:
    """A value as it would be typed. A large matrix gets a short name instead, which `matches` takes for it."""
    if isinstance(value, list | tuple):
        text = f"[{','.join(map(shown, value))}]"
        if len(text) > _LONGEST_MATRIX and _is_matrix(value):
            return f"matrix-{len(value)}x{len(value[0])}-{digest(text)[:6]}"
        return text
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    return value if isinstance(value, str) else json.dumps(value, default=repr, ensure_ascii=False)


def _is_matrix(rows: Sequence[object]) -> bool:
    return all(isinstance(row, list | tuple) and all(isinstance(cell, int | float) for cell in row) for row in rows)


def column_value(value: object) -> int | float | str:
    """A key's value as a table's cell."""
    return value if isinstance(value, int | float | str) else shown(value)


def describe(keys: Mapping[str, object], swept: tuple[str, ...] = ()) -> str:
    """The words that tell a cell from the others of its plan."""
    return " ".join(f"{name}={shown(keys[name])}" for name in (*GROUPS, *swept) if keys.get(name, NONE) != NONE)
