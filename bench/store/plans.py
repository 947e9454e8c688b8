"""Plans as they are stored, and finding one by name or id."""

from __future__ import annotations

import dataclasses
import json
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter

from shrinklab.bench.claims.book import Chapter
from shrinklab.bench.common.errors import InputError, unknown
from shrinklab.bench.planning.plan import Plan

from .store import FORMAT, Store

_KINDS: dict[str, Any] = {"sweep": Plan, "claims": Chapter}


@dataclass(frozen=True)
class Stored:
    plan: Plan | Chapter
    id: str
    is_latest: bool = True


def _fields(thing: Any) -> Any:
    return (
        {f.name: getattr(thing, f.name) for f in dataclasses.fields(thing)}
        if dataclasses.is_dataclass(thing)
        else repr(thing)
    )


def save(store: Store, plan: Plan | Chapter, replacing: str | None = None) -> Stored:
    content = {"format": FORMAT, "kind": "sweep" if isinstance(plan, Plan) else "claims", "plan": plan}
    return Stored(plan, store.save_plan(plan.name, json.dumps(content, default=_fields).encode(), replacing))


def find(store: Store, wanted: str | None) -> Stored:
    """The latest plan of this name, the plan with this id, or with neither the latest of all."""
    names = store.names()
    if not names:
        raise InputError(
            f"There are no results in {store.out}. Start with `shrinklab run`, or give the folder with --out."
        )
    wanted = names[-1] if wanted is None else wanted
    plan_id = store.history(wanted)[-1] if wanted in names else wanted
    if (content := store.read_plan(plan_id)) is None:
        if wanted in names:
            raise InputError(f"The stored plan of '{wanted}' is damaged. Run its command again; its results are kept.")
        raise unknown("name or plan id", wanted, names)
    stored = json.loads(content)
    plan = TypeAdapter(_KINDS[stored["kind"]]).validate_python(stored["plan"])
    return Stored(plan, plan_id, store.history(plan.name)[-1:] == [plan_id])


def find_sweep(store: Store, wanted: str | None) -> tuple[Stored, Plan]:
    stored = find(store, wanted)
    if not isinstance(stored.plan, Plan):
        raise InputError(
            f"'{stored.plan.name}' holds claims, not one sweep. Name a sweep; `shrinklab report --list` shows them."
        )
    return stored, stored.plan
