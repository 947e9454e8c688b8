"""One claim: what its source says, what was found, a picture, and then the settings, tests and commands."""

from collections.abc import Iterator
from dataclasses import replace

from shrinklab.reports.methods.settings import settings_table
from shrinklab.reports.model.document import Block, Card, Command, Details, Figure, Paragraph, Section, Side, Table
from shrinklab.reports.model.summary import Summary
from shrinklab.reports.model.text import counted, listed, sentences
from shrinklab.reports.solution import solution_blocks
from shrinklab.reports.sweep import failure_blocks

from . import verdicts
from .evidence import findings_table, gaps_table, highlights, losses_table, measurements_table, premises_table
from .monte_carlo import missing_note, simulation_figures, simulation_table
from .results import Agreement, BookResults, ClaimResult, Simulation


def claim_section(claim: ClaimResult, book: BookResults) -> Section:
    evidence = claim.evidence
    summary = Summary(evidence.results) if isinstance(evidence, Simulation) else None
    figures = list(claim.figures)
    if isinstance(evidence, Simulation) and summary:
        figures += simulation_figures(claim.id, summary, evidence)
    flip = list(_flip(claim))
    about = verdicts.KINDS[claim.kind] + (f" · {book.source} does not state it" if claim.implied else "")
    blocks: list[Block] = [replace(claim.badge, note=about), Card(_words(claim, book.source))]
    if claim.qualified:
        blocks.append(Card(verdicts.sides(claim)))
    if claim.missing:
        blocks.append(Paragraph(f"Missing from the store: {listed(claim.missing)}.", "warning"))
    if summary:
        blocks += failure_blocks(summary)
    blocks += [*figures[:1], *(block for block in flip if isinstance(block, Figure))]
    if claim.stops and claim.limit == "supported":
        blocks.append(Card((Side("Where it stops", claim.stops, highlights(evidence, "limit")),)))
    folded: dict[str, list[Block]] = {
        "Settings": list(_settings(claim)),
        "Tests": list(_tests(claim, summary, book.z)),
        "More results": [*figures[1:], *claim.comparisons, *_results(claim, summary)],
        "Where it flips, in numbers": [block for block in flip if not isinstance(block, Figure)],
    }
    for title, inner in ((title, inner) for title, inner in folded.items() if inner):
        blocks += inner if title == "Tests" and claim.verdict != "supported" else [Details(title, tuple(inner))]
    blocks += [Command(claim.command, "Run it again"), Command(claim.variation, "Vary it")]
    return Section(claim.anchor, claim.heading, tuple(blocks))


def _words(claim: ClaimResult, source: str) -> tuple[Side, ...]:
    """A statement that the results do not back is not asserted."""
    said = [Side(f"What {source} says", claim.original, tone="quoted")] if claim.original else []
    quoted = highlights(claim.evidence, "rule")
    if claim.verdict == "supported":
        return *said, Side("What we found", claim.statement, quoted, "holds")
    return *said, Side("What we tested", sentences(claim.statement, verdicts.why_unsupported(claim)), quoted)


def _flip(claim: ClaimResult) -> Iterator[Block]:
    if claim.flip:
        for block in solution_blocks(claim.flip.results):
            named = replace(block, has_pdf=False) if isinstance(block, Figure) else block
            if isinstance(named, Figure | Table):
                yield replace(named, name=f"{claim.id}-flip", title=claim.flip.title)
        if claim.flip.results.protocol:
            yield settings_table(claim.flip.results.protocol, f"{claim.id}-flip-settings")
        yield Command(claim.flip.results.command, "Solve it alone")


def _settings(claim: ClaimResult) -> Iterator[Block]:
    evidence = claim.evidence
    if isinstance(evidence, Simulation) and evidence.results.protocol:
        yield settings_table(evidence.results.protocol, f"{claim.id}-settings")
    elif isinstance(evidence, Agreement) and evidence.settings:
        yield Paragraph(
            sentences(*evidence.settings, f"The rule is checked on {counted(evidence.data_sets, 'data set')}.")
        )


def _tests(claim: ClaimResult, summary: Summary | None, z: float) -> Iterator[Block]:
    evidence = claim.evidence
    if isinstance(evidence, Simulation) and summary:
        yield findings_table(claim.id, summary, evidence.findings)
    elif isinstance(evidence, Agreement):
        yield from filter(None, (gaps_table(claim.id, evidence), measurements_table(claim.id, evidence, z)))
    if claim.premises:
        yield premises_table(claim.id, claim.premises)


def _results(claim: ClaimResult, summary: Summary | None) -> Iterator[Block]:
    if isinstance(evidence := claim.evidence, Simulation) and summary:
        yield from filter(
            None, (losses_table(claim.id, summary, evidence), simulation_table(claim.id, summary, evidence))
        )
        notes = filter(None, (*evidence.results.notes, missing_note(summary, evidence)))
        yield from (Paragraph(note, "note") for note in notes)
