"""What a claim's file holds. docs/claims.md describes it for users."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict

Status = Literal["as stated", "conditional", "misstated"]
Verdict = Literal["supported", "contradicted", "inconclusive"]
Selector = dict[str, Any]
"""Keys, as users type them, and the values that a cell must have."""

_STRICT = ConfigDict(extra="forbid", allow_inf_nan=False)
_FIELDS = {
    "difference": ("against", "above", "below", "log"),
    "ratio": ("against", "above", "below"),
    "bound": ("above", "below", "log"),
    "close": ("against", "to", "within", "log"),
    "trend": ("along", "direction", "log"),
}


@dataclass(frozen=True)
class Check:
    """One test of a measure, made on every cell that `at` and `of` select."""

    __pydantic_config__ = _STRICT

    test: Literal["difference", "ratio", "bound", "close", "trend"]
    measure: str
    says: str = ""
    """The test in words. It holds no results."""
    at: Selector = field(default_factory=dict)
    """Selects both sides."""
    of: Selector = field(default_factory=dict)
    against: Selector | None = None
    """The other side. It may name a `measure` of its own."""
    above: float | None = None
    below: float | None = None
    to: float | None = None
    within: float | None = None
    along: str | None = None
    direction: Literal["rises", "falls"] | None = None
    log: bool | None = None
    """Take logarithms in each replication first, for a measure with heavy tails."""
    group: str = ""
    """In a control, tests of different groups are separate controls, none of which may pass."""

    def __post_init__(self) -> None:
        own = _FIELDS[self.test]
        given = {name for names in _FIELDS.values() for name in names if getattr(self, name) is not None}
        if stray := sorted(given.difference(own)):
            raise ValueError(f"a {self.test} test takes no '{stray[0]}'")
        if "above" in own and len(given & {"above", "below"}) != 1:
            raise ValueError(f"a {self.test} test needs either 'above' or 'below'")
        optional = {"above", "below", "log", *["against"] * (self.test == "close")}
        if missing := [name for name in own if name not in given | optional]:
            raise ValueError(f"a {self.test} test needs '{missing[0]}'")
        if self.within is not None and self.within <= 0:
            raise ValueError("'within' should be above 0")


Checks = Annotated[tuple[Check, ...], BeforeValidator(lambda checks: [checks] if isinstance(checks, dict) else checks)]
Text = Annotated[str, BeforeValidator(lambda text: str(text) if isinstance(text, int | float) else text)]


@dataclass(frozen=True)
class Plot:
    __pydantic_config__ = _STRICT

    measure: str
    along: str


@dataclass(frozen=True)
class Show:
    """A claim's table and figures. Whatever is left out, the report chooses."""

    __pydantic_config__ = _STRICT

    measures: tuple[str, ...] = ()
    rows: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    plots: tuple[Plot, ...] = ()


@dataclass(frozen=True)
class Claim:
    """Everything in a claim's file but its study."""

    __pydantic_config__ = _STRICT

    statement: str
    rule: Checks
    title: Text = ""
    number: int | None = None
    section: Text = ""
    status: Status = "as stated"
    implied: bool = False
    """Follows from the chapter, or is a standard companion to it, but is not stated there."""
    holds: str = ""
    fails: str = ""
    """Where the chapter's wording holds and where it does not. Neither holds results."""
    control: Checks = ()
    """The rule in a nearby setting, where it must not be supported."""
    counter: Checks = ()
    """The case in which the wording fails, which must be supported to back the status."""
    show: Show = Show()

    def __post_init__(self) -> None:
        if not self.rule:
            raise ValueError("a claim needs at least one test in its rule")
        if self.status != "as stated" and not self.counter:
            raise ValueError(f"a {self.status} claim needs a 'counter': the measured case where its wording fails")
