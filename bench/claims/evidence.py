"""From a stored book to what its report is made from. Nothing here fits a model or draws data."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace

from shrinklab.bench.analysis.results import sweep_results
from shrinklab.bench.analysis.summary import CellSummary, summarise_plan
from shrinklab.bench.store.store import Store
from shrinklab.reports.claims import results as shown
from shrinklab.reports.claims.results import Agreement, BookResults, ClaimResult
from shrinklab.reports.model.document import Cell, Estimate, Table, Verdict

from .book import BookPlan, PlannedClaim, Section
from .claim import Wording
from .commands import commands
from .documents import fetch
from .effects import simulation_of
from .judge import Z, judge
from .outcome import MISS, Gap, MeasuredTable, Outcome

_CALLED = {"identity": "its check", "figure": "its figure", "table": "its comparison table"}


def book_results(
    plan: BookPlan, plan_id: str, summaries: Mapping[str, Sequence[CellSummary]], store: Store
) -> BookResults:
    """`summaries` has the cells of each Monte Carlo claim."""
    simulated, claims = {planned.id: planned for planned in plan.claims}, []
    for section in plan.book.sections:
        for name in section.claims:
            made = {document.kind: fetch(document, store) for document in plan.documents if document.name == name}
            if planned := simulated.get(name):
                claim = _worded(name, planned.claim, section, commands(name, plan.overrides, planned))
                claim = _with_simulation(claim, planned, summaries[name], plan_id, store)
            else:
                claim = _worded(name, plan.identities[name], section, commands(name, plan.overrides, None))
                claim = _with_outcome(claim, made["identity"])
            figures = (made["figure"],) if made.get("figure") else ()
            tables = (_table(made["table"]),) if made.get("table") else ()
            missing = (*claim.missing, *(what for kind, what in _CALLED.items() if kind in made and not made[kind]))
            claims.append(replace(claim, figures=figures, comparisons=tables, missing=missing))
    command = shlex.join(["shrinklab", "reproduce", *plan.arguments])
    title, source = plan.book.title, plan.book.source
    return BookResults(
        plan.name, title, source, plan_id, command, tuple(claims), Z, MISS, plan.versions, plan.book.pictures
    )


def _worded(name: str, wording: Wording, section: Section, commands: tuple[str, str]) -> ClaimResult:
    words = {field.name: getattr(wording, field.name) for field in fields(Wording)}
    words |= {"section": section.number or section.title, "section_heading": section.heading}
    return ClaimResult(id=name, **words, command=commands[0], variation=commands[1], evidence=None)


def _with_simulation(
    claim: ClaimResult, planned: PlannedClaim, summaries: Sequence[CellSummary], plan_id: str, store: Store
) -> ClaimResult:
    judgement = judge(planned.claim, planned.plan, store)
    asked, stored = sum(cell.setting.reps for cell in summaries), sum(cell.reps for cell in summaries)
    missing = [f"{asked - stored:,} of its {asked:,} fits"] if stored < asked else []
    if planned.claim.flip and planned.flip and planned.flip.solutions:
        results = sweep_results(planned.flip, plan_id, summarise_plan(planned.flip, store))
        claim = replace(claim, flip=shown.Flip(planned.claim.flip.title, results))
    elif planned.flip:
        missing.append("where it flips")
    return replace(
        claim,
        evidence=simulation_of(planned, judgement, plan_id, summaries, store),
        verdict=judgement.verdict,
        control=judgement.control_verdict,
        counter=judgement.counter_verdict,
        limit=judgement.limit_verdict,
        premises=tuple((premise.says, met) for premise, met in judgement.premises),
        missing=tuple(missing),
    )


def _with_outcome(claim: ClaimResult, outcome: Outcome | None) -> ClaimResult:
    if outcome is None:
        return replace(claim, control="inconclusive")
    gaps = [_gap("rule", gap, "contradicted") for gap in outcome.rule]
    gaps += [_gap("control", gap, "contradicted" if gap.value > MISS else "inconclusive") for gap in outcome.control]
    premises = tuple((gap.what.removesuffix(" (share of failures)"), gap.within) for gap in outcome.premises)
    counter = _verdict_of(outcome.counter)
    return replace(
        claim,
        evidence=Agreement(
            outcome.data_sets, tuple(gaps), outcome.counter, outcome.facts, outcome.limit, outcome.settings
        ),
        verdict="inconclusive" if outcome.verdict == outcome.control_verdict == "supported" else outcome.verdict,
        control=outcome.control_verdict,
        counter=counter if all(met for _, met in premises) else counter and "inconclusive",
        limit=_verdict_of(outcome.limit),
        premises=premises,
    )


def _gap(role: shown.Role, gap: Gap, otherwise: Verdict) -> shown.Gap:
    return shown.Gap(role, gap.what, gap.value, gap.tolerance, "supported" if gap.within else otherwise)


def _verdict_of(measurements: Sequence[shown.Measurement]) -> Verdict | None:
    """Of an identity's counterexample, or its limit."""
    if not measurements:
        return None
    return "supported" if all(one.clears(Z) for one in measurements) else "inconclusive"


def _table(table: MeasuredTable) -> Table:
    def counts(line: Sequence[str | float]) -> bool:
        return all(isinstance(value, str) or value % 1 == 0 for value in line)

    def cell(value: str | float, whole: bool) -> Cell:
        return (value or None) if isinstance(value, str) else Estimate(value, digits=0 if whole else 2)

    whole = list(map(counts, zip(*table.rows, strict=True)))
    named = isinstance(table.rows[0][0], str)
    mixed = any(len({isinstance(row[column], str) for row in table.rows}) > 1 for column in range(len(whole)))
    rows = tuple(
        tuple(cell(value, counts(row) if mixed else in_column) for value, in_column in zip(row, whole, strict=True))
        for row in table.rows
    )
    title = f"{table.title}, as measured"
    return Table(f"comparison-{table.name}", title, table.columns, rows, keys=int(named), caption=table.note)
