"""Adding other stores' studies to this one. All is checked before anything is written, and nothing is replaced."""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from filelock import FileLock

from shrinklab.bench.common.console import printable, say
from shrinklab.bench.common.errors import InputError
from shrinklab.bench.common.files import write_atomically
from shrinklab.bench.planning.limits import MAX_REPS
from shrinklab.bench.store.catalogue import facts
from shrinklab.bench.store.outline import Outline
from shrinklab.bench.store.records import TRANSIENT, Records
from shrinklab.bench.store.store import Store
from shrinklab.bench.store.variants import Inputs
from shrinklab.reports.model.text import counted

from .archive import Archive
from .source import Folder, Incoming, Source


@dataclass(frozen=True)
class Merged:
    """What came in of one name from one source."""

    source: Path
    latest: Incoming
    """The plan that the source reports."""
    new_plans: int
    new_fits: int
    known_fits: int
    differing_fits: int
    """Those of the known ones whose numbers are not quite ours."""
    new_others: int
    """Curves, added measures and documents that gained anything."""
    before: str | None
    """The plan that was reported under the name, if any."""
    reported: str


@dataclass(frozen=True)
class _Checked:
    path: Path
    source: Source
    studies: dict[str, list[Incoming]]

    def outlines(self) -> Iterator[Outline]:
        return (plan.outline for plans in self.studies.values() for plan in plans)


