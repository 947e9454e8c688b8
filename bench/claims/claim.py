"""What a claim's file holds. docs/claims.md describes it for users."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict

from shrinklab.bench.planning.plan import Keys

Status = Literal["as stated", "conditional", "misstated"]
Selector = Keys
"""Keys, as users type them, and the values that a cell must have."""

STRICT = ConfigDict(extra="forbid", allow_inf_nan=False)
_FIELDS = {
    "difference": ("against", "baseline", "above", "below", "log"),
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
    baseline: Selector | None = None
    """A setting. Each side is then taken less the same method there, so that the test is of what each one loses."""
    above: float | None = None
    below: float | None = None
    to: float | None = None
    within: float | None = None
    along: str | None = None
    direction: Literal["rises", "falls"] | None = None
    log: bool | None = None
    """Take logarithms in each replication first, for a measure with heavy tails."""
    most: bool = False
    """Whether it need be met in only more than half of its cells, as for a source that says "usually"."""
    group: str = ""
    """In a control, tests of different groups are separate controls, none of which may pass."""

    def __post_init__(self) -> None:
        allowed = _FIELDS[self.test]
        given = {name for names in _FIELDS.values() for name in names if getattr(self, name) is not None}
        if stray := sorted(given.difference(allowed)):
            raise ValueError(f"a {self.test} test takes no '{stray[0]}'")
        if "above" in allowed and len(given & {"above", "below"}) != 1:
            raise ValueError(f"a {self.test} test needs either 'above' or 'below'")
        optional = {"above", "below", "log", "baseline"} | ({"against"} if self.test == "close" else set())
        if missing := [name for name in allowed if name not in given | optional]:
            raise ValueError(f"a {self.test} test needs '{missing[0]}'")
        if self.within is not None and self.within <= 0:
            raise ValueError("'within' should be above 0")


@dataclass(frozen=True)
class Premise:
    """A condition that the source sets. Every cell of a counterexample must meet it."""

    __pydantic_config__ = STRICT

    says: str
    key: str
    one_of: tuple[bool | int | float | str, ...] = ()
    at_least: float | None = None
    at_most: float | None = None

    def __post_init__(self) -> None:
        if bool(self.one_of) == (self.at_least is not None or self.at_most is not None):
            raise ValueError("a premise needs either 'one_of', or 'at_least', 'at_most' or both")

    def is_met(self, keys: Keys) -> bool:
        value = keys.get(self.key)
        if self.one_of:
            return value in self.one_of
        if not isinstance(value, int | float):
            return False
        return (self.at_least is None or value >= self.at_least) and (self.at_most is None or value <= self.at_most)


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


@dataclass(frozen=True)
class Flip:
    """Where a trade-off changes sides."""

    __pydantic_config__ = STRICT

    title: str
    solve: str
    """The words of a `shrinklab solve`."""


@dataclass(frozen=True, kw_only=True)
class Wording:
    """What a claim says, whether it is judged by simulation or checked as an identity. It holds no results."""

    __pydantic_config__ = STRICT
    statement: str
    """The claim, corrected and bounded."""
    original: str = ""
    """What the source says, paraphrased with its premises and its hedges."""
    title: Text = ""
    number: int | None = None
    section: Text = ""
    """Its heading, if no book gives it one."""
    status: Status = "as stated"
    """How the source's own words fare."""
    implied: bool = False
    """A standard companion that the source does not state. It is counted apart."""
    holds: str = ""
    fails: str = ""
    """Where the source's words hold and where they do not."""
    stops: str = ""
    """Where it ceases to hold without fault in the source: outside its premises, or as its hedges allow."""


@dataclass(frozen=True, kw_only=True)
class Claim(Wording):
    """Everything in a claim's file but its study."""

    rule: Checks
    control: Checks = ()
    """The rule in a nearby setting, where it must not be supported."""
    counter: Checks = ()
    """The case in which the wording fails. The status is earned only if it is supported and meets the premises."""
    premises: tuple[Premise, ...] = ()
    limit: Checks = ()
    """The tests behind `stops`."""
    flip: Flip | None = None
    vary: dict[str, bool | int | float | str] = field(default_factory=dict)
    """The overrides that the report suggests trying."""
    show: Show = Show()

    def __post_init__(self) -> None:
        if not self.rule:
            raise ValueError("a claim needs at least one test in its rule")
        if self.status != "as stated" and not self.counter:
            raise ValueError(f"a {self.status} claim needs a 'counter': the measured case where its wording fails")
        if any(check.most for check in self.rule) and not all(check.most for check in self.counter):
            raise ValueError("a rule for most cells is not refuted by one, so each test of its 'counter' needs 'most'")

    @property
    def checks(self) -> tuple[Check, ...]:
        return *self.rule, *self.control, *self.counter, *self.limit
