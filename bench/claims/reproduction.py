"""Running the claims, and reporting them from the store."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from .. import history
from ..compute.building import Workshop
from ..console import Progress
from ..history import Stored
from ..report_folder import folder_of
from ..session import Venue, open_session, read_summaries
from ..store import Store
from ..summary import CellSummary
from ..viewer import Viewer
from .chapter import Chapter
from .errands import carry_out
from .judge import Judgement, judge


@dataclass(frozen=True)
class Reproduced:
    judgements: dict[str, Judgement]
    folder: Path


def run_chapter(chapter: Chapter, workshop: Workshop, venue: Venue) -> Reproduced:
    with open_session(venue, chapter.name, workshop, chapter.settings) as session:
        store = session.store
        stored = history.save(store, chapter)
        plans, extras = (
            [planned.plan for planned in chapter.claims],
            [{"claim": planned.id} for planned in chapter.claims],
        )
        summaries = [own for _, own in session.complete(plans, extras)] if plans else []
        lacking = [errand for errand in chapter.errands if store.read_document(errand.key) is None]
        with Progress("Checking identities", len(lacking)) as progress:
            for errand, content in session.pool.each(carry_out, lacking):
                store.save_document(errand.key, content)
                progress.advance(computed=1)
        session.pool.close()
        return _publish(store, stored, chapter, summaries, session.viewer, sync=True, force=False)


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
    folder = folder_of(store, stored)
    judgements = {planned.id: judge(planned.claim, planned.plan, store) for planned in chapter.claims}
    if sync and chapter.claims:
        viewer.finish(("claim", "design", "estimator", "criterion"), folder, stored.id)
    return Reproduced(judgements, folder)
