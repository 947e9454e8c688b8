"""A script with all that it needs, read once. So the code that runs is the code that was hashed, on any machine."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .process import RProcess

_DEPTH = 8
"""How far above the working folder a relative name may lead."""


def hashed(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


@dataclass(frozen=True)
class Files:
    """By the names under which R will ask for them."""

    copied: dict[str, bytes] = field(default_factory=dict)
    in_place: dict[str, str] = field(default_factory=dict)
    """The hash of each that has an absolute name."""

    def add(self, name: str, path: Path) -> None:
        name = os.path.normpath(name)
        if Path(name).expanduser().is_absolute():
            self.in_place[name] = hashed(path.read_bytes())
        elif Path(name).parts.count("..") > _DEPTH:
            raise ValueError(f"{name} lies too far above the study's folder. Give its absolute path.")
        else:
            self.copied[Path(name).as_posix()] = path.read_bytes()

    @property
    def hashes(self) -> dict[str, str]:
        return {name: hashed(content) for name, content in self.copied.items()} | self.in_place

    def lay_out(self, r: RProcess) -> None:
        for name, content in self.copied.items():
            path = Path(os.path.normpath(_working_folder(r) / name))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        for name, expected in self.in_place.items():
            if hashed(Path(name).expanduser().read_bytes()) != expected:
                raise OSError(f"{name} is not as it was when the run began.")


def _working_folder(r: RProcess) -> Path:
    return r.folder.joinpath(*["study"] * (_DEPTH + 1))


@dataclass(frozen=True)
class Script:
    name: str
    code: bytes
    files: Files
    needed: tuple[str, ...]
    optional: tuple[str, ...]
    """Packages that it loads if they are installed."""
    versions: Mapping[str, str] = field(default_factory=dict)
    """Of R, and of each package that is loaded once it has run."""
    digest: str = ""

    def load(self, r: RProcess) -> tuple[dict[str, str], dict[str, Any]]:
        """Run it. Returns the versions there, and its method's arguments as loading.R describes them."""
        _working_folder(r).mkdir(parents=True)
        self.files.lay_out(r)
        (path := r.folder / "script.R").write_bytes(self.code)
        packages = {"needed": self.needed, "optional": self.optional}
        loaded = r.ask("load_script", path=path, name=self.name, folder=_working_folder(r), **packages)
        return {name: version for name, [version] in loaded["versions"].items()}, loaded["arguments"] or {}
