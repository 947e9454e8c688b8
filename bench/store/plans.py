"""Plans as they are stored, and finding one by name or id."""

import dataclasses
import json
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Protocol

from pydantic import TypeAdapter

from shrinklab.bench.common.errors import InputError, unknown

from .migration import FORMAT, migrated
from .store import Store


class Storable(Protocol):
    """A dataclass of plain values."""

    kind: ClassVar[str]

    @property
    def name(self) -> str: ...


@dataclass(frozen=True)
class Stored[PlanType: Storable]:
    plan: PlanType
    id: str
    is_latest: bool = True


def _as_json(thing: object) -> object:
    if dataclasses.is_dataclass(thing):
        return {field.name: getattr(thing, field.name) for field in dataclasses.fields(thing)}
    return repr(thing)


def save_plan[PlanType: Storable](store: Store, plan: PlanType, replacing: str | None = None) -> Stored[PlanType]:
    content = json.dumps({"format": FORMAT, "kind": plan.kind, "plan": plan}, default=_as_json)
    return Stored(plan, store.save_plan(plan.name, content.encode(), replacing))


def load_plan[PlanType: Storable](
    store: Store, wanted: str | None, types: Iterable[type[PlanType]]
) -> Stored[PlanType]:
    """The latest plan of this name, the plan with this id, or with neither the latest of all."""
    names = store.names()
    if not names:
        raise InputError(
            f"There are no results in {store.out}. Start with `shrinklab run`, or give the folder with --out."
        )
    wanted = names[-1] if wanted is None else wanted
    plan_id = store.plan_ids(wanted)[-1] if wanted in names else wanted
    if (content := store.read_plan(plan_id)) is None:
        if wanted in names:
            raise InputError(f"The stored plan of '{wanted}' is damaged. Run its command again; its results are kept.")
        if parts := [name for name in names if name.startswith(f"{wanted}-")]:
            out = "" if store.out == Path("results").absolute() else f" --out {shlex.quote(str(store.out))}"
            raise InputError(
                f"Nothing has been run as '{wanted}' itself, only as {', '.join(parts)}. "
                f"For the latest of those, type `shrinklab report {shlex.quote(parts[-1])}{out}`."
            )
        raise unknown("name or plan id", wanted, names)
    stored = migrated(json.loads(content))
    plan_type = next((each for each in types if each.kind == stored["kind"]), None)
    if plan_type is None:
        name = stored["plan"]["name"]
        raise InputError(f"'{name}' holds claims, not one sweep. Name a sweep; `shrinklab report --list` shows them.")
    plan = TypeAdapter(plan_type).validate_python(stored["plan"])
    return Stored(plan, plan_id, store.plan_ids(plan.name)[-1:] == [plan_id])
