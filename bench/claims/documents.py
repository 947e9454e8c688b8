"""The parts of a book that are not sweeps. They are computed once and stored, so a report draws no data."""

import importlib
import json
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter, ValidationError
from threadpoolctl import threadpool_limits

from shrinklab.bench.common.console import Progress
from shrinklab.bench.common.versions import BENCH, source_digest, versions
from shrinklab.bench.planning.building import Resources
from shrinklab.bench.planning.plan import digest
from shrinklab.bench.planning.plugins import locate
from shrinklab.reports import model
from shrinklab.reports.model.document import Figure
lazy from shrinklab.bench.execution.pool import Pool
lazy from shrinklab.bench.store.store import Store

from .book import DocumentKind, PlannedDocument
from .outcome import MeasuredTable, Outcome
from .recorder import Recorder

KINDS: dict[DocumentKind, type] = {"table": MeasuredTable, "identity": Outcome, "figure": Figure}
"""The slowest first, so that the workers finish together."""


def plan_documents(
    targets: Mapping[str, Mapping[DocumentKind, str]], seed: int, resources: Resources
) -> tuple[PlannedDocument, ...]:
    """`targets` has, for each claim, the function that makes each of its documents."""
    source = digest(versions(), source_digest(BENCH / "books", BENCH / "claims", Path(model.__file__).parent))
    documents = []
    for kind in KINDS:
        for name, target in ((name, made[kind]) for name, made in targets.items() if kind in made):
            documents.append(PlannedDocument(kind, name, seed, digest(source, kind, name, target, seed)))
            resources.documents[documents[-1].key] = partial(compute, kind, name, target, seed)
    return tuple(documents)


def compute(kind: DocumentKind, claim: str, target: str, seed: int) -> object:
    """Each has a random stream of its own, and BLAS on one thread, so that the core count changes no digit."""
    function = locate(target)
    # Renaming a claim, or a table's function, changes its draws.
    stream = {"identity": claim, "figure": f"figure of {claim}", "table": f"_{function.__name__}"}[kind]
    rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(zlib.crc32(stream.encode()),)))
    importlib.import_module("scipy.linalg")  # the limit reaches only a BLAS that is already loaded
    with threadpool_limits(1, "blas"):
        if kind != "identity":
            return function(rng)
        function(rng, recorder := Recorder())
        return recorder.outcome()


def compute_documents(
    documents: Sequence[PlannedDocument], resources: Resources, store: Store, pool: Pool
) -> dict[PlannedDocument, str]:
    """Store those that are lacking. Returns the ones that failed, with why; the next run tries them again."""
    lacking = {resources.documents[one.key]: one for one in documents if store.read_document(one.key) is None}
    failed = {}
    with Progress("Identities and exhibits", len(lacking)) as progress:
        for work, content in pool.each(as_json, lacking):
            if isinstance(content, bytes):
                store.save_document(lacking[work].key, content)
            else:
                failed[lacking[work]] = content
            progress.advance(computed=1)
    return failed


def as_json(work: Callable[[], object]) -> bytes | str:
    """The document to store, or why there is none: one failure should not cost the rest of the report."""
    try:
        found = work()
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return json.dumps(found, default=asdict).encode()  # pydantic's own JSON turns NaN into null


def fetch(document: PlannedDocument, store: Store) -> Any:
    """The document, or None if the store has nothing that this version can read."""
    if (content := store.read_document(document.key)) is None:
        return None
    found = json.loads(content) if document.index is None else json.loads(content)[document.index]
    try:
        return TypeAdapter(KINDS[document.kind]).validate_python(found)
    except ValidationError:
        return None
