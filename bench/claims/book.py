"""A book: claims in titled sections. And the plan of a `reproduce`, which is stored like a sweep's."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, ClassVar, Literal

from pydantic import BeforeValidator

from shrinklab.bench.planning.plan import Plan, Setting
from shrinklab.reports.model.results import GROUPS

from .claim import STRICT, Claim, Text, Wording

DocumentKind = Literal["identity", "figure", "table"]


def _listed(claims: object) -> object:
    return claims.replace(",", " ").split() if isinstance(claims, str) else claims


@dataclass(frozen=True)
class Section:
    __pydantic_config__ = STRICT
    claims: Annotated[tuple[Text, ...], BeforeValidator(_listed)]
    """Their ids, in reading order."""
    title: Text = ""
    number: Text = ""

    @property
    def heading(self) -> str:
        return f"{self.number} {self.title}".strip() or "Your claims"


@dataclass(frozen=True)
class Book:
    """What a file in conf/book/ holds."""

    __pydantic_config__ = STRICT
    sections: tuple[Section, ...]
    title: Text = "Claims and their verdicts"
    name: Text = ""
    """Of its report's folder and its MLflow experiment; by default the file's."""
    source: str = "its source"
    """What the report calls the text that makes the claims."""
    pictures: Annotated[tuple[Text, ...], BeforeValidator(_listed)] = ()
    """The claims whose pictures open the report."""

    def __post_init__(self) -> None:
        if repeated := [name for name, count in Counter(self.claims).items() if count > 1]:
            raise ValueError(f"the claim '{repeated[0]}' is listed twice")

    @property
    def claims(self) -> list[str]:
        return [name for section in self.sections for name in section.claims]

    def arranged(self, claims: Mapping[str, Wording]) -> Book:
        """The book of just these claims. Those that it does not list come last, each in the section that it names."""
        sections = [replace(one, claims=tuple(name for name in one.claims if name in claims)) for one in self.sections]
        others: dict[str, list[str]] = {}
        for name in sorted((name for name in claims if name not in self.claims), key=lambda name: _place(claims[name])):
            others.setdefault(claims[name].section, []).append(name)
        sections += [Section(tuple(names), number=number) for number, names in others.items()]
        return replace(self, sections=tuple(section for section in sections if section.claims))


def _place(claim: Wording) -> tuple[object, ...]:
    """Section 2 comes before section 10, and whatever has no section or number comes last."""
    section = [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", claim.section)]
    return not claim.section, section, claim.number is None, claim.number or 0


@dataclass(frozen=True)
class PlannedClaim:
    id: str
    claim: Claim
    plan: Plan
    flip: Plan | None = None
    """It has no settings until it has been solved."""


@dataclass(frozen=True)
class PlannedDocument:
    """Something that a worker computes once for a claim, and that is stored as JSON."""

    kind: DocumentKind
    name: str
    """The claim's id."""
    seed: int
    key: str
    """Where it is in the store."""
    index: int | None = None
    """Its place in the stored list, where several share a file."""


@dataclass(frozen=True)
class BookPlan:
    """All the words are kept here, so that a stored plan reports the same after they have been revised."""

    kind: ClassVar[str] = "claims"
    command: ClassVar[str] = "reproduce"
    name: str
    book: Book
    overrides: tuple[str, ...]
    arguments: tuple[str, ...]
    claims: tuple[PlannedClaim, ...]
    identities: dict[str, Wording]
    documents: tuple[PlannedDocument, ...]
    versions: dict[str, str] = field(default_factory=dict)

    @property
    def sweeps(self) -> dict[str, Plan]:
        return {planned.id: planned.plan for planned in self.claims}

    def with_sweeps(self, sweeps: Mapping[str, Plan]) -> BookPlan:
        return replace(self, claims=tuple(replace(planned, plan=sweeps[planned.id]) for planned in self.claims))

    def with_flip(self, claim_id: str, flip: Plan) -> BookPlan:
        return replace(
            self, claims=tuple(replace(one, flip=flip) if one.id == claim_id else one for one in self.claims)
        )

    @property
    def settings(self) -> tuple[Setting, ...]:
        return tuple(setting for planned in self.claims for setting in planned.plan.settings)

    @property
    def fields(self) -> tuple[str, ...]:
        """The keys that tell its cells apart in MLflow."""
        return "claim", *GROUPS
