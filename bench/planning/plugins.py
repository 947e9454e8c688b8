"""Users' own modules: read once, then imported from memory here and in every worker.

So the code that runs is the code that was hashed, even if its file is edited meanwhile, and workers need no disk.
"""

import ast
import contextlib
import importlib
import importlib.abc
import importlib.util
import re
import site
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from .plan import digest


@dataclass(frozen=True)
class Source:
    path: str
    code: bytes
    data: bytes = b""
    """For a module that stands for an object: the object, pickled."""
    content: str = ""
    """A hash of that object, which is the same however it was pickled."""


Sources = dict[str, Source]
Packages = dict[str, str | None]
"""What identifies each installed package that plug-ins import."""


class _Importer(importlib.abc.MetaPathFinder, importlib.abc.SourceLoader):  # type: ignore[misc]
    def __init__(self) -> None:
        self.sources: Sources = {}
        self.displaced: dict[str, ModuleType | None] = {}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.sources:
            return None
        loader: Any = self  # the stubs ask for `load_module`, which Python no longer has
        return importlib.util.spec_from_file_location(name, self.sources[name].path, loader=loader)

    def get_filename(self, name: str) -> str:
        return self.sources[name].path

    def get_data(self, path: str) -> bytes:
        known = [source.code for source in self.sources.values() if source.path == path]
        return known[0] if known else Path(path).read_bytes()


_importer = _Importer()

OBJECT_PREFIX = "object_"
_MOST_HELD = 200
_held: Sources = {}


def hold(name: str, source: Source) -> None:
    """Let `gather` find a module that has no file. It stays after its run, so that a fit can be replayed."""
    _held.pop(name, None)
    _held[name] = source
    if len(_held) > _MOST_HELD:
        del _held[next(iter(_held))]


def is_object(target: str) -> bool:
    """Whether it stands for an object that was given to `run`."""
    return bool(re.fullmatch(rf"{OBJECT_PREFIX}[0-9a-f]{{16}}\.value", target))


def serve(sources: Mapping[str, Source]) -> None:
    """From now on, import these modules from memory."""
    if any(_importer.sources.get(name, source) != source for name, source in sources.items()):
        forget()
    for name in sources.keys() - _importer.sources.keys():
        _importer.displaced[name] = sys.modules.pop(name, None)
    _importer.sources |= sources
    if _importer not in sys.meta_path:
        sys.meta_path.insert(0, _importer)


def forget() -> None:
    """Leave the process's imports as they were before `serve`."""
    for name, module in _importer.displaced.items():
        sys.modules.pop(name, None)
        if module is not None:
            sys.modules[name] = module
    _importer.sources, _importer.displaced = {}, {}
    with contextlib.suppress(ValueError):
        sys.meta_path.remove(_importer)


def locate(target: str) -> Any:
    """The object with this dotted name."""
    module, _, name = target.rpartition(".")
    try:
        owner = importlib.import_module(module)
    except ModuleNotFoundError as error:
        if "." not in module or error.name != module:
            raise
        owner = locate(module)
    return getattr(owner, name)


def gather(targets: Iterable[str], roots: Sequence[Path]) -> tuple[Sources, Packages]:
    """The modules under `roots` that the targets need, and what identifies each other package that they import."""
    sources: Sources = {}
    others: Packages = {}
    waiting = [target for target in targets if not target.startswith("shrinklab.")]
    if any(target.startswith("__main__.") for target in waiting):
        raise ValueError(
            "a script's or notebook's code has no name here. Give it to run({...}), or a .py file of its own."
        )
    while waiting:
        name = waiting.pop()
        top = name.partition(".")[0]
        if top in sys.stdlib_module_names or top in ("shrinklab", "__main__", ""):
            continue
        if is_object(name) and top not in _held:
            raise ValueError(
                "its code was given to run({...}), and is not stored. Make that call again, then replay() there."
            )
        chains = (_modules(name, root) for root in roots)
        found = {top: _held[top]} if top in _held else next(filter(None, chains), None)
        if found is None and top not in others:
            others[top] = installed(top)
        for module, source in (found or {}).items():
            if module not in sources:
                sources[module] = source
                waiting += _imports(module, source)
    return sources, others


def _modules(name: str, root: Path) -> Sources:
    """The modules that importing a dotted name runs: its packages, down to the last that is a file."""
    chain: Sources = {}
    last, words = 0, name.split(".")
    for depth in range(1, len(words) + 1):
        stem = root.joinpath(*words[:depth])
        path = next((file for file in (stem / "__init__.py", stem.with_suffix(".py")) if file.is_file()), None)
        if path is None and not stem.is_dir():
            break
        chain[".".join(words[:depth])] = Source(str(path or stem / "__init__.py"), path.read_bytes() if path else b"")
        last = depth if path else last
    return dict(list(chain.items())[:last])


def _imports(module: str, source: Source) -> Iterator[str]:
    package = module if source.path.endswith("__init__.py") else module.rpartition(".")[0]
    for node in ast.walk(ast.parse(source.code, source.path)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with contextlib.suppress(ImportError):
                base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{base}.{alias.name}" for alias in node.names)


def installed(top: str) -> str | None:
    """What identifies a package that is not the study's own: the content of its Python files, or its release."""
    spec = importlib.util.find_spec(top)
    if spec is None:
        return None
    if not editable_places(top):
        with contextlib.suppress(Exception):
            return str(importlib.import_module(top).__version__)
    files = [file for place in _places(spec) for file in (sorted(place.rglob("*.py")) if place.is_dir() else [place])]
    return digest([file.read_bytes().hex() for file in files if file.is_file()])


def _places(spec: ModuleSpec) -> list[Path]:
    return [Path(place) for place in spec.submodule_search_locations or [spec.origin or ""]]


def editable_places(top: str) -> list[Path]:
    """Where an importable package is, unless that is among the released ones."""
    spec, released = importlib.util.find_spec(top), [*site.getsitepackages(), site.getusersitepackages()]
    return [place for place in (_places(spec) if spec else []) if not any(map(place.is_relative_to, released))]


def fingerprints(sources: Sources, packages: Packages) -> dict[str, str]:
    """By the names under which a run says that they changed."""
    modules = {f"module {name}": source.content or digest(source.code.hex()) for name, source in sources.items()}
    return modules | {f"package {name}": str(version) for name, version in packages.items()}
