"""Noticing, in a worker, the files that users' code opens and the environment variables that it reads."""

import os
import site
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType

from shrinklab import estimators
from shrinklab.bench.planning.inputs import fingerprint, input_name
from shrinklab.bench.planning.plugins import Packages, Sources, editable_places
from shrinklab.bench.store.variants import UNSTEADY, Inputs

from .mentions import in_command, in_module
from .processes import ONE_THREAD

_NOT_THE_USERS = tuple(
    f"{folder}{os.sep}"
    for folder in (
        *(Path(prefix) / lib for prefix in (sys.prefix, sys.base_prefix) for lib in ("lib", "Lib")),
        *site.getsitepackages(),
        site.getusersitepackages(),
        Path(estimators.__file__).parent,
        *("/proc", "/sys", "/dev", "/etc", "/usr", "/bin"),
    )
)
_EVENTS = (
    *("open", "sqlite3.connect", "os.listdir", "os.scandir", "glob.glob", "pathlib.Path.glob", "pathlib.Path.rglob"),
    *("subprocess.Popen", "os.system"),
)
_COMPILED = (".nbi", ".nbc")
_CLOCK_LAG = 0.05  # a file's times come from a coarser clock


def _changed_at(status: os.stat_result) -> float:
    """On Windows `st_ctime` is when the file was made."""
    return max(status.st_ctime, status.st_mtime) if sys.platform == "win32" else status.st_ctime


