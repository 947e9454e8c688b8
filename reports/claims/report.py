"""The report of a set of claims."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import pandas as pd

from shrinklab.reports.model.document import Block, Card, Command, Details, Document, Paragraph, Section
from shrinklab.reports.model.results import GROUPS
from shrinklab.reports.model.summary import Summary
from shrinklab.reports.model.text import PARTIAL, counted, listed
from shrinklab.reports.render.folder import write_document, write_text
from shrinklab.reports.render.spreadsheet import frame_csv
from shrinklab.reports.sweep import failure_blocks, footer

from . import verdicts
from .evidence import findings_table, gaps_summary, gaps_table, measurements_table
from .monte_carlo import missing_note, simulation_figures, simulation_table
from .results import Agreement, BookResults, ClaimResult, Simulation


def write_book_report(book: BookResults, folder: Path) -> None:
    """Write claims.csv, summary.csv and the document."""
    write_text(folder / "claims.csv", frame_csv(verdicts.claims_frame(book.claims)))
    write_text(folder / "summary.csv", frame_csv(_all_cells(book)))
    write_document(book_document(book), folder)


def _all_cells(book: BookResults) -> pd.DataFrame:
    sweeps = book.sweeps
    keys = (key for results in sweeps.values() for key in results.swept)
    measures = (name + end for results in sweeps.values() for name in results.measures for end in ("", "_se"))
    columns = list(dict.fromkeys(["claim", *GROUPS, *keys, "reps", "n_failed", *measures, "marks"]))
    rows = [row | {"claim": name} for name, results in sweeps.items() for row in results.summary.to_dict("records")]
    return pd.DataFrame([[row.get(column) for column in columns] for row in rows], columns=columns, dtype=object)


def book_document(book: BookResults) -> Document:
    """The verdicts in overview, then each claim with its evidence, then how claims are judged."""
    claims, cards = book.claims, verdicts.cards(book.claims)
    parts: list[tuple[str, list[Block]]] = [
        (verdicts.FINDINGS, [Paragraph(verdicts.ABOUT_CARDS), *cards] if cards else []),
        ("Every verdict", [verdicts.verdict_table(claims)]),
    ]
    for heading, group in groupby(claims, lambda claim: claim.section_heading):
        members = list(group)
        tables = [table for claim in members for table in claim.comparisons]
        parts.append((heading, [*tables, *(_claim_section(claim, book.source) for claim in members)]))
    parts.append(("How claims are judged", list(_methodology(book))))
    sections: list[Section] = []
    for title, blocks in (part for part in parts if part[1]):
        repeated = any(section.title == title for section in sections)
        sections.append(Section(f"{title} {len(sections)}" if repeated else title, title, tuple(blocks)))
    return Document(
        book.title,
        (Paragraph(headline(book), "lead"), *_warnings(book), verdicts.tally(claims), *sections),
        subtitle=_subtitle(book),
        footer=footer(book.plan_id, book.versions),
    )


def _subtitle(book: BookResults) -> str:
    sweeps = book.sweeps.values()
    identities = len(book.claims) - len(sweeps)
    fits = sum(int((results.summary["reps"] - results.summary["n_failed"]).sum()) for results in sweeps)
    parts = [counted(len(book.claims), "claim")]
    if identities:
        parts.append(f"{identities} checked as identities")
    if sweeps:
        parts.append(f"{len(sweeps)} by simulation, from {counted(fits, 'fit')}")
    return " · ".join(parts)


def headline(book: BookResults) -> str:
    """How many claims are supported, and in what form."""
    claims = book.claims
    held = [claim for claim in claims if claim.verdict == "supported"]
    counts = {
        "supported as stated": sum(not claim.qualified for claim in held),
        "conditional and supported only in part": sum(claim.status == "conditional" for claim in held),
        "misstated and supported only as corrected": sum(claim.status == "misstated" for claim in held),
        **{word: sum(claim.verdict == word for claim in claims) for word in ("contradicted", "inconclusive")},
    }
    parts = [f"{count} {'is' if count == 1 else 'are'} {what}" for what, count in counts.items() if count]
    text = f"Of {counted(len(claims), 'claim')}, {listed(parts)}."
    if doubtful := sum(not claim.badge.confirmed for claim in claims):
        text += f" For {doubtful}, this run does not establish the case where the wording fails."
    return text


def _warnings(book: BookResults) -> Iterator[Block]:
    if lacking := sum(bool(claim.missing) for claim in book.claims):
        yield Paragraph(f"Results are missing for {counted(lacking, 'claim')}. Each says what it lacks.", "warning")
        yield Command(book.command, "To compute the rest")
    if failing := [name for name, results in book.sweeps.items() if results.failures]:
        yield Paragraph(f"Fits failed in {listed(failing)}. What they touch is marked {PARTIAL}.", "warning")


def _claim_section(claim: ClaimResult, source: str) -> Section:
    about = verdicts.KINDS[claim.kind] + (f" · implied by {source}, not stated in it" if claim.implied else "")
    blocks: list[Block | None] = [replace(claim.badge, note=about), Paragraph(claim.statement, "statement")]
    if claim.qualified:
        blocks.append(Card(verdicts.sides(claim, quoting=False)))
    elif claim.verdict != "supported":
        blocks.append(Paragraph(verdicts.why_unsupported(claim), "warning"))
    if claim.missing:
        blocks.append(Paragraph(f"Missing from the store: {listed(claim.missing)}.", "warning"))
    blocks += claim.figures
    if isinstance(evidence := claim.evidence, Agreement):
        tables = tuple(filter(None, (gaps_table(claim.id, evidence), measurements_table(claim.id, evidence))))
        blocks += [Details(gaps_summary(evidence), tables)] if claim.verdict == "supported" else tables
    elif isinstance(evidence, Simulation):
        summary = Summary(evidence.results)
        blocks += simulation_figures(claim.id, summary, evidence)
        blocks += [findings_table(claim.id, summary, evidence.findings), simulation_table(claim.id, summary, evidence)]
        notes = filter(None, (*evidence.results.notes, missing_note(summary, evidence)))
        blocks += [*(Paragraph(note, "note") for note in notes), *failure_blocks(summary)]
    return Section(claim.anchor, claim.heading, (*filter(None, blocks), Command(claim.command)))


def _methodology(book: BookResults) -> Iterator[Block]:
    yield Paragraph(
        "A verdict judges the statement printed with it, which is the claim as corrected and bounded. The status "
        "beside it says how the original wording fares: as stated, conditional or misstated. The last two rest on a "
        "measured case in which that wording fails, and are marked unconfirmed if this run does not establish it."
    )
    if book.sweeps:
        yield Paragraph(
            f"A Monte Carlo test is met when its effect clears what is needed by {book.z:g} standard errors, "
            "refuted when it falls short by as many, and otherwise not met. Rates are judged by their Wilson bounds. "
            "All cells share their random numbers, so differences are paired. A claim is supported when its "
            "whole rule is met and no control is, and contradicted when a test of its rule is refuted."
        )
    if len(book.sweeps) < len(book.claims):
        yield Paragraph(
            "An identity must hold on every data set. Its gap is the worst relative discrepancy between two "
            "independent routes to one answer, or the share of data sets that lack a property. Each gap of the rule "
            f"must be within its tolerance, and each gap of the control should exceed {book.miss:g}."
        )
    yield Paragraph(
        "The command under a claim reruns that claim alone, into a report of its own. Stored results are reused."
    )
    yield Command(book.command, "To make this report")
