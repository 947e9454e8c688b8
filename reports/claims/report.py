"""The report of a set of claims: an overview, and then each section."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import pandas as pd

from shrinklab.reports.model.document import Block, Command, Document, Figure, Gallery, Link, Paragraph, Section, walk
from shrinklab.reports.model.results import GROUPS
from shrinklab.reports.model.text import PARTIAL, counted, listed, sentences
from shrinklab.reports.render.folder import write_document, write_text
from shrinklab.reports.render.spreadsheet import frame_csv
from shrinklab.reports.sweep import footer

from . import verdicts
from .claim_section import claim_section
from .results import BookResults, ClaimResult

_MOST_ON_ONE_PAGE = 8
"""Claims."""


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
    """Pictures and the verdicts in overview, then each claim with its evidence, then how claims are judged."""
    claims, cards = book.claims, verdicts.cards(book.claims)
    paged = len(claims) > _MOST_ON_ONE_PAGE
    own = {claim.id: claim_section(claim, book) for claim in claims}
    sections = [Section(verdicts.FINDINGS, verdicts.FINDINGS, tuple(cards))] if cards else []
    parts: list[tuple[str, list[Block]]] = []
    for heading, group in groupby(claims, lambda claim: claim.section_heading):
        members = list(group)
        contents = [verdicts.contents_table(members)] if paged else []
        parts.append((heading, [*contents, *(own[claim.id] for claim in members)]))
    parts.append(("Every verdict", [verdicts.verdict_table(claims)]))
    parts.append(("How claims are judged", list(_methodology(book))))
    for title, blocks in parts:
        repeated = any(section.title == title for section in sections)
        sections.append(Section(f"{title} {len(sections)}" if repeated else title, title, tuple(blocks), paged))
    gallery = [_gallery(book, own)] if paged else []
    opening = (Paragraph(headline(book), "lead"), *_warnings(book), *filter(None, gallery), verdicts.tally(claims))
    return Document(book.title, (*opening, *sections), _subtitle(book), footer(book.plan_id, book.versions))


def _gallery(book: BookResults, sections: dict[str, Section]) -> Gallery | None:
    """Of each claim that the book names, its first picture; or where it flips."""
    claims, items = {claim.id: claim for claim in book.claims}, []
    for claim in (claims[name] for name in book.pictures if name in claims):
        figures = [block for block in walk(sections[claim.id].blocks) if isinstance(block, Figure)]
        flips = [figure for figure in figures if figure.name == f"{claim.id}-flip"]
        items += [(Link(claim.heading, claim.anchor), figure) for figure in (flips or figures)[:1]]
    return Gallery(tuple(items)) if items else None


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
    """How many claims are supported, and in what form. Those that the source does not make are counted apart."""
    stated = [claim for claim in book.claims if not claim.implied]
    companions = [claim for claim in book.claims if claim.implied]
    apart = _outcomes(companions, "supported")
    whose = f" that {book.source} makes" if companions else ""
    doubtful = sum(not claim.badge.confirmed for claim in book.claims)
    return sentences(
        f"Of {counted(len(stated), 'claim')}{whose}, {_outcomes(stated, 'supported as stated')}." if stated else "",
        f"Of {counted(len(companions), 'companion claim')}, which {book.source} does not make, {apart}."
        if apart
        else "",
        f"For {doubtful}, this run does not establish the case where the wording fails." if doubtful else "",
    )


def _outcomes(claims: Sequence[ClaimResult], plainly: str) -> str:
    held = [claim for claim in claims if claim.verdict == "supported"]
    counts = {
        plainly: sum(not claim.qualified for claim in held),
        "conditional and supported in part": sum(claim.status == "conditional" for claim in held),
        "misstated and supported as corrected": sum(claim.status == "misstated" for claim in held),
        **{word: sum(claim.verdict == word for claim in claims) for word in ("contradicted", "inconclusive")},
    }
    return listed([f"{count} {'is' if count == 1 else 'are'} {what}" for what, count in counts.items() if count])


def _warnings(book: BookResults) -> Iterator[Block]:
    if lacking := sum(bool(claim.missing) for claim in book.claims):
        yield Paragraph(f"Results are missing for {counted(lacking, 'claim')}. Each says what it lacks.", "warning")
        yield Command(book.command, "To compute the rest")
    if failing := [name for name, results in book.sweeps.items() if results.failures]:
        yield Paragraph(f"Fits failed in {listed(failing)}. What they touch is marked {PARTIAL}.", "warning")


def _methodology(book: BookResults) -> Iterator[Block]:
    yield Paragraph(
        f"A verdict judges the statement that was tested. The status beside it judges the words of {book.source}, with "
        "their premises and their hedges: as stated, conditional or misstated. The last two are earned by a "
        "counterexample that meets those premises, and are marked unconfirmed if this run does not establish one. A "
        "case outside the premises, or an exception to a “usually”, only shows where a claim stops."
    )
    if book.sweeps:
        yield Paragraph(
            f"A Monte Carlo test is met when its effect clears what is needed by {book.z:g} standard errors, "
            "refuted when it falls short by as many, and otherwise not met. Rates are judged by their Wilson bounds. "
            "All cells share their random numbers, so differences are paired. A claim is supported when its "
            "whole rule is met and no control is, and contradicted when a test of its rule is refuted. A test for "
            "most settings needs more than half of them."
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
