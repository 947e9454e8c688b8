"""The parts of the chapter that are not sweeps. They are computed once and stored, so a report draws no data."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter, ValidationError

from shrinklab.bench.books.shrinkage import identities
from shrinklab.bench.books.shrinkage.exhibits import classifiers as class_exhibits
from shrinklab.bench.books.shrinkage.exhibits import penalties as penalty_exhibits
from shrinklab.bench.common.versions import source_digest, versions
from shrinklab.bench.planning.plan import digest
from shrinklab.reports.model import document, labels

from .book import Errand
from .identity import repeatable
from .outcome import MeasuredTable, Outcome

if TYPE_CHECKING:
    from shrinklab.bench.store.store import Store

_FIGURES = {
    "shrink-select-table": penalty_exhibits.coefficient_paths,
    "ridge-svd-shrinkage": penalty_exhibits.singular_values,
    "lasso-corner-sparsity": penalty_exhibits.constraint_geometry,
    "orthonormal-thresholds": penalty_exhibits.thresholding,
    "separation-diverges": class_exhibits.separation,
    "qda-quadratic": class_exhibits.decision_boundaries,
}
"""By the claim that each goes with."""

TABLES = {
    "shrink-select-table": "penalties",
    "orthonormal-thresholds": "orthonormal",
    "search-step-mechanics": "searches",
    "qda-quadratic": "classifiers",
}
"""The chapter's comparison tables, by the claim that each goes with. One errand makes all four."""
ALL_TABLES = "comparisons"

_TYPES: dict[str, TypeAdapter[Any]] = {
    "identity": TypeAdapter(Outcome),
    "figure": TypeAdapter(document.Figure),
    "tables": TypeAdapter(tuple[MeasuredTable, ...]),
}


def errands_for(identity_ids: Sequence[str], claim_ids: Sequence[str], seed: int) -> tuple[Errand, ...]:
    """The longest comes first, so that the workers finish together."""
    code = versions(), source_digest(Path(identities.__file__).parent), Path(__file__).read_bytes()
    drawing = [
        Path(str(module.__file__)).read_bytes() for module in (penalty_exhibits, class_exhibits, document, labels)
    ]
    ids = [*identity_ids, *claim_ids]
    wanted = [("tables", ALL_TABLES)] * any(name in TABLES for name in ids)
    wanted += [("identity", name) for name in identity_ids] + [("figure", name) for name in ids if name in _FIGURES]
    keys = {kind: digest(code, drawing * (kind == "figure")) for kind in _TYPES}
    return tuple(Errand(kind, name, seed, digest(keys[kind], kind, name, seed)) for kind, name in wanted)


def _compute(errand: Errand) -> Any:
    if errand.kind == "identity":
        return identities.check(errand.name, errand.seed)
    if errand.kind == "tables":
        return identities.chapter_tables(errand.seed)
    with repeatable(f"figure of {errand.name}", errand.seed) as rng:
        return _FIGURES[errand.name](rng)


def carry_out(errand: Errand) -> bytes | str:
    """The document to store, or why there is none: one errand's failure should not cost the rest of the report."""
    try:
        found = _compute(errand)
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return json.dumps(found, default=asdict).encode()  # pydantic's own JSON turns NaN into null


def fetch(errand: Errand, store: Store) -> Any:
    """What the errand made, or None if the store has nothing that this version can read."""
    content = store.read_document(errand.key)
    try:
        return content and _TYPES[errand.kind].validate_python(json.loads(content))
    except ValidationError:
        return None
