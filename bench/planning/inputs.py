"""What a plug-in's results depend on besides its code and keys: files, folders' listings and environment variables.

Each has a name such as `file weights.csv`, and a fingerprint that changes when it does.
"""

import glob
import hashlib
import itertools
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from .plan import digest

_MOST_FILES = 100_000


def input_name(kind: str, path: str | Path) -> str:
    """A path is taken from the working folder if it lies there, so that a study can be moved."""
    place = Path(os.path.normpath(Path.cwd() / path))
    return f"{kind} {place.relative_to(Path.cwd()) if place.is_relative_to(Path.cwd()) else place}"


def fingerprint(name: str) -> str:
    kind, _, place = name.partition(" ")
    if kind == "variable":
        return digest(place, os.environ.get(place))
    try:
        if kind == "listing":
            return digest(sorted(glob.glob(place, recursive=True)))  # noqa: PTH207
        if kind == "folder":
            return digest(sorted(entry.name for entry in Path(place).iterdir() if _counts(entry.name)))
        with Path(place).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:24]
    except OSError:
        return "absent"


def _counts(name: str) -> bool:
    return not name.startswith(".") and name != "__pycache__"


def named_files(values: object) -> dict[str, str]:
    """The fingerprints of the files that a plug-in's keys name, and of those in the folders that they name."""
    files: list[Path] = []
    for text in _paths(values):
        with suppress(OSError, ValueError, RuntimeError):
            if (path := Path(text).expanduser()).is_file():
                files.append(path)
            elif path.is_dir() and _holds_data(path):
                inside = (one for one in path.rglob("*") if all(map(_counts, one.relative_to(path).parts)))
                files += sorted(itertools.islice(filter(Path.is_file, inside), _MOST_FILES))
    return {name: fingerprint(name) for name in (input_name("file", path) for path in files)}


def _holds_data(folder: Path) -> bool:
    """Not the study's own folder, nor its results. What a plug-in opens there is seen when it runs."""
    return not Path.cwd().is_relative_to(folder.resolve()) and not (folder / "store" / "format.json").exists()


def _paths(value: object) -> Iterator[str | Path]:
    if isinstance(value, str | Path):
        yield value
    elif isinstance(value, Mapping | list | tuple | set | frozenset):
        for inner in value.values() if isinstance(value, Mapping) else sorted(value, key=repr):
            yield from _paths(inner)
