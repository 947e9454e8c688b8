"""The plan of a `reproduce`: claims with their studies, and the documents that are computed once and stored."""

from __future__ import annotations

from dataclasses import dataclass, field

from shrinklab.bench.planning.plan import Plan, Setting

from .claim import Claim, Status


@dataclass(frozen=True)
class PlannedClaim:
    id: str
    claim: Claim
    plan: Plan


@dataclass(frozen=True)
class PlannedIdentity:
    """Its words are kept here, so that a stored chapter reports the same after they have been revised."""

    id: str
    number: int
    section: str
    title: str
    statement: str
    status: Status
    implied: bool
    holds: str
    fails: str


@dataclass(frozen=True)
class Errand:
    """A document for a worker to compute: an identity's outcome, a figure's data or a table."""

    kind: str
    name: str
    seed: int
    key: str
    """Where it is in the store."""


@dataclass(frozen=True)
class Chapter:
    name: str
    overrides: tuple[str, ...]
    arguments: tuple[str, ...]
    claims: tuple[PlannedClaim, ...]
    identities: tuple[PlannedIdentity, ...]
    errands: tuple[Errand, ...]
    versions: dict[str, str] = field(default_factory=dict)

    @property
    def settings(self) -> list[Setting]:
        return [setting for planned in self.claims for setting in planned.plan.settings]
