"""Running the claims, and reporting them from the store."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from shrinklab.bench.analysis.summary import CellSummary
from shrinklab.bench.common.console import Progress
from shrinklab.bench.planning.building import Resources
from shrinklab.bench.planning.plan import digest
from shrinklab.bench.session import RunOptions, Session, open_session, read_summaries
from shrinklab.bench.store import plans as history
from shrinklab.bench.store.plans import Stored
from shrinklab.bench.store.report_folder import folder_of, update_report
from shrinklab.bench.store.store import Store
from shrinklab.bench.tracking.logger import Viewer
from shrinklab.reports.claims.report import write_book_report
from shrinklab.reports.claims.results import BookResults

from .book import Chapter, Errand
from .documents import carry_out
from .evidence import chapter_results


@dataclass(frozen=True)
class Reproduced:
    results: BookResults
    folder: Path
    failed: dict[Errand, str] = field(default_factory=dict)
    """The errands that failed in this run, and why. The next run tries them again."""


def run_chapter(chapter: Chapter, resources: Resources, venue: RunOptions) -> Reproduced:
    with open_session(venue, chapter.name, resources, chapter.settings) as session:
        store = session.store
        stored = history.save(store, chapter)
        plans, extras = [one.plan for one in chapter.claims], [{"claim": one.id} for one in chapter.claims]
        summaries = [own for _, own in session.complete(plans, extras)] if plans else []
        failed = _run_errands(chapter, session)
        session.pool.close()
        reproduced = _publish(store, stored, chapter, summaries, session.viewer, sync=True, force=False)
        return replace(reproduced, failed=failed)


def _run_errands(chapter: Chapter, session: Session) -> dict[Errand, str]:
    lacking, failed = [errand for errand in chapter.errands if session.store.read_document(errand.key) is None], {}
    with Progress("Identities and exhibits", len(lacking)) as progress:
        for errand, content in session.pool.each(carry_out, lacking):
            if isinstance(content, bytes):
                session.store.save_document(errand.key, content)
            else:
                failed[errand] = content
            progress.advance(computed=1)
    return failed


def report_chapter(store: Store, stored: Stored, chapter: Chapter, force: bool = True) -> Reproduced:
    with store.turn(chapter.name, wait=False) as ours, Viewer(store.out, chapter.name) as viewer:
        summaries = [read_summaries(planned.plan, store) for planned in chapter.claims]
        for planned, own in zip(chapter.claims, summaries, strict=True):
            viewer.add(planned.plan, own, {"claim": planned.id})
        return _publish(store, stored, chapter, summaries, viewer, sync=ours and stored.is_latest, force=force)


def _publish(
    store: Store,
    stored: Stored,
    chapter: Chapter,
    summaries: list[list[CellSummary]],
    viewer: Viewer,
    sync: bool,
    force: bool,
) -> Reproduced:
    results, folder = chapter_results(chapter, stored.id, summaries, store), folder_of(store, stored)
    content = digest(viewer.state, stored.id, [claim.missing for claim in results.claims])
    update_report(store, folder, content, partial(write_book_report, results), force)
    if sync and chapter.claims:
        viewer.finish(("claim", "design", "estimator", "criterion"), folder, stored.id)
    return Reproduced(results, folder)
