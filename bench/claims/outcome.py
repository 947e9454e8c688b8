"""What checking an identity yields, in plain Python values."""

from dataclasses import dataclass

from shrinklab.reports.claims.results import Measurement
from shrinklab.reports.model.document import Verdict

DIRECT = 1e-8
"""The tolerance for direct algebra, and for a property that must simply hold."""
ITERATIVE = 1e-6
"""The tolerance where one route is an iterative solver."""
MISS = 1e-3
"""A control must miss by more than this."""


@dataclass(frozen=True)
class Gap:
    """The worst relative discrepancy between two routes, or the share of data sets that lack a property."""

    what: str
    value: float
    tolerance: float

    @property
    def within(self) -> bool:
        return self.value <= self.tolerance


@dataclass(frozen=True)
class Outcome:
    data_sets: int
    """How many the rule was applied to."""
    rule: tuple[Gap, ...]
    control: tuple[Gap, ...]
    counter: tuple[Measurement, ...] = ()
    """The measured case where the source's wording fails."""
    facts: tuple[Measurement, ...] = ()
    premises: tuple[Gap, ...] = ()
    """The source's, checked on the data of the counterexample."""
    limit: tuple[Measurement, ...] = ()
    """Where it ceases to hold without fault in the source."""
    settings: tuple[str, ...] = ()
    """The data and the penalties, in words."""

    @property
    def verdict(self) -> Verdict:
        return "supported" if self.rule and all(gap.within for gap in self.rule) else "contradicted"

    @property
    def control_verdict(self) -> Verdict:
        if any(gap.within for gap in self.control):
            return "supported"
        return "contradicted" if self.control and all(gap.value > MISS for gap in self.control) else "inconclusive"


@dataclass(frozen=True)
class MeasuredTable:
    """A comparison table of a book's, with every answer computed."""

    name: str
    title: str
    note: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str | float, ...], ...]
