"""The record of an output folder: results by cell, and the plans that were run. docs/store.md gives the format."""

import contextlib
import hashlib
import json
import os
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import filelock
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from shrinklab.bench.common.errors import InputError
from shrinklab.bench.common.files import distinct_name, file_name, lookalikes, marked_name, write_atomically

from .cell_files import CellFiles
from .migration import FORMAT
from .records import TEXT, Records

_MERGED_BYTES = 2**22  # no merge makes a larger file, since a file is read whole
_MANY_FILES = 64
_DRAFT_SECONDS = 3600
_FOLDERS = {"cells", "plans", "names", "documents", "inputs", "conf", "reports", "locks"}


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


@dataclass
class History:
    """What a name's file holds."""

    name: str
    plans: list[str] = field(default_factory=list)
    """Their ids. The last is the one that is reported."""
    about: dict[str, dict[str, Any]] = field(default_factory=dict)
    """What catalogue.py knows of each plan without opening it."""
    changed: float = 0.0
    """When the name was last run, or came in. Unlike a file's time, it survives a copy."""


class Store:
    """Files are never changed, and each is named by its checksum: so readers need no lock, and damage always shows."""

    def __init__(self, out: Path | str, warn: Callable[[str], None] = lambda message: None) -> None:
        self.out = Path(out).absolute()
        self.root, self._warn = self.out / "store", warn
        self._files = CellFiles(self._load)
        self._fresh: dict[str, list[Path]] = {}
        self._damaged: set[Path] = set()
        if any(path.exists() and not path.is_dir() for path in (self.root, *self.root.parents)):
            raise InputError(f"--out {out} is not a folder.")
        version = self._read_json(self.root / "format.json").get("version", FORMAT)
        if version not in range(1, FORMAT + 1):
            raise InputError(
                f"{self.root} has format version {version}, and this shrinklab reads up to version {FORMAT}. "
                "Upgrade shrinklab, or choose another --out."
            )

    @staticmethod
    def _read_json(path: Path) -> dict[str, Any]:
        with contextlib.suppress(OSError, ValueError, TypeError):
            return dict(json.loads(path.read_bytes()))
        return {}

    def create(self) -> None:
        """Make ready for writing. From then on an older release refuses the store, whose new plans it would misread."""
        strangers = {path.name for path in self.root.glob("[!.]*")} - _FOLDERS
        written = self._read_json(self.root / "format.json")
        if strangers and written.keys() != {"version"} and not any(map(self.plan_ids, self.names())):
            raise InputError(f"{self.root} holds {min(strangers)}, and is not shrinklab's store. Choose another --out.")
        if written.get("version") != FORMAT:
            write_atomically(self.root / "format.json", json.dumps({"version": FORMAT}).encode())

    @contextlib.contextmanager
    def lock(self, name: str, wait: bool = True) -> Iterator[bool]:
        """One command at a time works under a name. Without `wait`, yields whether it is this one."""
        (self.root / "locks").mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self.root / "locks" / f"{distinct_name(name)}.lock")
        try:
            lock.acquire(timeout=0.5 if wait else 0)
        except filelock.Timeout:
            if not wait:
                yield False
                return
            self._warn(f"Another command is working on '{name}' in this folder; waiting for it to finish.")
            lock.acquire()
        try:
            yield True
        finally:
            lock.release()

    def housekeeping(self) -> filelock.BaseFileLock:
        """One merge or deletion at a time."""
        return self._guard("housekeeping")

    def naming(self) -> filelock.BaseFileLock:
        """While this is held no plan joins a name, and so no run starts."""
        return self._guard("names")

    def _guard(self, what: str) -> filelock.BaseFileLock:
        (self.root / "locks").mkdir(parents=True, exist_ok=True)
        return filelock.FileLock(self.root / "locks" / f".{what}.lock")

    # Results

    def _folder(self, key: str) -> Path:
        return self.root / "cells" / key[:2] / key

    def read(self, key: str, reps: int) -> Records:
        """What there is of the first `reps` replications."""
        return self._files.read(self._folder(key)).first(reps)

    def has(self, key: str) -> bool:
        return self._folder(key).is_dir()

    def size(self, key: str, kind: str = "cells") -> int:
        """The bytes under a key of `cells` or of `documents`. Path objects would take most of the time."""
        folder = f"{self.root}/cells/{key[:2]}/{key}" if kind == "cells" else f"{self.root}/{kind}/{key}"
        with contextlib.suppress(OSError), os.scandir(folder) as files:
            return sum(file.stat().st_size for file in files)
        return 0

    def remove(self, key: str, kind: str = "cells") -> None:
        folder = self._folder(key) if kind == "cells" else self.root / kind / key
        for path in folder.glob("*"):
            path.unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            folder.rmdir()

    def _load(self, path: Path) -> Records | None:
        content = path.read_bytes() if path.exists() or not path.is_symlink() else b""
        if checksum(content) == path.stem:
            return decoded(content)
        if not self._damaged:
            self._warn(f"{path} is damaged. Damaged results are left out, and a run computes them again.")
        self._damaged.add(path)
        return None

    def _write(self, key: str, records: Records, durable: bool = False) -> Path:
        content = encoded(records)
        path = self._folder(key) / f"{checksum(content)}.parquet"
        write_atomically(path, content, durable)
        self._damaged.discard(path)
        self._files.remember(path, records)
        return path

    def add(self, key: str, records: Records) -> None:
        fresh = self._fresh.setdefault(key, [])
        fresh.append(self._write(key, records))
        if len(fresh) >= _MANY_FILES:
            self._merge(key, self._fresh.pop(key))

    def tidy(self, key: str) -> None:
        """Merge a cell's small files, and clear away damaged ones and abandoned drafts."""
        self._fresh.pop(key, None)
        with contextlib.suppress(FileNotFoundError):
            small = []
            for path in sorted(self._folder(key).iterdir()):
                if path in self._damaged or (
                    path.suffix == ".tmp" and time.time() - path.stat().st_mtime > _DRAFT_SECONDS
                ):
                    path.unlink()
                elif path.suffix == ".parquet" and path.stat().st_size < _MERGED_BYTES:
                    small.append(path)
            if len(small) > 1:
                self._merge(key, small)

    def _merge(self, key: str, paths: list[Path]) -> None:
        """Join files of neighbouring replications, as many at a time as fit in one."""
        with contextlib.suppress(FileNotFoundError):
            runs: list[list[Path]] = []
            room = 0
            for path in sorted(paths, key=self._files.first_rep):
                if (size := path.stat().st_size) > room or not runs:
                    runs.append([])
                    room = _MERGED_BYTES
                runs[-1].append(path)
                room -= size
            for run in (run for run in runs if len(run) > 1):
                parts = [part for path in run if (part := self._files.whole(path)) is not None]
                merged = self._write(key, Records.joined(parts), durable=True)
                for path in set(run) - {merged}:
                    path.unlink(missing_ok=True)

    # Plans and other documents

    def save_plan(self, name: str, content: bytes, replacing: str | None = None) -> str:
        """Store a plan, make it the latest of its name, and return its id."""
        plan_id = self.write_plan(content)
        with self.editing(name) as history:
            history.plans = [*(other for other in history.plans if other not in (plan_id, replacing)), plan_id]
            history.changed = time.time()
            history.about[plan_id] = {"date": history.changed}
        return plan_id

    def write_plan(self, content: bytes) -> str:
        plan_id = checksum(content)[:12]
        write_atomically(self.plan_file(plan_id), content)
        return plan_id

    @contextlib.contextmanager
    def editing(self, name: str) -> Iterator[History]:
        """A name's history, which is saved if it is changed."""
        with self.naming():  # two new names may want one stem
            history = self.history(name)
            before = asdict(history)
            yield history
            history.about = {plan_id: history.about[plan_id] for plan_id in history.plans if plan_id in history.about}
            if (after := asdict(history)) != before:
                write_atomically(self.name_file(name), json.dumps(after).encode())

    def stem(self, name: str) -> str:
        """What a name's file and its report's folder are called. Of `Pilot` and `pilot`, the later gets a hash."""
        plain, marked, names = file_name(name), marked_name(name), self.root / "names"
        for stem in (marked, plain):
            if self._read_json(names / f"{stem}.json").get("name") == name:
                return stem
        taken = any(path.stem != plain or self._read_json(path) for path in lookalikes(names / f"{plain}.json"))
        return marked if taken or any(p.name != plain for p in lookalikes(self.out / "reports" / plain)) else plain

    def name_file(self, name: str) -> Path:
        return self.root / "names" / f"{self.stem(name)}.json"

    def _history(self, path: Path) -> History | None:
        with contextlib.suppress(OSError, KeyError, TypeError, ValueError):
            found = self._read_json(path)
            changed = float(found.get("changed") or path.stat().st_mtime)
            return History(found["name"], list(found["plans"]), dict(found.get("about", {})), changed)
        return None

    def history(self, name: str) -> History:
        return self._history(self.name_file(name)) or History(name)

    def histories(self) -> list[History]:
        """Of every name, the latest run last."""
        found = filter(None, map(self._history, sorted((self.root / "names").glob("*.json"))))
        return sorted(found, key=lambda history: history.changed)

    def plan_ids(self, name: str) -> list[str]:
        """The ids of the plans run under a name, the latest last."""
        return self.history(name).plans

    def names(self) -> list[str]:
        """The latest run last."""
        return [history.name for history in self.histories()]

    def plan_file(self, plan_id: str) -> Path:
        return self.root / f"plans/{file_name(plan_id)}.json"

    def read_plan(self, plan_id: str) -> bytes | None:
        with contextlib.suppress(OSError):
            content = self.plan_file(plan_id).read_bytes()
            return content if checksum(content)[:12] == plan_id else None
        return None

    def save_document(self, key: str, content: bytes) -> None:
        write_atomically(self.root / "documents" / key / f"{checksum(content)}.json", content)

    def read_document(self, key: str) -> bytes | None:
        contents = ((path.stem, path.read_bytes()) for path in sorted((self.root / "documents" / key).glob("*.json")))
        return next((content for stem, content in contents if checksum(content) == stem), None)


def encoded(records: Records) -> bytes:
    def column(name: str, values: np.ndarray) -> pa.Array:
        if name in TEXT:
            return pa.array(values, pa.string())
        return (
            pa.array(values) if values.ndim == 1 else pa.FixedSizeListArray.from_arrays(values.ravel(), values.shape[1])
        )

    table, sink = (
        pa.table({name: column(name, records[name]) for name in records.columns}),
        pa.BufferOutputStream(),
    )
    pq.write_table(table, sink, compression="lz4", use_dictionary=list(TEXT), write_statistics=False)
    return sink.getvalue().to_pybytes()


def decoded(content: bytes) -> Records:
    def column(values: pa.Array) -> np.ndarray:
        if pa.types.is_fixed_size_list(values.type):
            return np.asarray(values.values).reshape(len(values), -1)
        return values.to_numpy(zero_copy_only=False)

    table = pq.ParquetFile(pa.BufferReader(content), pre_buffer=False).read(use_threads=False)
    return Records(
        {name: column(values.combine_chunks()) for name, values in zip(table.column_names, table.columns, strict=True)}
    )
