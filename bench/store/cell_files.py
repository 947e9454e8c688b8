"""Reading the Parquet files of cells, in memory that their long vectors do not fill."""

import contextlib
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from shrinklab.bench.common.errors import RunError

from .records import Records
from .vectors import Vectors, is_long, lengths_of

_PART_BYTES = 2**27
_WHOLE_BYTES = 2**23

Spans = dict[Path, tuple[int, int]]
"""The first and last replication in each of a cell's files."""


@dataclass(frozen=True)
class _Part:
    """A file's records, with each long vector's length in its place."""

    records: Records
    long: Mapping[str, tuple[int, np.dtype]]
    """The width and type of those columns."""

    @property
    def nbytes(self) -> int:
        return self.records.nbytes


class _Recent[Held: (Records, _Part)]:
    """What was last read of some files, up to a size. Two always stay, since a batch may straddle them."""

    def __init__(self, room: int) -> None:
        self._room = room
        self.held: dict[Path, Held] = {}

    def keep(self, path: Path, value: Held) -> None:
        if path not in self.held:
            self.held[path] = value
            self._room -= value.nbytes + 4000
        while self._room < 0 and len(self.held) > 2:
            self._room += self.held.pop(next(iter(self.held))).nbytes + 4000


class CellFiles:
    """`load` reads a file, or gives None if it is damaged. A file that is gone raises FileNotFoundError."""

    def __init__(self, load: Callable[[Path], Records | None]) -> None:
        self._load = load
        self._parts: _Recent[_Part] = _Recent(_PART_BYTES)
        self._wholes: _Recent[Records] = _Recent(_WHOLE_BYTES)

    def read(self, folder: Path) -> Records:
        """All of a cell's replications, with `Vectors` for the long vectors."""
        parts = self._parts_in(folder)
        long = {name for part in parts.values() for name in part.long}
        records = Records.joined([_with_lengths(part.records, long) for part in parts.values()])
        columns, spans = dict(records.columns), _spans(parts) if long else {}
        for name in long:
            widths, dtypes = zip(*(part.long[name] for part in parts.values() if name in part.long), strict=True)
            lengths, fetch = np.nan_to_num(records[name]).astype(int), partial(self._fetch, folder, spans, name)
            columns[name] = Vectors(records["rep"], lengths, max(widths), np.result_type(*set(dtypes)), fetch)
        return Records(columns)

    def whole(self, path: Path) -> Records | None:
        """One file, with all its vectors."""
        if (part := self._parts.held.get(path)) and not part.long:
            return part.records
        if path in self._wholes.held:
            return self._wholes.held[path]
        if (records := self._load(path)) is not None:
            self.remember(path, records)
        return records

    def first_rep(self, path: Path) -> int:
        """0 for a file that has none."""
        part = self._part(path)
        return int(part.records["rep"][0]) if part and len(part.records) else 0

    def remember(self, path: Path, records: Records) -> None:
        long = {name: (one.shape[1], one.dtype) for name, one in records.columns.items() if is_long(name, one)}
        self._parts.keep(path, _Part(_with_lengths(records, long), long))
        if long:
            self._wholes.keep(path, records)

    def _part(self, path: Path) -> _Part | None:
        if path not in self._parts.held and (records := self._load(path)) is not None:
            self.remember(path, records)
        return self._parts.held.get(path)

    def _parts_in(self, folder: Path) -> dict[Path, _Part]:
        while True:
            with contextlib.suppress(FileNotFoundError):  # another command merged the files: list them again
                return {path: part for path in sorted(folder.glob("*.parquet")) if (part := self._part(path))}

    def _fetch(self, folder: Path, spans: Spans, name: str, reps: np.ndarray) -> np.ndarray:
        low, high = int(reps[0]), int(reps[-1])
        while True:
            try:
                wholes = (self.whole(path) for path, (first, last) in spans.items() if first <= high and last >= low)
                found = Records.joined([one.take(np.isin(one["rep"], reps)) for one in wholes if one is not None])
                break
            except FileNotFoundError:  # another command merged the files
                spans.clear()
                spans.update(_spans(self._parts_in(folder)))
        if len(found) < len(reps) or name not in found:
            raise RunError(f"Results in {folder} were deleted or damaged while they were read. Repeat the command.")
        return found[name]


def _with_lengths(records: Records, names: Container[str]) -> Records:
    columns = records.columns.items()
    return Records({name: lengths_of(one) * 1.0 if name in names and one.ndim == 2 else one for name, one in columns})


def _spans(parts: Mapping[Path, _Part]) -> Spans:
    reps = {path: part.records["rep"] for path, part in parts.items()}
    return {path: (int(some[0]), int(some[-1])) for path, some in reps.items() if len(some)}
