"""Removing a name. Whatever another name may need, and whatever is the user's own, stays."""

from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

from shrinklab.bench.common.console import in_bytes, printable
from shrinklab.bench.common.errors import InputError, RunError, unknown
from shrinklab.bench.common.files import file_name, folded
from shrinklab.bench.store.outline import Outline
from shrinklab.bench.store.report_folder import remove_report, report_files
from shrinklab.bench.store.store import Store
from shrinklab.bench.tracking.removal import remove_runs
from shrinklab.reports.model.text import counted

_Place = tuple[str, str]
"""A key, and whether it is one of `cells` or of `documents`."""


@dataclass
class _Holdings:
    """What a name has in the store, and who else has it."""

    plans: set[str]
    cells: set[str] = field(default_factory=set)
    places: set[_Place] = field(default_factory=set)
    users: dict[_Place, set[str]] = field(default_factory=dict)
    unreadable: list[str] = field(default_factory=list)
    """Other plans, which may use anything."""
    records: set[str] = field(default_factory=set)
    """Of what its plug-ins read."""
    others_records: set[str] = field(default_factory=set)

    @property
    def own(self) -> set[_Place]:
        return set() if self.unreadable else self.places - self.users.keys()


@dataclass(frozen=True, repr=False)
class Deleted:
    name: str
    dry_run: bool
    plans: int
    cells: int
    bytes: int
    """Of the plans and the results."""
    reports: tuple[str, ...]
    mlflow_runs: int
    spared_cells: int
    notes: tuple[str, ...]
    """What stays, and why."""

    def __repr__(self) -> str:
        gone = [counted(self.plans, "plan"), f"{counted(self.cells, 'cell')} ({in_bytes(self.bytes)})"]
        gone += [*(f"the report in {folder}" for folder in self.reports), counted(self.mlflow_runs, "MLflow run")]
        head = f"{'Would delete' if self.dry_run else 'Deleted'} '{self.name}': {', '.join(gone)}."
        return "\n".join(map(printable, [head, *self.notes]))


def delete(store: Store, name: str, dry_run: bool) -> Deleted:
    """The name's own file goes last, so that an interrupted deletion can be repeated."""
    _check_name(store, name)
    with ExitStack() as locks:
        if not dry_run:
            locks.enter_context(store.housekeeping())
            if not locks.enter_context(store.lock(name, wait=False)):
                raise RunError(f"Another command is working on '{name}' in this folder. Nothing was deleted.")
        notes, runs = [], 0
        try:
            runs = remove_runs(store.out, name, _holdings(store, name, alone=True).cells, dry_run)
        except RunError as error:
            notes.append(f"{error} Any runs of '{name}' there can be deleted in its UI.")
        if not dry_run:
            locks.enter_context(store.naming())  # a run saves its plan before it counts on any result
        held = _holdings(store, name)
        reports = {folder: report_files(store, folder) for folder in _report_folders(store, name, held.plans)}
        plans = [path for path in map(store.plan_file, held.plans) if path.exists()]
        own = held.own
        stored = {key for key in held.cells if store.has(key)}
        spared = {key for key in stored if (key, "cells") not in own}
        notes = [*_spared(store, held, spared), *_kept(store, reports), *_configs(store, held), *notes]
        deleted = Deleted(
            name,
            dry_run,
            plans=len(store.plan_ids(name)),
            cells=len(stored - spared),
            bytes=sum(store.size(*place) for place in own) + sum(path.stat().st_size for path in plans),
            reports=tuple(_shown(store, folder) for folder, (ours, _) in reports.items() if ours),
            mlflow_runs=runs,
            spared_cells=len(spared),
            notes=tuple(notes),
        )
        if not dry_run:
            for folder in reports:
                remove_report(store, folder)
            for place in own:
                store.remove(*place)
            for path in plans:
                path.unlink()
            if held.records and not _has_strays(store, held):
                for record in held.records - held.others_records:
                    (store.root / "inputs" / record).unlink(missing_ok=True)
            store.name_file(name).unlink(missing_ok=True)
        return deleted


