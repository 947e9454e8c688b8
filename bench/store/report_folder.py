"""Putting a report in its folder, without touching what the user keeps there."""

from __future__ import annotations

import contextlib
import json
import shutil
from collections.abc import Callable
from pathlib import Path

import filelock

from shrinklab.bench.common.files import file_name, write_atomically
from shrinklab.bench.planning.plan import Keys, digest

from .plans import Stored
from .store import Store


def folder_of(store: Store, stored: Stored) -> Path:
    name = stored.plan.name if stored.is_latest else f"{stored.plan.name}-{stored.id}"
    return store.out / "reports" / file_name(name)


def update_report(
    store: Store, folder: Path, write: Callable[[Path], None], content: str, form: str, force: bool
) -> None:
    """Have `write` make the report anew, unless the folder holds it already.

    `content` is a digest of the results that it shows, and `form` one of how it shows them.
    """
    state = digest(content, form)
    record = store.root / "reports" / f"{folder.name}.json"
    record.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(record.with_suffix(".lock")):
        earlier: Keys = {"state": "", "files": {}}
        with contextlib.suppress(OSError, ValueError):
            earlier |= json.loads(record.read_bytes())
        if (
            not force
            and earlier["state"] == state
            and all(_stamp(folder / name) == stamp for name, stamp in earlier["files"].items())
        ):
            return
        draft = folder.with_name(f".{folder.name}.draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        try:
            write(draft)
            names = [path.relative_to(draft).as_posix() for path in sorted(draft.rglob("*")) if path.is_file()]
            for name in set(earlier["files"]).difference(names):
                (folder / name).unlink(missing_ok=True)
            if earlier.get("content", content) != content:  # `compare` made these of other results
                for path in folder.glob("compare-*"):
                    if path.suffix in (".csv", ".md", ".tex"):
                        path.unlink()
            for name in names:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).replace(folder / name)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        write_atomically(
            record,
            json.dumps(
                {"state": state, "content": content, "files": {name: _stamp(folder / name) for name in names}}
            ).encode(),
        )


def _stamp(path: Path) -> list[int] | None:
    with contextlib.suppress(OSError):
        return [path.stat().st_size, path.stat().st_mtime_ns]
    return None
