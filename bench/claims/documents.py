"""The parts of a book that are not sweeps. They are computed once and stored, so a report draws no data."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.random import Generator
from pydantic import TypeAdapter, ValidationError

from shrinklab.bench.common.console import Progress
from shrinklab.bench.common.versions import source_digest, versions
from shrinklab.bench.planning.building import Resources
from shrinklab.bench.planning.plan import digest
from shrinklab.reports import model
from shrinklab.reports.model.document import Figure

from .book import DocumentKind, PlannedDocument
from .identity import Identity, repeatable
from .outcome import MeasuredTable, Outcome

if TYPE_CHECKING:
    from shrinklab.bench.execution.pool import Pool
    from shrinklab.bench.store.store import Store

_TYPES = {"identity": Outcome, "figure": Figure, "table": MeasuredTable}


@dataclass(frozen=True)
class BookCode:
    """What a book has in Python. Each mapping is by a claim's id."""

    book: str
    folder: Path
    """Holds the source, which is part of each document's key."""
    identities: Mapping[str, Identity]
    figures: Mapping[str, Callable[[Generator], Figure]]
    tables: Mapping[str, Callable[[Generator], MeasuredTable]]


def plan_documents(
    code: BookCode, identities: Collection[str], claims: Collection[str], seed: int, resources: Resources
) -> tuple[PlannedDocument, ...]:
    """The identities' outcomes, and the exhibits of all the claims. The longest, the tables, come first."""
    source = digest(versions(), source_digest(code.folder, Path(__file__).parent, Path(model.__file__).parent))
    documents = []

    def add(kind: DocumentKind, name: str, compute: Callable[[int], object]) -> None:
        documents.append(PlannedDocument(kind, name, seed, digest(source, kind, name, seed)))
        resources.documents[documents[-1].key] = partial(compute, seed)

    for name in (name for name in claims if name in code.tables):
        add("table", name, partial(exhibit, code.tables[name], code.tables[name].__name__))
    for name in identities:
        add("identity", name, code.identities[name].check)
    for name in (name for name in claims if name in code.figures):
        add("figure", name, partial(exhibit, code.figures[name], f"figure of {name}"))
    return tuple(documents)


def exhibit(make: Callable[[Generator], object], stream: str, seed: int) -> object:
    with repeatable(stream, seed) as rng:
        return make(rng)


def compute_documents(
    documents: Sequence[PlannedDocument], resources: Resources, store: Store, pool: Pool
) -> dict[PlannedDocument, str]:
    """Store those that are lacking. Returns the ones that failed, with why; the next run tries them again."""
    lacking = {resources.documents[one.key]: one for one in documents if store.read_document(one.key) is None}
    failed = {}
    with Progress("Identities and exhibits", len(lacking)) as progress:
        for compute, content in pool.each(as_json, lacking):
            if isinstance(content, bytes):
                store.save_document(lacking[compute].key, content)
            else:
                failed[lacking[compute]] = content
            progress.advance(computed=1)
    return failed


def as_json(compute: Callable[[], object]) -> bytes | str:
    """The document to store, or why there is none: one failure should not cost the rest of the report."""
    try:
        found = compute()
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return json.dumps(found, default=asdict).encode()  # pydantic's own JSON turns NaN into null


def fetch(document: PlannedDocument, store: Store) -> Any:
    """The document, or None if the store has nothing that this version can read."""
    if (content := store.read_document(document.key)) is None:
        return None
    found = json.loads(content) if document.index is None else json.loads(content)[document.index]
    try:
        return TypeAdapter(_TYPES[document.kind]).validate_python(found)
    except ValidationError:
        return None
