"""Writes the manual's page of verdicts from a stored run of every claim.

python docs/refresh_verdicts.py OUT
"""

import sys
from dataclasses import replace
from pathlib import Path

from shrinklab.bench import workflow
from shrinklab.bench.claims.book import BookPlan
from shrinklab.bench.common.errors import InputError
from shrinklab.bench.store.store import Store
from shrinklab.reports.claims import verdicts
from shrinklab.reports.claims.claim_section import claim_section
from shrinklab.reports.claims.report import headline
from shrinklab.reports.claims.results import BookResults
from shrinklab.reports.model.document import Document, Figure, Link, Paragraph, Section, Table, walk
from shrinklab.reports.render.folder import write_text
from shrinklab.reports.render.markdown import document_markdown
from shrinklab.reports.render.svg import draw_figure

FIGURES = {
    "logistic-robust-heavy-tails-paired": "heavy-tails",
    "penalty-lowers-variance-tradeoff": "bias-variance",
    "ridge-wins-dense-flip": "ridge-or-lasso",
    "constraint-geometry": "constraint-geometry",
}
"""Their names in the report, and their files' stems in the manual."""

_ORIGIN = "This page is generated from a run of every claim. To refresh it and its figures, run `make docs`.\n"


def stored_chapter(out: Path) -> BookResults:
    store = Store(out)
    stored = workflow.find(store, "chapter")
    if not isinstance(stored.plan, BookPlan) or stored.plan.arguments:
        raise InputError(f"The latest chapter in {out} is not a plain `shrinklab reproduce`. Run that first.")
    results = workflow.report(store, stored, force=False).results
    assert isinstance(results, BookResults)
    if any(claim.missing for claim in results.claims):
        raise InputError(f"The chapter in {out} is incomplete. Run `shrinklab reproduce` to its end first.")
    return results


def _table(results: BookResults) -> Table:
    """With ids in place of links, since the page has no section for each claim."""
    table = verdicts.verdict_table(results.claims)
    rows = tuple(
        (claim.section, claim.heading, claim.id, *(cell for cell in row[1:] if not isinstance(cell, Link)))
        for claim, row in zip(results.claims, table.rows, strict=True)
    )
    return replace(table, title="", columns=(*table.columns[:2], "Id", *table.columns[2:]), rows=rows, keys=3)


def write_docs(results: BookResults, docs: Path) -> None:
    found = {
        block.name: replace(block, title=f"{claim.heading}. {block.title}")
        for claim in results.claims
        for block in walk(claim_section(claim, results).blocks)
        if isinstance(block, Figure)
    }
    figures = tuple(found[name] for name in FIGURES if name in found)
    for figure in figures:
        write_text(docs / "figures" / f"{FIGURES[figure.name]}.svg", draw_figure(figure).svg)
    cards = tuple(
        replace(card, link=card.link and replace(card.link, anchor="")) for card in verdicts.cards(results.claims)
    )
    blocks = (
        Paragraph(headline(results)),
        Section("every-verdict", "Every verdict", (_table(results),)),
        Section("figures", "Figures", figures),
        Section("both-sides", verdicts.FINDINGS, cards),
    )
    page = document_markdown(Document("Verdicts", blocks), {id(figure): FIGURES[figure.name] for figure in figures})
    title, _, rest = page.partition("\n\n")
    write_text(docs / "verdicts.md", f"{title}\n\n{_ORIGIN}\n{rest}")


if __name__ == "__main__":
    write_docs(stored_chapter(Path(sys.argv[1])), Path(__file__).parent)
