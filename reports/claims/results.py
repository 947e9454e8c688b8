"""What the report of a set of claims is made from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from shrinklab.reports.model.document import Badge, Figure, Table, Verdict
from shrinklab.reports.model.results import Layout, SweepResults

Role = Literal["rule", "control", "counter", "limit"]


@dataclass(frozen=True)
class Effect:
    """A measure in one cell, or its difference or ratio between two."""

    measure: str
    row: int
    """Of the summary."""
    value: float
    se: float
    count: int
    other_measure: str = ""
    other_row: int | None = None
    ratio: bool = False
    log: bool = False
    mark: str = ""
    """Why it cannot be trusted."""
    of_losses: bool = False
    """Whether each side is taken less the same method in a baseline setting."""


@dataclass(frozen=True)
class Loss:
    """What two methods lose in one setting against their baseline, and how they differ."""

    gap: Effect
    """The first's loss less the second's."""
    first: Effect
    second: Effect
    difference: Effect
    """The first less the second, with no baseline."""


@dataclass(frozen=True)
class Finding:
    """An effect, judged."""

    role: Role
    says: str
    effect: Effect
    allowed: tuple[float, float]
    """The range in which the effect was to lie."""
    verdict: Verdict
    given_mle: Effect | None = None
    withheld: str = ""
    """Why the verdict is inconclusive whatever the effect."""
    group: str = ""
    """Tests of different groups are separate controls."""
    most: bool = False
    """Whether its test need be met in only most of its cells."""
    test: int = 0
    """Its test's place in the claim."""


@dataclass(frozen=True)
class Simulation:
    """The evidence for a Monte Carlo claim."""

    results: SweepResults
    findings: tuple[Finding, ...]
    contrast: tuple[Effect, ...] = ()
    """The rule's paired comparison, repeated in every setting that has both of its methods."""
    layout: Layout = field(default_factory=Layout)
    plots: tuple[tuple[str, str], ...] = ()
    """Each is a measure, and the key to draw it against."""
    losses: tuple[Loss, ...] = ()


@dataclass(frozen=True)
class Gap:
    """The discrepancy between two routes to one answer."""

    role: Role
    what: str
    value: float
    tolerance: float
    verdict: Verdict


@dataclass(frozen=True)
class Measurement:
    what: str
    value: float
    se: float | None = None
    above: float = 0.0
    """What it is to exceed, in a counterexample or a limit."""

    def clears(self, z: float) -> bool:
        return self.value - z * (self.se or 0.0) > self.above


@dataclass(frozen=True)
class Agreement:
    """The evidence for an identity."""

    data_sets: int
    gaps: tuple[Gap, ...]
    counter: tuple[Measurement, ...] = ()
    facts: tuple[Measurement, ...] = ()
    limit: tuple[Measurement, ...] = ()
    settings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Flip:
    """Where a trade-off changes sides, as `solve` found it."""

    title: str
    results: SweepResults


@dataclass(frozen=True)
class ClaimResult:
    id: str
    number: int | None
    section: str
    section_heading: str
    title: str
    statement: str
    original: str
    status: str
    implied: bool
    holds: str
    fails: str
    stops: str
    command: str
    """Reruns it."""
    variation: str
    """Runs it with something changed."""
    evidence: Simulation | Agreement | None
    """None for an identity that has not been checked."""
    verdict: Verdict = "inconclusive"
    control: Verdict | None = None
    counter: Verdict | None = None
    """Of the measured case in which the wording fails."""
    limit: Verdict | None = None
    premises: tuple[tuple[str, bool], ...] = ()
    """The source's, each with whether the counterexample meets it."""
    flip: Flip | None = None
    figures: tuple[Figure, ...] = ()
    comparisons: tuple[Table, ...] = ()
    """The book's own tables, which open the claim's section."""
    missing: tuple[str, ...] = ()
    """What was planned but is not in the store, as in "its figure"."""

    @property
    def kind(self) -> str:
        return "monte_carlo" if isinstance(self.evidence, Simulation) else "identity"

    @property
    def qualified(self) -> bool:
        """Whether the wording is conditional or misstated."""
        return self.status != "as stated"

    @property
    def badge(self) -> Badge:
        if self.implied and not self.qualified:
            return Badge(self.verdict, "companion")
        return Badge(self.verdict, self.status, confirmed=not self.qualified or self.counter == "supported")

    @property
    def heading(self) -> str:
        return ("" if self.number is None else f"{self.number}. ") + (self.title or self.id)

    @property
    def anchor(self) -> str:
        return f"claim-{self.id}"


@dataclass(frozen=True)
class BookResults:
    name: str
    title: str
    source: str
    """What to call the text that makes the claims, as in "the chapter"."""
    plan_id: str
    command: str
    claims: tuple[ClaimResult, ...]
    """In reading order."""
    z: float
    """By how many standard errors an effect must clear its threshold."""
    miss: float
    """By how much an identity's control must miss."""
    versions: Mapping[str, str] = field(default_factory=dict)
    pictures: tuple[str, ...] = ()
    """The ids of the claims whose pictures open the report."""

    @property
    def sweeps(self) -> dict[str, SweepResults]:
        return {claim.id: claim.evidence.results for claim in self.claims if isinstance(claim.evidence, Simulation)}
