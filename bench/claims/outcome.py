"""What checking an identity yields, in plain Python values."""

from dataclasses import dataclass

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
class Figure:
    what: str
    value: float
    se: float | None = None


@dataclass(frozen=True)
class Outcome:
    data_sets: int
    """How many the rule was applied to."""
    rule: tuple[Gap, ...]
    control: tuple[Gap, ...]
    counter: tuple[Figure, ...] = ()
    """The measured case where the chapter's wording fails."""
    facts: tuple[Figure, ...] = ()

    @property
    def verdict(self) -> str:
        return "supported" if self.rule and all(gap.within for gap in self.rule) else "contradicted"

    @property
    def control_verdict(self) -> str:
        if any(gap.within for gap in self.control):
            return "supported"
        return "contradicted" if self.control and all(gap.value > MISS for gap in self.control) else "inconclusive"


@dataclass(frozen=True)
class MeasuredTable:
    """One of the chapter's comparison tables, with every answer computed."""

    name: str
    section: str
    title: str
    note: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str | float, ...], ...]
