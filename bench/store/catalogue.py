"""The stored plans, with their dates and sizes. A finished run notes these, so that a list need not work them out."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from .outline import Outline
from .store import History, Store


@dataclass(frozen=True)
class Entry:
    name: str
    id: str
    is_latest: bool
    date: float
    """When it was last run, in seconds since 1970."""
    command: str
    call: str
    cells: int
    fits: int
    """Those that it asks for."""
    bytes: int
    merged: bool = False
    """Whether it came from elsewhere, and has not been run here."""


def facts(store: Store, outline: Outline) -> dict[str, Any]:
    """Those of an entry's fields that take the plan and its results to find."""
    counts = {"cells": len(outline.cells), "fits": sum(outline.cells.values()), "bytes": outline.size(store)}
    return {"command": outline.command, "call": outline.call, **counts}


def note_size(store: Store, name: str, plan_id: str) -> None:
    if content := store.read_plan(plan_id):
        found = facts(store, Outline.of(content))
        with store.editing(name) as history:
            history.about[plan_id] = history.about.get(plan_id, {}) | found


def date_of(store: Store, history: History, plan_id: str) -> float:
    """Earlier releases kept none, so there it is the time of the plan's file."""
    return history.about.get(plan_id, {}).get("date") or store.plan_file(plan_id).stat().st_mtime


def entries(store: Store, name: str | None = None) -> list[Entry]:
    """Of one name or of all, the latest run last; and within a name, the latest first. Damaged plans are left out."""
    found = []
    for history in store.histories() if name is None else [store.history(name)]:
        for plan_id in reversed(history.plans):
            if content := store.read_plan(plan_id):
                with suppress(ValueError, TypeError, OSError):  # damaged, or deleted meanwhile
                    about: dict[str, Any] = dict(history.about.get(plan_id, {}), date=date_of(store, history, plan_id))
                    about |= {} if "bytes" in about else facts(store, Outline.of(content))
                    found.append(Entry(history.name, plan_id, plan_id == history.plans[-1], **about))
    return found
