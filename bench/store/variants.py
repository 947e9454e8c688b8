"""The inputs that a user's module was seen to read, which a plan cannot know beforehand.

A module has a variant for each state of its inputs in which it has been run, and the variant is part of its results'
keys. The first variant is unnamed, so a module that reads nothing keeps the keys that were planned.
"""

import json
import uuid
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from shrinklab.bench.common.files import write_atomically
from shrinklab.bench.planning.inputs import fingerprint
from shrinklab.bench.planning.plan import Cell, Part, Plan, Setting, digest

from .store import Store

Inputs = dict[str, dict[str, str]]
"""The fingerprint of each input, under the name of the module or package that read it."""
UNSTEADY = "changed during a run"


def record_name(owner: str, code: str) -> str:
    """Of the file in `inputs/` for one version of a module or package."""
    return f"{digest(owner, code)}.json"


class Variants:
    """The variant that holds now, for each module of a run. Making one writes nothing."""

    def __init__(self, store: Store, code: Mapping[str, str]) -> None:
        """`code` has the fingerprint of each module and package, by name."""
        self._folder, self._code = store.root / "inputs", code
        self.ids: dict[str, str] = {}
        self.changed: dict[str, list[str]] = {}
        """For a module that needs a new variant, the inputs that differ from the last time."""
        self._inputs: Inputs = {}
        for owner in code:
            known = self._read(owner)
            now = {name: fingerprint(name) for name in {name for inputs in known.values() for name in inputs}}
            matching = [name for name, inputs in known.items() if inputs.items() <= now.items()]
            if matching or not known:
                self.ids[owner] = matching[-1] if matching else ""
                self._inputs[owner] = known.get(self.ids[owner], {})
            else:
                last = list(known.values())[-1]
                self.changed[owner] = [name for name in last if last[name] != now[name]]
                self.ids[owner], self._inputs[owner] = digest(now, list(known)), {name: now[name] for name in last}

    def _file(self, owner: str) -> Path:
        return self._folder / record_name(owner, self._code[owner])

    def _read(self, owner: str) -> Inputs:
        try:
            return {str(name): dict(inputs) for name, inputs in json.loads(self._file(owner).read_bytes()).items()}
        except FileNotFoundError:
            return {}
        except ValueError, TypeError, AttributeError:  # damaged, so no stored result can be vouched for
            return {uuid.uuid4().hex: {"file that the store records": UNSTEADY}}

    def applied(self, plan: Plan) -> Plan:
        """The plan with the keys of these variants."""

        def keyed(key: str, *parts: Part | None) -> str:
            ids = {name: self.ids[name] for part in parts if part for name in part.inputs if self.ids.get(name)}
            return digest(key, ids) if ids else key

        def applied_to(cell: Cell, setting: Setting) -> Cell:
            parts = setting.parts(cell).values()
            added = zip(cell.measure_keys, setting.measures, strict=True)
            return replace(
                cell,
                key=keyed(cell.key, *parts),
                curve=cell.curve and keyed(cell.curve, setting.design, cell.estimator),
                measure_keys=tuple(keyed(key, *parts, measure) for key, measure in added),
            )

        if not any(self.ids.values()):
            return plan
        settings = (replace(one, cells=tuple(applied_to(cell, one) for cell in one.cells)) for one in plan.settings)
        return replace(plan, settings=tuple(settings))

    def record(self, seen: Inputs) -> None:
        """Call this before storing the results that depend on these inputs."""
        for owner in self.changed.keys() | {name for name in seen if name in self._code}:
            inputs = seen.get(owner, {})
            if owner in self.changed or not inputs.items() <= self._inputs[owner].items():
                self._folder.mkdir(exist_ok=True)
                with FileLock(self._folder / "lock"):
                    known = self._read(owner)
                    kept = known[self.ids[owner]] = known.get(self.ids[owner], self._inputs[owner])
                    kept |= {name: now if kept.get(name, now) == now else UNSTEADY for name, now in inputs.items()}
                    write_atomically(self._file(owner), json.dumps(known).encode(), durable=True)
                self._inputs[owner] = kept
        self.changed = {}