class _Shapes:
    """A cell could no longer be read if a column held numbers in one of its files and vectors in another."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._dimensions: dict[tuple[str, str], int] = {}

    def check(self, key: str, theirs: Records) -> None:
        for records in (self._store.read(key, MAX_REPS), theirs):
            for name, column in records.columns.items():
                if self._dimensions.setdefault((key, name), column.ndim) != column.ndim:
                    raise ValueError(f"its {name} of the cell {key} has another shape than here")


def merge(store: Store, paths: Sequence[Path]) -> list[Merged]:
    with ExitStack() as stack:
        shapes = _Shapes(store)
        sources = [_checked(path, shapes, stack) for path in paths]
        _joined_inputs(store, sources)
        store.create()
        stack.enter_context(store.housekeeping())
        (store.root / "inputs").mkdir(exist_ok=True)
        with FileLock(store.root / "inputs" / "lock"):  # as in a run, the inputs are noted before their results
            for record, variants in _joined_inputs(store, sources).items():
                write_atomically(store.root / "inputs" / record, json.dumps(variants).encode(), durable=True)
        return [_add(store, one, name) for one in sources for name in one.studies]


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(printable(f"Cannot merge {path}: {str(error).rstrip('.')}. Nothing was merged.")) from None


def _checked(path: Path, shapes: _Shapes, stack: ExitStack) -> _Checked:
    with _refusing(path):
        if not (path.is_dir() or path.is_file()):
            raise ValueError("there is no such file or folder")
        files = Folder.at(path) if path.is_dir() else stack.enter_context(closing(Archive(path)))
        source = Source(files)
        checked = _Checked(path, source, source.studies())
        if not checked.studies:
            raise ValueError("it holds no plan that can be read")
        for key in {key for outline in checked.outlines() for key in outline.results}:
            shapes.check(key, source.results(key))
        for key in {key for outline in checked.outlines() for key in outline.documents}:
            source.document(key)
        for plan in (plan for plans in checked.studies.values() for plan in plans):
            source.configs(plan.id)
    if isinstance(files, Folder) and files.left_out:
        say(printable(f"Left out {counted(len(files.left_out), 'damaged file')} of {path}, as {min(files.left_out)}."))
    return checked


def _joined_inputs(store: Store, sources: Sequence[_Checked]) -> dict[str, Inputs]:
    """The records of plug-ins' inputs that are to change.

    A plug-in's first variant has the same keys everywhere, whatever it read. So results of two such variants can lie
    in one store only if they read the same.
    """
    here = Source(Folder(store.root))
    joined: dict[str, Inputs] = {}
    for one in sources:
        with _refusing(one.path):
            for record, owner in {k: v for outline in one.outlines() for k, v in outline.records.items()}.items():
                ours, theirs = joined.get(record) or here.inputs(record), one.source.inputs(record)
                both = {name: inputs for name, inputs in theirs.items() if name not in ours} | ours  # the last wins
                for name in ours.keys() & theirs.keys():
                    fewer, both[name] = sorted([ours[name], theirs[name]], key=len)
                    if differing := fewer.items() - both[name].items():
                        raise ValueError(
                            f"the {owner} read another {min(differing)[0]} there than for the results here, so the "
                            "two cannot be mixed. Merge it into a folder of its own, with --out"
                        )
                if both != ours:
                    joined[record] = both
    return joined


def _add(store: Store, checked: _Checked, name: str) -> Merged:
    """The name is written last, so an interrupted merge shows nothing, and a repeat finishes it."""
    source, plans = checked.source, checked.studies[name]
    cells = {key for plan in plans for key in plan.outline.cells}
    fits, others = np.zeros(3, int), 0
    for key in sorted({key for plan in plans for key in plan.outline.results}):
        counts = _add_results(store, key, source.results(key))
        if key in cells:
            fits += counts
        else:
            others += counts[0] > 0
    for key in {key for plan in plans for key in plan.outline.documents}:
        if store.read_document(key) is None and (document := source.document(key)):
            store.save_document(key, document)
            others += 1
    for plan in plans:
        if store.read_plan(plan.id) is None:
            store.write_plan(plan.content)
        if not (folder := store.root / "conf" / plan.id).exists():
            for file, content in source.configs(plan.id).items():
                write_atomically(folder / file, content)

    with store.lock(name, wait=False) as is_idle, store.editing(name) as history:
        before = history.plans[-1] if history.plans else None
        new = {plan.id: plan for plan in plans if plan.id not in history.plans}
        if before is None or (is_idle and plans[-1].id in new and _extends(store, plans[-1], before)):
            history.plans = [*history.plans, *new]
        else:
            history.plans = [*history.plans[:-1], *new, before]
        for plan in new.values():
            history.about[plan.id] = {"date": plan.date, "merged": True}
        for plan in plans if fits[0] or others else new.values():
            history.about[plan.id] = history.about.get(plan.id, {}) | facts(store, plan.outline)
        if history.plans[-1] != before:
            history.changed = time.time()
    added, known, differing = fits.tolist()
    return Merged(checked.path, plans[-1], len(new), added, known, differing, others, before, history.plans[-1])


def _extends(store: Store, plan: Incoming, plan_id: str) -> bool:
    content = store.read_plan(plan_id)
    return content is not None and plan.outline.extends(Outline.of(content))


def _add_results(store: Store, key: str, theirs: Records) -> tuple[int, int, int]:
    """Only a transient failure gives way. Returns how many replications were new, known, and known but different."""
    ours = store.read(key, MAX_REPS)
    lasting = ours.take(~ours.has_status(TRANSIENT))
    is_lost = theirs.has_status(TRANSIENT)
    known = np.isin(theirs["rep"], lasting["rep"]) | (is_lost & np.isin(theirs["rep"], ours["rep"]))
    if not known.all():
        store.add(key, theirs.take(~known))
        store.tidy(key)
    return int((~known).sum()), int(known.sum()), _differing(lasting, theirs.take(known & ~is_lost))


def _differing(ours: Records, theirs: Records) -> int:
    ours = ours.take(np.isin(ours["rep"], theirs["rep"]))
    differs = ours["status"] != theirs["status"]
    for name in ours.columns.keys() & theirs.columns.keys() - {"seconds"}:
        if ours.columns[name].ndim == theirs[name].ndim == 1 and ours[name].dtype.kind == "f":
            one, other = ours[name], theirs[name]
            differs |= (one != other) & ~(np.isnan(one) & np.isnan(other))
    return int(differs.sum())
