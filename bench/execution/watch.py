"""Noticing, in a worker, the files that users' code opens and the environment variables that it reads."""

import os
import shlex
import site
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType

from shrinklab import estimators
from shrinklab.bench.planning.inputs import fingerprint, input_name
from shrinklab.bench.planning.plugins import Packages, Sources, editable_places
from shrinklab.bench.store.variants import UNSTEADY, Inputs

from .processes import ONE_THREAD

_NOT_THE_USERS = tuple(
    f"{folder}{os.sep}"
    for folder in (
        *(Path(prefix) / "lib" for prefix in (sys.prefix, sys.base_prefix)),
        *site.getsitepackages(),
        site.getusersitepackages(),
        Path(estimators.__file__).parent,
        *("/proc", "/sys", "/dev", "/etc", "/usr", "/bin"),
    )
)
_COMPILED = (".nbi", ".nbc")
_CLOCK_LAG = 0.05  # a file's times come from a coarser clock


class Watch:
    """An input is charged to the innermost of the user's modules that is running when it is read."""

    def __init__(self) -> None:
        self.inputs: Inputs = {}
        self._modules: dict[str, str] = {}
        self._packages: dict[str, str] = {}
        self._stamps: dict[tuple[str, str], object] = {}
        self._written: set[str] = set()
        self._began = time.time()
        self._is_installed = self._is_busy = self._is_copying = False

    def follow(self, sources: Sources, packages: Packages) -> None:
        """Forget what was seen, and watch this code."""
        self.inputs, self._stamps, self._written = {}, {}, set()
        self._modules = {source.path: f"module {name}" for name, source in sources.items()}
        self._packages = {str(place): f"package {name}" for name in packages for place in editable_places(name)}
        if (self._modules or self._packages) and not self._is_installed:
            self._is_installed = True  # an audit hook cannot be removed
            sys.addaudithook(self._audit)
            self._watch_the_environment()

    def begin(self) -> None:
        """A file that is made from now on is the replication's own doing, as when R hands back a result."""
        self._began, self._is_copying = time.time() - _CLOCK_LAG, False

    def _owner(self, frame: FrameType) -> str | None:
        file = frame.f_code.co_filename
        return self._modules.get(file) or next(
            (name for at, name in self._packages.items() if file.startswith(at)), None
        )

    def _audit(self, event: str, arguments: tuple) -> None:
        if event not in ("open", "os.listdir", "os.scandir", "subprocess.Popen", "os.system") or self._is_busy:
            return
        frame: FrameType | None = sys._getframe(1)
        importing = False
        while frame and not (owner := self._owner(frame)):
            importing |= frame.f_code.co_filename.startswith("<frozen importlib")
            frame = frame.f_back
        if frame and owner:
            self._is_busy = True
            try:
                with suppress(OSError, ValueError, TypeError):
                    for kind, path in self._touched(event, arguments, importing):
                        self._saw(owner, kind, path)
            finally:
                self._is_busy = False

    def _touched(self, event: str, arguments: tuple, importing: bool) -> Iterator[tuple[str, str]]:
        if event == "open":
            path, _, flags = arguments
            path = os.fsdecode(path)
            if flags & (os.O_WRONLY | os.O_RDWR):
                self._written.add(input_name("file", path))
            elif path.endswith(".pyc"):
                yield "file", source_from_cache(path)
            elif path.endswith(".py") or not (importing or path.endswith(_COMPILED)):
                yield "file", path
        elif event in ("os.listdir", "os.scandir"):
            listed = Path(os.fsdecode(arguments[0] or ".")).resolve()
            if not importing and not Path.cwd().is_relative_to(listed):
                yield "folder", str(listed)
        else:  # another program opens what it likes, but its script and its data are usually named to it
            command, folder = (arguments[1], arguments[2]) if event == "subprocess.Popen" else (arguments[0], None)
            for argument in map(os.fsdecode, command if isinstance(command, list | tuple) else [command]):
                words = [argument]
                with suppress(ValueError):
                    words += shlex.split(argument)
                paths = (os.path.join(os.fsdecode(folder or ""), word.rpartition("=")[2]) for word in words)  # noqa: PTH118
                yield from (("file", path) for path in paths if os.path.isfile(path))  # noqa: PTH113

    def _saw(self, owner: str, kind: str, path: str) -> None:
        name, place = input_name(kind, path), Path(path).absolute()
        if str(place).startswith(_NOT_THE_USERS) and not place.is_relative_to(Path.cwd()):
            return
        if name in self._written or str(place) in self._modules or "site-packages" in place.parts:
            return
        status = place.stat() if place.exists() else None
        if status and (status.st_ctime > self._began or not (place.is_file() or kind == "folder")):
            return
        stamp = status and (status.st_ctime_ns, status.st_size)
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
