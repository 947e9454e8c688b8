"""Putting a report in its folder. Only a file that we wrote, and that is still as we wrote it, is ever lost."""

import contextlib
import hashlib
import itertools
import json
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

import filelock

from shrinklab.bench.common.console import say
from shrinklab.bench.common.files import distinct_name, file_name, write_atomically
from shrinklab.bench.planning.plan import digest

from .plans import Stored
from .store import Store

MANIFEST = ".shrinklab.json"


@dataclass
class _Manifest:
    """What we wrote in a folder. It is kept there, so that it survives a copy and the loss of the store."""

    state: str = ""
    content: str = ""
    files: dict[str, list[str]] = field(default_factory=dict)
    """The checksums that each file may have: two while it is being replaced."""
    added: list[str] = field(default_factory=list)
    """Those of the files that are no part of the report, but show the same results."""

    def save(self, folder: Path) -> None:
        write_atomically(folder / MANIFEST, json.dumps(asdict(self)).encode())


def folder_of(store: Store, stored: Stored) -> Path:
    name = stored.plan.name
    return store.out / "reports" / (store.stem(name) if stored.is_latest else file_name(f"{name}-{stored.id}"))


def update_report(
    store: Store, folder: Path, write: Callable[[Path], None], content: str, form: str, force: bool
) -> None:
    """Have `write` make the report anew, unless the folder holds it already.

    `content` is a digest of the results that it shows, and `form` one of how it shows them.
    """
    state = digest(content, form)
    with _opened(store, folder) as (manifest, draft):
        report = manifest.files.keys() - manifest.added
        if not force and manifest.state == state and all(_checksum(folder / n) in manifest.files[n] for n in report):
            return
        write(draft)
        if manifest.content not in ("", content):
            manifest.added = []
        _install(draft, folder, manifest, obsolete=manifest.files.keys() - manifest.added)
        manifest.state, manifest.content = state, content
        manifest.save(folder)


def add_to_report(store: Store, folder: Path, texts: Mapping[str, str]) -> None:
    """Put files beside a report, until its results change."""
    with _opened(store, folder) as (manifest, draft):
        for name, text in texts.items():
            (draft / name).write_bytes(text.encode())
        manifest.added = sorted({*manifest.added, *texts})
        _install(draft, folder, manifest, obsolete=set())
        manifest.save(folder)


def report_files(store: Store, folder: Path) -> tuple[list[Path], list[Path]]:
    """The files of a folder that are as we wrote them, and the others."""
    manifest = _read_manifest(store, folder)
    ours = {folder / name for name, sums in manifest.files.items() if (now := _checksum(folder / name)) and now in sums}
    present = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return sorted(ours), sorted(set(present) - ours - {folder / MANIFEST})


def remove_report(store: Store, folder: Path) -> None:
    """The folder stays if it holds anything else."""
    with _opened(store, folder):
        ours, _ = report_files(store, folder)
        for path in (*ours, folder / MANIFEST, store.root / "reports" / f"{folder.name}.json"):
            path.unlink(missing_ok=True)
        for emptied in sorted({folder, *(path.parent for path in ours)}, reverse=True):
            with contextlib.suppress(OSError):
                emptied.rmdir()


@contextlib.contextmanager
def _opened(store: Store, folder: Path) -> Iterator[tuple[_Manifest, Path]]:
    """The folder's manifest and an empty draft, for this command alone."""
    lock = store.root / "reports" / f"{distinct_name(folder.name)}.lock"
    lock.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(lock):
        draft = folder.with_name(f".{folder.name}.draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        try:
            yield _read_manifest(store, folder), draft
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _install(draft: Path, folder: Path, manifest: _Manifest, obsolete: set[str]) -> None:
    """Move the draft's files into the folder, and take the obsolete ones out."""
    paths = sorted(path for path in draft.rglob("*") if path.is_file())
    new = {path.relative_to(draft).as_posix(): _checksum(path) for path in paths}
    for name, checksum in new.items():
        manifest.files.setdefault(name, []).append(checksum)
    manifest.state = ""
    manifest.save(folder)  # so that after a kill both versions are known as ours

    present = (name for name in obsolete | new.keys() if os.path.lexists(folder / name))
    theirs = {name for name in present if _checksum(folder / name) not in manifest.files[name]}
    parents = {Path(name).parts[0] for name in new if "/" in name}
    _set_aside(folder, theirs | {name for name in parents if (folder / name).is_file()})
    for name in obsolete - new.keys():
        (folder / name).unlink(missing_ok=True)
        del manifest.files[name]
    for name, checksum in new.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).replace(folder / name)
        manifest.files[name] = [checksum]


def _set_aside(folder: Path, names: set[str]) -> None:
    if not names:
        return
    kept = next(path for number in itertools.count(1) if not os.path.lexists(path := folder / f"kept-{number}"))
    for name in names:
        (kept / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).rename(kept / name)
    others = f" and {len(names) - 1} more" if len(names) > 1 else ""
    say(f"{min(names)}{others} may hold your own changes. What was there is kept in {kept}.")


def _checksum(path: Path) -> str:
    """Empty for anything but a plain file."""
    with contextlib.suppress(OSError):
        if path.is_file() and not path.is_symlink():
            return hashlib.sha256(path.read_bytes()).hexdigest()[:24]
    return ""


def _read_manifest(store: Store, folder: Path) -> _Manifest:
    with contextlib.suppress(OSError, ValueError, TypeError, AttributeError):
        manifest = _Manifest(**json.loads((folder / MANIFEST).read_bytes()))
        if all((folder / name).is_relative_to(folder) and ".." not in Path(name).parts for name in manifest.files):
            return manifest
    with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
        return _from_stamps(folder, json.loads((store.root / "reports" / f"{folder.name}.json").read_bytes()))
    return _Manifest()


def _from_stamps(folder: Path, record: dict) -> _Manifest:
    """Earlier releases kept each file's size and time in the store, and no record of what `compare` wrote."""
    manifest = _Manifest(content=record.get("content", ""))
    for name, stamp in record["files"].items():
        if (path := folder / name).is_file():
            unchanged = [path.stat().st_size, path.stat().st_mtime_ns] == stamp and not path.is_symlink()
            manifest.files[name] = [_checksum(path)] if unchanged else []
    for table in folder.glob("compare-*.csv"):
        if b",reference,measure,pairs,difference," in table.read_bytes().partition(b"\n")[0]:
            manifest.added += [table.stem + suffix for suffix in (".csv", ".md", ".tex")]
    manifest.files |= {name: [] for name in manifest.added}
    return manifest
