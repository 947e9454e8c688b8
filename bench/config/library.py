"""The config files: the user's folder first, then ours."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import Any

from ... import conf
from ..errors import InputError, unknown
from .reading import read_yaml

BUILT_IN = Path(conf.__file__).parent
GROUPS = ("design", "estimator", "criterion", "measure", "study", "claim")


class Library:
    def __init__(self, folder: Path | str | None = None) -> None:
        """`folder` is the user's conf folder: by default ./conf, if there is one."""
        if folder is not None and not Path(folder).is_dir():
            raise InputError(f"--conf {folder} is not a folder.")
        own = Path(folder or "conf").resolve()
        self.folders = [own, BUILT_IN] if own.is_dir() and own != BUILT_IN.resolve() else [BUILT_IN]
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

    def layers(self, group: str, name: str) -> list[dict[str, Any]]:
        """An option's content, in layers of which the last wins.

        Beneath the file itself lies its Hydra `defaults` list or, if it names no target, our file of the same name.
        """
        content = read_yaml(self.path(group, name))
        if "defaults" in content:
            del content["defaults"]
            return [_without(self._composed(group, name), content), content]
        beneath = self.files(group)[name][1:]
        if beneath and "_target_" not in content and group not in ("study", "claim"):
            return [read_yaml(beneath[0]), content]
        return [content]

    def _composed(self, group: str, name: str) -> dict[str, Any]:
        from hydra._internal.config_loader_impl import ConfigLoaderImpl
        from hydra._internal.utils import create_config_search_path
        from hydra.types import RunMode
        from omegaconf import OmegaConf

        # Hydra's own `compose` keeps its search path in a global, which a caller's Hydra app may be using.
        search = create_config_search_path(None)
        for folder in reversed(self.folders):
            search.prepend("shrinklab", f"file://{folder}")
        try:
            with warnings.catch_warnings(action="ignore"):  # of a missing `_self_`: a file's own keys always win
                config = ConfigLoaderImpl(search).load_configuration(f"{group}/{name}", [], RunMode.RUN)
        except Exception as error:  # Hydra, OmegaConf and the YAML parser each have their own
            reason = str(error).strip().partition("\n")[0]
            raise InputError(
                f"{self.path(group, name)} has a defaults list that cannot be composed: {reason}"
            ) from None
        whole: Any = OmegaConf.to_container(config)
        del whole["hydra"]
        return whole[group] if list(whole) == [group] and isinstance(whole[group], dict) else whole


def _without(composed: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """What was inherited. Nested mappings were merged, so those are taken over from the composition."""
    own |= {key: composed[key] for key, value in own.items() if isinstance(value, dict) and key in composed}
    return {key: value for key, value in composed.items() if key not in own}
