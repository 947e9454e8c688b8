"""Hydra's own reading of `defaults` lists, over files that we find and read."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from hydra import initialize_config_dir
from hydra.core.config_loader import ConfigLoader
from hydra.core.global_hydra import GlobalHydra
from hydra.core.object_type import ObjectType
from hydra.core.plugins import Plugins
from hydra.errors import HydraException
from hydra.plugins.config_source import ConfigResult, ConfigSource
from hydra.types import RunMode
from hydra.version import VersionBase
from omegaconf import OmegaConf

Outline = tuple[str | None, object]
"""A file's `# @package` and its `defaults`."""
Outlines = Callable[[str], Outline | None]

_TOP = "_shrinklab_"
_ROOT = f"{_TOP}/root"
"""Stands for an app's primary config, which Hydra would look for only on disk."""
_outlines: ContextVar[Outlines] = ContextVar("outlines")


def composed(key: str, name: str, outlines: Outlines) -> list[tuple[str, str]]:
    """The files that the choice `key: name` is made of, in order, each with the package that it goes to."""
    entries: set[str] = set()
    open_groups: list[str] = []

    def outline(config: str) -> Outline | None:
        if config == _ROOT:
            return None, [*({f"/{group}": None} for group in open_groups), {f"/{key}": name}]
        found = outlines(config)
        if found and isinstance(found[1], list):
            entries.update(" ".join(word.split()) for entry in found[1] if isinstance(entry, dict) for word in entry)
        return found

    try:
        return _defaults_list(outline)
    except HydraException:
        # `override /design` needs an earlier choice, which an app's primary config would have made.
        overridden = {entry.removeprefix("override /") for entry in entries if entry.startswith("override /")}
        open_groups += sorted(group for group in overridden if not entries & {f"/{group}", f"optional /{group}"})
        if not open_groups:
            raise
    return _defaults_list(outline)


def _defaults_list(outlines: Outlines) -> list[tuple[str, str]]:
    words = ["hydra.searchpath=[shrinklab://conf]", f"+{_TOP}@_global_=root"]
    token = _outlines.set(outlines)
    try:
        with _hydra_loader() as loader, warnings.catch_warnings(action="ignore"):
            # It would warn of a missing `_self_`, which then comes last.
            found = loader.compute_defaults_list(None, words, RunMode.RUN)
    finally:
        _outlines.reset(token)
    files = [(_bare(str(entry.config_path)), entry.package or "") for entry in found.defaults]
    return [(config, package) for config, package in files if config != _ROOT and not config.startswith("hydra/")]


def _bare(config: str) -> str:
    return config.strip("/").removesuffix(".yaml").removesuffix(".yml")


class _Source(ConfigSource):
    @staticmethod
    def scheme() -> str:
        return "shrinklab"

    def load_config(self, config_path: str) -> ConfigResult:
        package, defaults = _outlines.get()(_bare(config_path)) or (None, [])
        config = OmegaConf.create({"defaults": defaults})
        return ConfigResult(self.provider, self.full_path(), config, {"package": package})

    def is_config(self, config_path: str) -> bool:
        return _outlines.get()(_bare(config_path)) is not None

    def is_group(self, config_path: str) -> bool:
        return config_path == _TOP

    def available(self) -> bool:
        return True

    def list(self, config_path: str, results_filter: ObjectType | None) -> list[str]:
        return []


@contextmanager
def _hydra_loader() -> Iterator[ConfigLoader]:
    """Hydra keeps its state in globals, which a caller's own Hydra app may be using. They are put back."""
    state, base = GlobalHydra.instance(), VersionBase.instance()
    callers_hydra, callers_base = state.hydra, base.version_base
    state.clear()
    try:
        Plugins.instance().register(_Source)
        initialize_config_dir(str(Path(__file__).resolve().parent), version_base=None)  # a folder with no configs
        yield state.config_loader()
    finally:
        state.hydra, base.version_base = callers_hydra, callers_base
