"""The report of a set of claims."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import pandas as pd

from . import chapter_verdicts as verdicts
from .arrange import PARTIAL
from .cells import GROUPS, Cells
from .chapter_evidence import findings_table, gaps_summary, gaps_table, measurements_table
from .chapter_exhibits import simulation_figures, simulation_table, unshown_note
from .chapter_results import Agreement, ChapterResults, ClaimResult, Simulation
from .document import Block, Card, Command, Details, Document, Paragraph, Section
from .folder import write_document, write_text
from .spreadsheet import frame_csv
from .sweep import failure_blocks, footer
from .text import counted, listed, sentences


def write_chapter_report(chapter: ChapterResults, folder: Path) -> None:
    """Write claims.csv, summary.csv and the document."""
    write_text(folder / "claims.csv", frame_csv(verdicts.claims_frame(chapter.claims)))
    write_text(folder / "summary.csv", frame_csv(_all_cells(chapter)))
    write_document(chapter_document(chapter), folder)


def _all_cells(chapter: ChapterResults) -> pd.DataFrame:
    sweeps = chapter.sweeps
    keys = (key for results in sweeps.values() for key in results.swept)
    measures = (name + end for results in sweeps.values() for name in results.measures for end in ("", "_se"))
    columns = list(dict.fromkeys(["claim", *GROUPS, *keys, "reps", "n_failed", *measures]))
    rows = [row | {"claim": name} for name, results in sweeps.items() for row in results.summary.to_dict("records")]
    return pd.DataFrame([[row.get(column) for column in columns] for row in rows], columns=columns, dtype=object)


def chapter_document(chapter: ChapterResults) -> Document:
    claims, cards = chapter.claims, verdicts.cards(chapter.claims)
    parts: dict[str, list[Block]] = {
        verdicts.FINDINGS: [Paragraph(verdicts.ABOUT_CARDS), *cards] if cards else [],
        "Every verdict": [verdicts.verdict_table(claims)],
    }
    for section, own in groupby(claims, lambda claim: claim.section):
        members = list(own)
        tables = [table for claim in members for table in claim.comparisons]
        parts.setdefault(verdicts.section_title(section), []).extend([*tables, *map(_claim_section, members)])
    parts.setdefault("How claims are judged", []).extend(_method(chapter))
    sections = [Section(title, title, tuple(blocks)) for title, blocks in parts.items() if blocks]
    of_chapter = any(claim.section in verdicts.SECTIONS for claim in claims)
    return Document(
        "Regularisation and linear classification, claim by claim" if of_chapter else "Claims and their verdicts",
        (Paragraph(headline(chapter), "lead"), *_warnings(chapter), verdicts.tally(claims), *sections),
        subtitle=_extent(chapter),
        footer=footer(chapter.plan_id, chapter.versions),
    )


def _extent(chapter: ChapterResults) -> str:
    sweeps = chapter.sweeps.values()
    identities = len(chapter.claims) - len(sweeps)
    fits = sum(int((results.summary["reps"] - results.summary["n_failed"]).sum()) for results in sweeps)
    parts = [counted(len(chapter.claims), "claim"), f"{identities} checked as identities" * bool(identities)]
    return " · ".join(
        filter(None, [*parts, f"{len(sweeps)} by simulation, from {counted(fits, 'fit')}" * bool(sweeps)])
    )


def headline(chapter: ChapterResults) -> str:
    def are(count: int, what: str) -> str:
        return f"{count} {'is' if count == 1 else 'are'} {what}" * bool(count)

    claims = chapter.claims
    held = [claim for claim in claims if claim.verdict == "supported"]
    parts = [
        are(sum(not claim.qualified for claim in held), "supported as stated"),
        are(sum(claim.status == "conditional" for claim in held), "conditional and supported only in part"),
        are(sum(claim.status == "misstated" for claim in held), "misstated and supported only as corrected"),
        *(are(sum(claim.verdict == word for claim in claims), word) for word in ("contradicted", "inconclusive")),
    ]
    doubtful = sum(not claim.badge.confirmed for claim in claims)
    return sentences(
        f"Of {counted(len(claims), 'claim')}, {listed([part for part in parts if part])}.",
        f"For {doubtful}, this run does not establish the case where the wording fails." * bool(doubtful),
    )


def _warnings(chapter: ChapterResults) -> Iterator[Block]:
    if lacking := sum(bool(claim.missing) for claim in chapter.claims):
        yield Paragraph(f"Results are missing for {counted(lacking, 'claim')}. Each says what it lacks.", "warning")
        yield Command(chapter.command, "To compute the rest")
    if failing := [name for name, results in chapter.sweeps.items() if results.failures]:
        yield Paragraph(f"Fits failed in {listed(failing)}. What they touch is marked {PARTIAL}.", "warning")


def _claim_section(claim: ClaimResult) -> Section:
    about = verdicts.KINDS[claim.kind] + " · implied by the chapter, not stated in it" * claim.implied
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
        cells = Cells(evidence.results)
        blocks += simulation_figures(claim.id, cells, evidence)
        blocks += [findings_table(claim.id, cells, evidence.findings), simulation_table(claim.id, cells, evidence)]
        notes = filter(None, (*evidence.results.notes, unshown_note(cells, evidence)))
        blocks += [*(Paragraph(note, "note") for note in notes), *failure_blocks(cells)]
    return Section(claim.anchor, claim.heading, (*filter(None, blocks), Command(claim.command)))


def _method(chapter: ChapterResults) -> Iterator[Block]:
    yield Paragraph(
        "A verdict judges the statement printed with it, which is the claim as corrected and bounded. The status "
        "beside it says how the original wording fares: as stated, conditional or misstated. The last two rest on a "
        "measured case in which that wording fails, and are marked unconfirmed if this run does not establish it."
    )
    if chapter.sweeps:
        yield Paragraph(
            f"A Monte Carlo test is met when its effect clears what is needed by {chapter.z:g} standard errors, "
            "refuted when it falls short by as many, and otherwise not met. Rates are judged by their Wilson bounds. "
            "Methods in one setting see the same data, so their differences are paired. A claim is supported when its "
            "whole rule is met and no control is, and contradicted when a test of its rule is refuted."
        )
    if len(chapter.sweeps) < len(chapter.claims):
        yield Paragraph(
            "An identity must hold on every data set. Its gap is the worst relative discrepancy between two "
            "independent routes to one answer, or the share of data sets that lack a property. Each gap of the rule "
            f"must be within its tolerance, and each gap of the control should exceed {chapter.miss:g}."
        )
    yield Paragraph(
        "The command under a claim reruns that claim alone, and its report then takes the place of this one. Add "
        "name=NAME to keep both. Stored results are reused either way."
    )
    yield Command(chapter.command, "To make this report")
