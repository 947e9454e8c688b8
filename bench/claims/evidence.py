"""From a stored chapter to what its report is made from. Nothing here fits a model or draws data."""

from __future__ import annotations

import dataclasses
import math
import shlex
from collections.abc import Sequence
from typing import Any

from shrinklab.bench.analysis.summary import CellSummary
from shrinklab.bench.planning.overrides import parse_overrides
from shrinklab.bench.planning.plan import Plan
from shrinklab.bench.store.store import Store
from shrinklab.reports.claims import results as shown
from shrinklab.reports.claims.results import Agreement, BookResults, ClaimResult, Measurement
from shrinklab.reports.model.document import Cell, Estimate, Table, Verdict

from .book import Chapter, PlannedClaim, PlannedIdentity
from .claim import Claim
from .documents import ALL_TABLES, TABLES, fetch
from .effects import simulation_of
from .judge import Z, judge
from .outcome import MISS, Gap, MeasuredTable, Outcome

_WORDS = ("number", "section", "title", "statement", "status", "implied", "holds", "fails")


def chapter_results(
    chapter: Chapter, plan_id: str, summaries: Sequence[Sequence[CellSummary]], store: Store
) -> BookResults:
    """`summaries` has the cells of each of the chapter's Monte Carlo claims."""
    made = {(errand.kind, errand.name): fetch(errand, store) for errand in chapter.errands}
    claims = [_identity(planned, made.get(("identity", planned.id)), chapter) for planned in chapter.identities]
    claims += [_simulated(*pair, chapter, plan_id, store) for pair in zip(chapter.claims, summaries, strict=True)]
    claims.sort(key=lambda claim: (not claim.section, claim.section, claim.number is None, claim.number or 0))
    command = shlex.join(["shrinklab", "reproduce", *chapter.arguments])
    illustrated = tuple(_with_exhibits(claim, made) for claim in claims)
    return BookResults(chapter.name, plan_id, command, illustrated, Z, MISS, chapter.versions)


def _words(claim: Claim | PlannedIdentity) -> dict[str, Any]:
    return {name: getattr(claim, name) for name in _WORDS}


def _command(claim_id: str, overrides: Sequence[str], plan: Plan | None) -> str:
    """With those of the typed overrides that this claim, run alone, would accept."""
    known = {key for setting, cell in plan.cells() for key in setting.keys(cell)} if plan else set()
    known |= {f"measure.{key}" for s in plan.settings for part in s.measures for key in part.keys} if plan else set()

    def applies(word: str) -> bool:
        [key] = parse_overrides([word])
        if plan is None:
            return key in ("name", "seed")
        return "." not in key or any(f"{own}.".startswith(f"{key}.") for own in known)

    return shlex.join(["shrinklab", "reproduce", claim_id, *filter(applies, overrides)])


def _simulated(
    planned: PlannedClaim, summaries: Sequence[CellSummary], chapter: Chapter, plan_id: str, store: Store
) -> ClaimResult:
    judgement = judge(planned.claim, planned.plan, store)
    asked, stored = sum(cell.setting.reps for cell in summaries), sum(cell.reps for cell in summaries)
    return ClaimResult(
        id=planned.id,
        **_words(planned.claim),
        command=_command(planned.id, chapter.overrides, planned.plan),
        evidence=simulation_of(planned, judgement, plan_id, summaries, store),
        verdict=judgement.verdict,
        control=judgement.control_verdict,
        counter=judgement.counter_verdict,
        missing=(f"{asked - stored:,} of its {asked:,} fits",) * (stored < asked),
    )


def _identity(planned: PlannedIdentity, outcome: Outcome | None, chapter: Chapter) -> ClaimResult:
    command = _command(planned.id, chapter.overrides, None)
    claim = ClaimResult(planned.id, **_words(planned), command=command, evidence=None)
    if outcome is None:
        return dataclasses.replace(claim, control="inconclusive", missing=("its check",))
    gaps = [_gap("rule", gap, "contradicted") for gap in outcome.rule]
    gaps += [_gap("control", gap, "contradicted" if gap.value > MISS else "inconclusive") for gap in outcome.control]
    counter, facts = (
        tuple(Measurement(f.what, f.value, f.se) for f in own) for own in (outcome.counter, outcome.facts)
    )
    verdict: Any = outcome.verdict
    control: Any = outcome.control_verdict
    return dataclasses.replace(
        claim,
        evidence=Agreement(outcome.data_sets, tuple(gaps), counter, facts),
        verdict="inconclusive" if verdict == control == "supported" else verdict,
        control=control,
        counter=_counter_verdict(outcome),
    )


def _gap(role: shown.Role, gap: Gap, otherwise: Verdict) -> shown.Gap:
    return shown.Gap(role, gap.what, gap.value, gap.tolerance, "supported" if gap.within else otherwise)


def _counter_verdict(outcome: Outcome) -> Verdict | None:
    """An identity's wording is refuted by an example: its control must miss, and the case must have been seen."""
    if not outcome.counter:
        return None
    values = [figure.value for figure in outcome.counter]
    seen = all(map(math.isfinite, values)) and any(values)
    return "supported" if seen and outcome.control_verdict == "contradicted" else "inconclusive"


def _with_exhibits(claim: ClaimResult, made: dict[tuple[str, str], Any]) -> ClaimResult:
    figure = made.get(("figure", claim.id))
    tables = [table for table in made.get(("tables", ALL_TABLES)) or () if table.name == TABLES.get(claim.id)]
    lacks = {
        "its figure": ("figure", claim.id) in made and not figure,
        "its comparison table": claim.id in TABLES and not tables,
    }
    return dataclasses.replace(
        claim,
        figures=(figure,) if figure else (),
        comparisons=tuple(map(_table, tables)),
        missing=(*claim.missing, *(what for what, lacking in lacks.items() if lacking)),
    )


def _table(table: MeasuredTable) -> Table:
    def counts(line: Sequence[str | float]) -> bool:
        return all(isinstance(value, str) or value % 1 == 0 for value in line)

    def cell(value: str | float, whole: bool) -> Cell:
        return (value or None) if isinstance(value, str) else Estimate(value, digits=0 if whole else 2)

    whole = list(map(counts, zip(*table.rows, strict=True)))
    named = isinstance(table.rows[0][0], str)
    mixed = any(len({isinstance(row[column], str) for row in table.rows}) > 1 for column in range(len(whole)))
    rows = tuple(
        tuple(cell(value, counts(row) if mixed else own) for value, own in zip(row, whole, strict=True))
        for row in table.rows
    )
    title = f"{table.title}, as measured"
    return Table(f"comparison-{table.name}", title, table.columns, rows, keys=int(named), caption=table.note)
