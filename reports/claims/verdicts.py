"""The verdicts of a set of claims in overview: a tally, a table, and both sides of each qualified claim."""

import math
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from shrinklab.reports.model.document import Badge, Card, Count, Link, Side, Table, Tally
from shrinklab.reports.model.text import counted
from shrinklab.reports.render import table_parts

from .evidence import RESULTS, highlights
from .results import Agreement, ClaimResult, Simulation

KINDS = {"identity": "Identity", "monte_carlo": "Monte Carlo"}
FINDINGS = "What holds and what does not"

_MEANINGS = {
    "contradicted": "The results go against the claim.",
    "inconclusive": "The results neither back the claim nor rule it out.",
    "misstated": "False as worded. A corrected form holds.",
    "conditional": "True in part of what it covers, with a counterexample that meets its premises.",
    "unconfirmed": "The narrowed claim holds. This run does not show that the wording fails.",
    "as stated": "True as worded, with its premises and hedges.",
    "companion": "A standard result that the source does not state. It says nothing for or against the source.",
}

Claims = Sequence[ClaimResult]


def _outcome(badge: Badge) -> str:
    return badge.verdict if badge.verdict != "supported" else badge.status if badge.confirmed else "unconfirmed"


def by_badge(claims: Claims) -> dict[Badge, list[ClaimResult]]:
    """What most needs a reader's attention comes first."""
    groups: dict[Badge, list[ClaimResult]] = {}
    for claim in sorted(claims, key=lambda claim: list(_MEANINGS).index(_outcome(claim.badge))):
        groups.setdefault(claim.badge, []).append(claim)
    return groups


def tally_line(claims: Claims) -> str:
    """How many claims have each verdict, with the companions apart."""
    lines = []
    for noun, implied in (("claim", False), ("companion", True)):
        if some := [claim for claim in claims if claim.implied == implied]:
            parts = (f"{len(group)} {table_parts.cell_text(badge)}" for badge, group in by_badge(some).items())
            lines.append(f"{counted(len(some), noun)}: {', '.join(parts).replace(' (companion)', '')}.")
    return " ".join(lines)


def tally(claims: Claims) -> Tally:
    """The claims that have each verdict, as links."""

    def link(claim: ClaimResult) -> Link:
        return Link(claim.id if claim.number is None else str(claim.number), claim.anchor, claim.title)

    groups = by_badge(claims).items()
    return Tally(tuple(Count(badge, _MEANINGS[_outcome(badge)], tuple(map(link, group))) for badge, group in groups))


def sides(claim: ClaimResult, quoting: bool = True) -> tuple[Side, ...]:
    """Where the wording holds and where it fails. A side that the results do not back is not asserted."""
    counter = highlights(claim.evidence, "counter") if quoting else ()
    if claim.verdict == "supported":
        first = Side("Where it holds", claim.holds, tone="holds")
    else:
        first = Side("Not shown to hold", why_unsupported(claim) + _expected(claim.holds), tone="open")
    if not claim.qualified:
        return (first,)
    if claim.counter == "supported":
        return first, Side("Where it fails", claim.fails, counter, tone="fails")
    found = "The results go against" if claim.counter == "contradicted" else "The results do not establish"
    doubt = f"{found} the case that would make the wording {claim.status}."
    if unmet := [says for says, met in claim.premises if not met]:
        doubt = f"The counterexample is outside the premises, which include “{unmet[0]}”."
    return first, Side("Not shown to fail", doubt + _expected(claim.fails), counter, tone="open")


def _expected(words: str) -> str:
    return f" What was expected: “{words}”" if words else ""


def why_unsupported(claim: ClaimResult) -> str:
    """The reason, as a sentence, for a verdict other than supported."""
    if claim.evidence is None:
        return "It has not been checked."
    if claim.verdict == "contradicted":
        return "The results go against the rule."
    if claim.control == "supported":
        return "The control is met, so the rule proves nothing."
    findings = claim.evidence.findings if isinstance(claim.evidence, Simulation) else ()
    reason = next((finding.withheld for finding in findings if finding.role == "rule" and finding.withheld), "")
    return f"The verdict is withheld because {reason}." if reason else "The results are too close to call."


def cards(claims: Claims) -> list[Card]:
    """One for each claim that is not simply supported as stated."""
    ordered = (claim for group in by_badge(claims).values() for claim in group)
    return [
        Card(
            sides(claim, quoting=False),
            Link(claim.heading, claim.anchor),
            claim.badge,
            claim.original or claim.statement,
        )
        for claim in ordered
        if claim.qualified or claim.verdict != "supported"
    ]


def _control(claim: ClaimResult) -> str | None:
    return "unknown" if claim.missing and claim.control == "inconclusive" else claim.control and RESULTS[claim.control]


def verdict_table(claims: Claims) -> Table:
    """A row for each claim, under the heading of its section."""
    rows = tuple((c.section_heading, Link(c.heading, c.anchor), c.badge, KINDS[c.kind], _control(c)) for c in claims)
    columns = ("Section", "Claim", "Verdict (status of the wording)", "Kind", "Control")
    caption = "A control is the same test where the claim should not hold, so it must not be met."
    return Table("verdicts", "Verdicts", columns, rows, keys=2, grouped=1, caption=caption, listing=True)


def contents_table(claims: Claims) -> Table:
    """Of one section."""
    rows = tuple((Link(claim.heading, claim.anchor), claim.badge) for claim in claims)
    return Table(f"verdicts-{claims[0].section}", "In this section", ("Claim", "Verdict"), rows, listing=True)


def terminal_table(claims: Claims) -> Table:
    """Narrower, and with the ids that a user types."""
    rows = tuple((c.section_heading, c.id, c.badge, _control(c)) for c in claims)
    table = verdict_table(claims)
    return replace(table, columns=(*table.columns[:3], "Control"), rows=rows)


def claims_frame(claims: Claims) -> pd.DataFrame:
    """The rows of claims.csv. An effect is that of the first test, or for an identity its largest gap."""
    names = ("id", "section", "kind", "status", "verdict", "control", "counter")
    effects = [prefix + name for prefix in ("", "control_") for name in ("effect", "effect_se", "reps")]
    rows = [[*(getattr(c, name) for name in names), *_effect(c, "rule"), *_effect(c, "control")] for c in claims]
    return pd.DataFrame(rows, columns=[*names, *effects], dtype=object).assign(companion=[c.implied for c in claims])


def _effect(claim: ClaimResult, role: str) -> tuple[float | None, float | None, int | None]:
    match claim.evidence:
        case Simulation(findings=findings):
            effects = (finding.effect for finding in findings if finding.role == role)
            return next(((effect.value, effect.se, effect.count) for effect in effects), (None, None, None))
        case Agreement(data_sets=count, gaps=gaps):
            values = [gap.value for gap in gaps if gap.role == role]
            largest = math.nan if any(map(math.isnan, values)) else max(values, default=math.nan)
            return largest, None, count if role == "rule" else None
    return None, None, None
