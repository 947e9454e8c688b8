"""The config files: the user's folder first, then ours."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from shrinklab import conf
from shrinklab.bench.common.errors import InputError, unknown

from .plan import Keys
from .reading import read_yaml

if TYPE_CHECKING:
    from hydra.core.config_loader import ConfigLoader

BUILT_IN = Path(conf.__file__).parent
CONFIG_GROUPS = ("design", "estimator", "criterion", "measure", "study", "claim", "book")
_TEXT_KEYS = {"claim": "section", "book": "number"}  # section 3.10 is not 3.1


class Library:
    def __init__(self, folder: Path | str | None = None) -> None:
        """`folder` is the user's conf folder: by default ./conf, if there is one."""
        if folder is not None and not Path(folder).is_dir():
            raise InputError(f"--conf {folder} is not a folder.")
        users = Path(folder or "conf").resolve()
        self.folders = [users, BUILT_IN] if users.is_dir() and users != BUILT_IN.resolve() else [BUILT_IN]
        self.roots = list(dict.fromkeys([Path.cwd(), *(folder.parent for folder in self.folders[:-1])]))
        """Where the user's modules are."""
        self._files: dict[str, dict[str, list[Path]]] = {}

    def files(self, group: str) -> dict[str, list[Path]]:
        """Each option's files, the one that wins first."""
        if group not in self._files:
            found: dict[str, list[Path]] = {}
            for folder in self.folders:
                for path in sorted((folder / group).glob("[!.]*")):
                    if path.suffix.lower() in (".yaml", ".yml"):
                        if any(other.parent == path.parent for other in found.get(path.stem, [])):
                            raise InputError(f"{path.parent} has two files for '{path.stem}'. Keep one.")
                        found.setdefault(path.stem, []).append(path)
            self._files[group] = dict(sorted(found.items()))
        return self._files[group]

    def path(self, group: str, name: str) -> Path:
        if name not in self.files(group):
            raise unknown(group, name, self.files(group))
        return self.files(group)[name][0]

    def read(self, group: str, name: str) -> Keys:
        return read_yaml(self.path(group, name), _TEXT_KEYS.get(group))

    def layers(self, group: str, name: str) -> list[Keys]:
        """An option's content, in layers of which the last wins.

        Beneath the file itself lies its Hydra `defaults` list or, if it names no target, our file of the same name.
        """
        content = self.read(group, name)
        if "defaults" in content:
            return [self._layer(group, *entry.split("/", 1)) for entry in self._defaults_list(group, name)]
        beneath = self.files(group)[name][1:]
        if beneath and "_target_" not in content and group not in ("study", "claim", "book"):
            return [read_yaml(beneath[0]), content]
        return [content]

    def merged(self, group: str, name: str) -> Keys:
        return {key: value for layer in self.layers(group, name) for key, value in layer.items()}

    def _layer(self, group: str, of_group: str, name: str) -> Keys:
        """A file of the same group is built on; one of another, as in `- /design: wide`, is chosen."""
        if of_group != group:
            return {of_group: name}
        return {key: value for key, value in self.read(group, name).items() if key != "defaults"}

    def _defaults_list(self, group: str, name: str) -> list[str]:
        """The `group/option` entries that Hydra composes a file from, in order."""
        from hydra.types import RunMode

        search = ["hydra.searchpath=[pkg://shrinklab.conf]"]
        try:
            with _hydra_loader(self.folders[0]) as loader, warnings.catch_warnings(action="ignore"):
                # It would warn of a missing `_self_`, which then comes last.
                found = loader.compute_defaults_list(f"{group}/{name}", search, RunMode.RUN)
        except Exception as error:  # Hydra, OmegaConf and the YAML parser each have their own
            reason = str(error).strip().partition("\n")[0]
            raise InputError(f"{self.path(group, name)}: its defaults cannot be composed. {reason}") from None
        entries = [str(entry.config_path).strip("/").removesuffix(".yaml") for entry in found.defaults]
        entries = [entry for entry in entries if not entry.startswith("hydra/")]
        if stray := [entry for entry in entries if entry.partition("/")[0] not in CONFIG_GROUPS]:
            raise InputError(f"{self.path(group, name)}: '{stray[0]}' in its defaults is not an option of a group.")
        return entries


@contextmanager
def _hydra_loader(folder: Path) -> Iterator[ConfigLoader]:
    """Hydra keeps its state in globals, which a caller's own Hydra app may be using. They are put back."""
    from hydra import initialize_config_dir
    from hydra.core.global_hydra import GlobalHydra
    from hydra.version import VersionBase

    state, base = GlobalHydra.instance(), VersionBase.instance()
    callers_hydra, callers_base = state.hydra, base.version_base
    state.clear()
    try:
        initialize_config_dir(str(folder.resolve()), version_base=None)
        yield state.config_loader()
    finally:
        state.hydra, base.version_base = callers_hydra, callers_base
