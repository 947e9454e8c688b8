"""What housekeeping needs of a stored plan. It is read from the JSON, which is much quicker than building the plan."""

import json
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from shrinklab.bench.planning.plan import Keys

from .migration import migrated
from .store import Store
from .variants import record_name

_KEY = re.compile(r"[0-9a-f]{24}")
_COMMANDS = {"sweep": "run", "claims": "reproduce"}


@dataclass(frozen=True)
class Outline:
    kind: str
    plan: Keys

    @classmethod
    def of(cls, content: bytes) -> Outline:
        """Raises ValueError unless it is a plan whose keys are safe to use in paths."""
        try:
            stored = migrated(json.loads(content))
            outline = cls(stored["kind"], stored["plan"])
            if outline.kind in _COMMANDS and all(map(_KEY.fullmatch, [*outline.results, *outline.documents])):
                return outline
        except LookupError, TypeError, AttributeError, RecursionError:
            raise ValueError("it is not a plan") from None
        raise ValueError("its kind or one of its keys is not shrinklab's")

    @property
    def name(self) -> str:
        return self.plan["name"]

    @property
    def versions(self) -> dict[str, str]:
        return self.plan.get("versions", {})

    @property
    def command(self) -> str:
        return shlex.join(
            ["shrinklab", "solve" if self.plan.get("question") else _COMMANDS[self.kind], *self.plan["arguments"]]
        )

    @property
    def call(self) -> str:
        return str(self.plan.get("call", ""))

    @property
    def settings(self) -> list[Keys]:
        claims = [{"plan": self.plan}] if self.kind == "sweep" else self.plan["claims"]
        sweeps = [sweep for claim in claims for sweep in (claim["plan"], claim.get("flip")) if sweep]
        return [setting for sweep in sweeps for setting in sweep["settings"]]

    @cached_property
    def cells(self) -> dict[str, int]:
        """The replications that it asks of each cell, by key."""
        keys = {cell["key"] for setting in self.settings for cell in setting["cells"]}
        return {key: reps for key, reps in self.results.items() if key in keys}

    @cached_property
    def results(self) -> dict[str, int]:
        """The same, with the curves and the added measures."""
        return {
            key: setting["reps"]
            for setting in sorted(self.settings, key=lambda setting: setting["reps"])
            for cell in setting["cells"]
            for key in (cell["key"], cell.get("curve"), *cell.get("measure_keys", ()))
            if key is not None
        }

    @property
    def documents(self) -> set[str]:
        return {document["key"] for document in self.plan.get("documents", ())}

    def parts(self) -> Iterator[Keys]:
        for setting in self.settings:
            methods = (cell[group] for cell in setting["cells"] for group in ("estimator", "criterion"))
            yield from filter(None, (setting["design"], *setting.get("measures", ()), *methods))

    @property
    def records(self) -> dict[str, str]:
        """The files that `inputs/` may have for it, each with the module or package that it is about."""
        inputs = {pair for part in self.parts() for pair in part.get("inputs", {}).items()}
        return {record_name(name, code): name for name, code in sorted(inputs) if not name.startswith("file ")}

    def size(self, store: Store) -> int:
        """The bytes of its results, those that it shares included."""
        return sum(map(store.size, self.results)) + sum(store.size(key, "documents") for key in self.documents)

    def extends(self, other: Outline) -> bool:
        """Whether it asks for all that the other does, and more."""
        covers = all(self.results.get(key, 0) >= reps for key, reps in other.results.items())
        same = (self.results, self.documents) == (other.results, other.documents)
        return covers and self.documents >= other.documents and not same
