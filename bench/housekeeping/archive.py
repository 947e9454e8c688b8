"""An exported file: a zip of an output folder that holds one plan, with a list of its members' checksums.

A member's name is only ever looked up, and never made into a path. No member is compressed, so none is larger than
the file.
"""

import filecmp
import json
import os
import uuid
import zipfile
from collections.abc import Iterable
from pathlib import Path

from shrinklab.bench.common.errors import InputError
from shrinklab.bench.store.migration import FORMAT
from shrinklab.bench.store.store import checksum

_CONTENTS = "shrinklab.json"
_STORE = "store/"


def write_archive(path: Path, files: Iterable[tuple[str, bytes]], force: bool) -> None:
    """The same files give the same bytes. `files` are named as in the store."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file, such as {path / 'study.zip'}.")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft, sums = path.with_name(f".{uuid.uuid4().hex}.tmp"), {}
    try:
        with zipfile.ZipFile(draft, "w") as archive:
            for name, content in files:
                archive.writestr(_member(_STORE + name), content)
                sums[name] = checksum(content)
            archive.writestr(_member(_CONTENTS), json.dumps({"format": FORMAT, "files": sums}))
        if os.path.lexists(path) and not force:
            if path.is_file() and filecmp.cmp(path, draft, shallow=False):
                return
            raise InputError(f"{path} exists already, and holds something else. Name another file, or add --force.")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _member(name: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name)
    member.external_attr = 0o100644 << 16
    return member


def check_format(version: object) -> None:
    if version not in range(1, FORMAT + 1):
        raise ValueError(
            f"it has format version {version}, and this shrinklab reads up to version {FORMAT}. Upgrade shrinklab"
        )


class Archive:
    """An exported file, open for reading. Whatever is wrong with it raises ValueError."""

    def __init__(self, path: Path) -> None:
        try:
            self._zip = zipfile.ZipFile(path)
        except zipfile.BadZipFile, NotImplementedError:
            raise ValueError("it is not a file that `shrinklab export` wrote, or it was cut short") from None
        try:
            self._sums = self._contents(path.stat().st_size)
        except BaseException:
            self.close()
            raise
        self._folders: dict[str, list[str]] = {}
        for name in sorted(self._sums):
            self._folders.setdefault(name.rpartition("/")[0], []).append(name)

    def _contents(self, size: int) -> dict[str, str]:
        members = self._zip.infolist()
        if _CONTENTS not in self._zip.namelist():
            raise ValueError("it is not a file that `shrinklab export` wrote")
        if any(member.compress_type != zipfile.ZIP_STORED for member in members):
            raise ValueError("it has been packed again. Unzip it, and merge the folder")
        if sum(max(member.file_size, member.compress_size) for member in members) > size:
            raise ValueError("its members claim to be larger than it is")
        try:
            contents = json.loads(self._read(_CONTENTS))
            check_format(contents["format"])
            sums = dict(contents["files"])
            listed = [_CONTENTS, *(_STORE + name for name in sums)]
        except json.JSONDecodeError, LookupError, TypeError, RecursionError:
            raise ValueError(f"its {_CONTENTS} is damaged") from None
        if odd := set(listed) ^ set(self._zip.namelist()):
            raise ValueError(f"its member {min(odd)} is missing, or does not belong")
        return sums

    def _read(self, member: str) -> bytes:
        try:
            return self._zip.read(member)
        except zipfile.BadZipFile, EOFError, RuntimeError, OSError:  # RuntimeError: encrypted
            raise ValueError(f"its member {member} is damaged") from None

    def files(self, folder: str, deep: bool = False) -> list[str]:
        if deep:
            return [name for name in sorted(self._sums) if name.startswith(f"{folder}/")]
        return self._folders.get(folder, [])

    def read(self, name: str) -> bytes | None:
        if name not in self._sums:
            return None
        content = self._read(_STORE + name)
        if checksum(content) != self._sums[name]:
            self.damaged(name)
        return content

    def date(self, name: str) -> float:
        return 0.0

    def damaged(self, name: str) -> None:
        raise ValueError(f"its member {_STORE}{name} is damaged")

    def close(self) -> None:
        self._zip.close()