class Watch:
    """An input is charged to the innermost of the user's modules that is running when it is read."""

    def __init__(self) -> None:
        self.inputs: Inputs = {}
        self._modules: dict[str, str] = {}
        self._packages: dict[str, str] = {}
        self._stamps: dict[tuple[str, str], object] = {}
        self._written: set[str] = set()
        self._began, self._thread = time.time(), threading.get_ident()
        self._mentions: dict[str, list[tuple[str, str]]] = {}
        self._is_installed = self._is_busy = self._is_copying = False

    def follow(self, sources: Sources, packages: Packages) -> None:
        """Forget what was seen, and watch this code."""
        self.inputs, self._stamps, self._written = {}, {}, set()
        self._modules = {source.path: f"module {name}" for name, source in sources.items()}
        self._packages = {str(place): f"package {name}" for name in packages for place in editable_places(name)}
        self._mentions = {f"module {name}": list(in_module(source.code)) for name, source in sources.items()}
        if (self._modules or self._packages) and not self._is_installed:
            self._is_installed = True  # an audit hook cannot be removed
            sys.addaudithook(self._audit)
            self._watch_the_environment()

    def begin(self) -> None:
        """A file that is made from now on is the replication's own doing, as when R hands back a result."""
        self._began, self._is_copying = time.time() - _CLOCK_LAG, False
        self._thread = threading.get_ident()

    def check_mentions(self) -> None:
        """What a module names may have been read by compiled code, unseen. Call this after a replication."""
        with self._busy():
            for owner, mentions in self._mentions.items():
                for kind, path in mentions:
                    if kind != "existing file" or os.path.isfile(path):  # noqa: PTH113
                        self._saw(owner, kind.removeprefix("existing "), path)

    @contextmanager
    def _busy(self) -> Iterator[None]:
        """Our own reading is no input."""
        self._is_busy = True
        try:
            with suppress(OSError, ValueError, TypeError):
                yield
        finally:
            self._is_busy = False

    def _owner(self, frame: FrameType) -> str | None:
        file = frame.f_code.co_filename
        return self._modules.get(file) or next(
            (name for at, name in self._packages.items() if file.startswith(at)), None
        )

    def _audit(self, event: str, arguments: tuple) -> None:
        if event not in _EVENTS or self._is_busy:
            return
        owner, importing = self._caller(sys._getframe(1))
        if owner is None and threading.get_ident() != self._thread:  # a thread that the user's code is waiting for
            owner, _ = self._caller(sys._current_frames().get(self._thread))
        if owner:
            with self._busy():
                for kind, path in self._touched(event, arguments, importing):
                    self._saw(owner, kind, path)

    def _caller(self, frame: FrameType | None) -> tuple[str | None, bool]:
        """The innermost of the user's modules on a stack, and whether it is in an import."""
        importing = False
        while frame and not self._owner(frame):
            importing |= frame.f_code.co_filename.startswith("<frozen importlib")
            frame = frame.f_back
        return self._owner(frame) if frame else None, importing

    def _touched(self, event: str, arguments: tuple, importing: bool) -> Iterator[tuple[str, str]]:
        if event == "open":
            path, _, flags = arguments
            path = os.fsdecode(path)
            if flags & (os.O_WRONLY | os.O_CREAT | os.O_TRUNC):
                self._written.add(input_name("file", path))
            elif path.endswith(".pyc"):
                yield "file", source_from_cache(path)
            elif path.endswith(".py") or not (importing or path.endswith(_COMPILED)):
                yield "file", path
        elif event == "sqlite3.connect":
            yield "file", os.fsdecode(arguments[0])
        elif event == "glob.glob":
            yield "listing", os.fsdecode(arguments[0])
        elif event.startswith("pathlib"):
            if not importing:
                yield "listing", str(Path(arguments[0], "**" if event.endswith("rglob") else "", arguments[1]))
        elif event in ("os.listdir", "os.scandir"):
            listed = Path(os.fsdecode(arguments[0] or ".")).resolve()
            if not importing and not Path.cwd().is_relative_to(listed):
                yield "folder", str(listed)
        elif event == "subprocess.Popen":
            yield from in_command(arguments[1], arguments[2])
        else:
            yield from in_command(arguments[0], None)

    def _saw(self, owner: str, kind: str, path: str) -> None:
        if kind == "variable":
            if path not in ONE_THREAD:
                self._record(owner, f"variable {path}")
            return
        name, place = input_name(kind, path), Path(path).absolute()
        if str(place).startswith(_NOT_THE_USERS) and not place.is_relative_to(Path.cwd()):
            return
        if name in self._written or str(place) in self._modules or "site-packages" in place.parts:
            return
        status = place.stat() if place.exists() else None
        if status and (_changed_at(status) > self._began or not (place.is_file() or kind == "folder")):
            return
        stamp = status and (status.st_ctime_ns, status.st_mtime_ns, status.st_size)
        if self._stamps.get((owner, name), "unseen") != stamp:
            self._stamps[owner, name] = stamp
            self._record(owner, name)

    def _record(self, owner: str, name: str) -> None:
        seen, now = self.inputs.setdefault(owner, {}), fingerprint(name)
        seen[name] = now if seen.get(name, now) == now else UNSTEADY

    def _watch_the_environment(self) -> None:
        """Python has no audit event for this. Only what the user's own lines ask for by name counts."""
        watch, base = self, type(os.environ)

        class Watched(base):  # type: ignore[valid-type, misc]
            def __getitem__(self, key: str) -> str:
                watch._read_variable(key, sys._getframe(1))
                return super().__getitem__(key)

            def __iter__(self) -> Iterator[str]:
                watch._is_copying = True
                yield from super().__iter__()

        os.environ.__class__ = Watched

    def _read_variable(self, key: str, frame: FrameType) -> None:
        while frame.f_back and frame.f_code.co_name in ("get", "getenv", "__contains__") and not self._owner(frame):
            frame = frame.f_back
        owner, name = self._owner(frame), f"variable {key}"
        if not owner or key in ONE_THREAD or self._is_a_copy(frame, key):
            return
        if name not in self.inputs.get(owner, {}):
            self._record(owner, name)

    def _is_a_copy(self, frame: FrameType, key: str) -> bool:
        """`dict(os.environ)` reads every variable, most of which change with each shell and decide nothing."""
        return self._is_copying and key not in frame.f_code.co_consts