def _check_name(store: Store, name: str) -> None:
    histories = store.histories()
    if not histories:
        raise InputError(f"There are no results in {store.out}. Give the folder with --out.")
    if name not in (names := [history.name for history in histories]):
        for history in (history for history in histories if name in history.plans):
            raise InputError(f"{name} is a plan of '{history.name}'. Only a whole name can be deleted.")
        raise unknown("name", name, names)


def _holdings(store: Store, name: str, alone: bool = False) -> _Holdings:
    """From the plans' own files, since a name's file may be damaged. With `alone`, only the name's are read."""
    listed = {plan_id: history.name for history in store.histories() for plan_id in history.plans}
    held = _Holdings(set(store.plan_ids(name)))
    on_disk = {path.stem for path in (store.root / "plans").glob("[!.]*.json")}
    for plan_id in sorted(held.plans if alone else on_disk | listed.keys()):
        outline = None
        with suppress(ValueError):
            outline = Outline.of(store.read_plan(plan_id) or b"")
        if outline is None:
            if plan_id not in held.plans:
                held.unreadable.append(f"{plan_id} of '{listed[plan_id]}'" if plan_id in listed else plan_id)
            continue
        places = {*((key, "cells") for key in outline.results), *((key, "documents") for key in outline.documents)}
        if outline.name == name:
            held.plans.add(plan_id)
            held.cells.update(outline.cells)
            held.places |= places
            held.records.update(outline.records)
        else:
            held.plans.discard(plan_id)
            held.others_records.update(outline.records)
            for place in places:
                held.users.setdefault(place, set()).add(outline.name)
    return held


def _report_folders(store: Store, name: str, plans: set[str]) -> list[Path]:
    """The name's, and those of its earlier plans unless another name is spelt the same."""
    taken = {folded(file_name(other)) for other in store.names()}
    earlier = [file_name(f"{name}-{plan_id}") for plan_id in sorted(plans)]
    stems = [store.stem(name), *(stem for stem in earlier if folded(stem) not in taken)]
    return [folder for stem in stems if (folder := store.out / "reports" / stem).is_dir()]


def _spared(store: Store, held: _Holdings, cells: set[str]) -> list[str]:
    places = {place for place in held.places - held.own if store.size(*place)}
    if not places:
        return []
    what = f"{counted(len(cells), 'cell')} ({in_bytes(sum(store.size(*place) for place in places))})"
    if held.unreadable:
        return [f"Spared: {what}, since the plan {held.unreadable[0]} is damaged and may need them."]
    names = sorted({name for place in places for name in held.users[place]})
    more = f" and {len(names) - 5} more" if len(names) > 5 else ""
    return [f"Spared: {what}, shared with {', '.join(map(repr, names[:5]))}{more}."]


def _kept(store: Store, reports: dict[Path, tuple[list[Path], list[Path]]]) -> list[str]:
    return [
        f"Spared: {counted(len(theirs), 'file')} of your own in {_shown(store, folder)}, as {theirs[0].name}."
        for folder, (_, theirs) in reports.items()
        if theirs
    ]


def _has_strays(store: Store, held: _Holdings) -> bool:
    """Whether results remain that no other plan accounts for. They may depend on any record of inputs."""
    return any((folder.name, "cells") not in held.users for folder in (store.root / "cells").glob("*/*"))


def _configs(store: Store, held: _Holdings) -> list[str]:
    """Those that came with a merged plan may have been edited, added to, or used for another name."""
    folders = (store.root / "conf" / plan_id for plan_id in sorted(held.plans))
    return [f"Spared: the config files in {_shown(store, folder)}." for folder in folders if folder.is_dir()]


def _shown(store: Store, folder: Path) -> str:
    return folder.relative_to(store.out.parent).as_posix()
