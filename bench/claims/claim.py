"""What a claim's file holds. docs/claims.md describes it for users."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict

from shrinklab.bench.planning.plan import Keys

Status = Literal["as stated", "conditional", "misstated"]
Selector = Keys
"""Keys, as users type them, and the values that a cell must have."""

STRICT = ConfigDict(extra="forbid", allow_inf_nan=False)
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

    __pydantic_config__ = STRICT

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
        allowed = _FIELDS[self.test]
        given = {name for names in _FIELDS.values() for name in names if getattr(self, name) is not None}
        if stray := sorted(given.difference(allowed)):
            raise ValueError(f"a {self.test} test takes no '{stray[0]}'")
        if "above" in allowed and len(given & {"above", "below"}) != 1:
            raise ValueError(f"a {self.test} test needs either 'above' or 'below'")
        optional = {"above", "below", "log", "against"} if self.test == "close" else {"above", "below", "log"}
        if missing := [name for name in allowed if name not in given | optional]:
            raise ValueError(f"a {self.test} test needs '{missing[0]}'")
        if self.within is not None and self.within <= 0:
            raise ValueError("'within' should be above 0")


Checks = Annotated[tuple[Check, ...], BeforeValidator(lambda checks: [checks] if isinstance(checks, dict) else checks)]
Text = Annotated[str, BeforeValidator(lambda text: str(text) if isinstance(text, int | float) else text)]


@dataclass(frozen=True)
class Plot:
    __pydantic_config__ = STRICT

    measure: str
    along: str


@dataclass(frozen=True)
class Show:
    """A claim's table and figures. Whatever is left out, the report chooses."""

    __pydantic_config__ = STRICT

    measures: tuple[str, ...] = ()
    rows: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    plots: tuple[Plot, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Wording:
    """What a claim says, whether it is judged by simulation or checked as an identity. It holds no results."""

    __pydantic_config__ = STRICT
    statement: str
    """The claim, corrected and bounded."""
    title: Text = ""
    number: int | None = None
    section: Text = ""
    """Its heading, if no book gives it one."""
    status: Status = "as stated"
    """How the source's own words fare."""
    implied: bool = False
    """Follows from the source, or is a standard companion to it, but is not stated there."""
    holds: str = ""
    fails: str = ""
    """Where the source's words hold and where they do not."""


@dataclass(frozen=True, kw_only=True)
class Claim(Wording):
    """Everything in a claim's file but its study."""

    rule: Checks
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
