"""The config files: the user's folder first, then ours."""

from collections import defaultdict
from functools import reduce
from pathlib import Path

from shrinklab import conf
from shrinklab.bench.common.errors import InputError, unknown

from .nesting import is_missing, merged, nested
from .plan import Keys
from .reading import package_of, plain, read_yaml

BUILT_IN = Path(conf.__file__).parent
PARTS = ("design", "estimator", "criterion", "measure")
CONFIG_GROUPS = (*PARTS, "study", "claim", "book")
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
        self.defined: dict[str, dict[str, list[Keys]]] = defaultdict(dict)
        """By group and name, the layers of the options that were given as objects. They hide any file."""
        self._files: dict[str, dict[str, list[Path]]] = {}

    def files(self, group: str) -> dict[str, list[Path]]:
        """Each option's files, the one that wins first. An option in a sub-folder is named `folder/option`."""
        if group not in self._files:
            found: dict[str, list[Path]] = {}
            for folder in self.folders:
                for path in sorted((folder / group).glob("*" if group in ("claim", "book", "") else "**/*")):
                    name = path.relative_to(folder / group).with_suffix("").as_posix()
                    if path.suffix.lower() in (".yaml", ".yml") and "/." not in f"/{name}":
                        if any(other.parent == path.parent for other in found.get(name, [])):
                            raise InputError(f"{path.parent} has two files for '{path.stem}'. Keep one.")
                        found.setdefault(name, []).append(path)
            self._files[group] = dict(sorted(found.items()))
        return self._files[group]

    def path(self, group: str, name: str) -> Path:
        if name in self.defined[group]:
            return Path(f"{group}={name}")
        if is_missing(name):
            raise InputError(f"{group} is ???, so it needs a value. Write {group}=OPTION.")
        if name not in self.files(group):
            raise unknown(group, name, self.files(group))
        return self.files(group)[name][0]

    def read(self, group: str, name: str) -> Keys:
        return read_yaml(self.path(group, name), _TEXT_KEYS.get(group))

    def layers(self, group: str, name: str, path: Path | None = None) -> list[Keys]:
        """An option's content, in layers of which the last wins. With `path`, that file stands for the option.

        Beneath the file itself lies its Hydra `defaults` list or, if it names no target, our file of the same name.
        """
        if name in self.defined[group]:
            return self.defined[group][name]
        own, paths = f"{group}/{name}", [path] if path else self.files(group).get(name) or [self.path(group, name)]
        content = read_yaml(paths[0], _TEXT_KEYS.get(group))
        if "defaults" not in content:
            return self._placed(group, paths, content, _package(group, paths[0]) or group)
        layers: list[Keys] = []
        chosen: set[str] = set()
        for config, package in self._defaults_list(group, name, paths[0], path):
            of_group, _, option = config.partition("/")
            if _is_choice(group, of_group):
                if package not in (of_group, f"{group}.{of_group}") or of_group in chosen:
                    raise InputError(
                        f"{paths[0]}: its defaults can choose one {of_group}, and no package for it, so not "
                        f"'{config}@{package}'. For several, write `{of_group}: [a, b]` outside the defaults."
                    )
                self._check_order(paths[0], layers, of_group, option)
                chosen.add(of_group)
                layers.append({of_group: option})
            else:
                files = paths if config == own else self._found(config, path)
                layers += self._placed(group, files, read_yaml(files[0], _TEXT_KEYS.get(group)), package)
        return layers

    def merged(self, group: str, name: str) -> Keys:
        return reduce(merged, self.layers(group, name), {})

    def _found(self, config: str, by_path: Path | None) -> list[Path]:
        """The files for an entry of a defaults list. A study given by its path can also build on those beside it."""
        group, _, name = config.partition("/") if "/" in config else ("", "", config)
        beside = [by_path.parent / f"{name}{end}" for end in (".yaml", ".yml")] if by_path and group == "study" else []
        known = [] if group == ".." else self.files(group).get(name, [])
        return known or [path for path in beside if path.is_file()]

    def _placed(self, group: str, paths: list[Path], content: Keys, package: str) -> list[Keys]:
        """A file's keys where its package puts them, as seen from the group. A study's keys are the global ones."""
        place = [word for word in package.split(".") if word not in ("", "_global_")]
        keys = nested(place, {key: value for key, value in content.items() if key != "defaults"})
        if group == "study":
            return [keys[group] if place[:1] == [group] else keys]
        if stray := [key for key, value in keys.items() if key != group or not isinstance(value, dict)]:
            raise InputError(
                f"{paths[0]}: `@package {package or '_global_'}` puts '{stray[0]}' outside the {group}'s keys. "
                "Only a study can set others."
            )
        keys = keys.get(group, {})
        builds_on_ours = group in PARTS and paths[1:] and "_target_" not in keys and "defaults" not in content
        return [read_yaml(paths[1]), keys] if builds_on_ours else [keys]

    def _check_order(self, path: Path, layers: list[Keys], group: str, name: str) -> None:
        """Hydra lets an option overwrite the keys that came before it. Here a study's keys always win."""
        earlier = [key for layer in layers if isinstance(keys := layer.get(group), dict) for key in keys]
        if lost := [key for key in earlier if key in self.merged(group, name)]:
            raise InputError(
                f"{path}: `/{group}: {name}` in its defaults would overwrite {group}.{lost[0]}. "
                "Move it to the head of the list."
            )

    def _defaults_list(self, group: str, name: str, path: Path, by_path: Path | None) -> list[tuple[str, str]]:
        from .composition import Outline, composed

        def outline(config: str) -> Outline | None:
            files = [path] if config == f"{group}/{name}" else self._found(config, by_path)
            of_group = config.partition("/")[0]
            if not files or of_group == "hydra":
                return None
            if _is_choice(group, of_group):
                return None, []
            defaults = plain(read_yaml(files[0]).get("defaults", []))
            return _package(of_group, files[0]), defaults

        is_global = group == "study" and _package(group, path) in (None, group)
        try:
            return composed(f"{group}@_global_" if is_global else group, name, outline)
        except InputError:
            raise
        except RecursionError:
            raise InputError(f"{path}: its defaults lead back to a file that they came from.") from None
        except Exception as error:  # Hydra and OmegaConf each have their own
            reason = str(error).strip().partition("\n")[0]
            raise InputError(f"{path}: its defaults cannot be composed. {reason}") from None


def _is_choice(group: str, of_group: str) -> bool:
    """A study's `- /design: wide` chooses that option. Any other entry of a defaults list is built on."""
    return group not in PARTS and of_group != group and of_group in CONFIG_GROUPS


def _package(group: str, path: Path) -> str | None:
    package = package_of(path)
    return group if package == "_group_" else package
