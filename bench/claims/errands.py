"""The parts of the chapter that are not sweeps. They are computed once and stored, so a report draws no data."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter

from .. import identities
from ..identities.outcome import Outcome
from ..plan import digest
from ..versions import source_digest, versions
from .chapter import Errand


def errands_for(identity_ids: Sequence[str], claim_ids: Sequence[str], seed: int) -> tuple[Errand, ...]:
    code = versions(), source_digest(Path(identities.__file__).parent)
    return tuple(Errand("identity", name, seed, digest(code, "identity", name, seed)) for name in identity_ids)


def carry_out(errand: Errand) -> bytes:
    return TypeAdapter(Outcome).dump_json(identities.check(errand.name, errand.seed))
