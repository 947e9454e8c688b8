"""An option's file, joined to the code it names: which keys it has, and the parts that their values make."""

import inspect
import itertools
import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from enum import Enum
from pathlib import Path
from typing import Any

from shrinklab.bench.common.errors import InputError, unknown
from shrinklab.bench.common.secrets import scrubbed
from shrinklab.estimators.core.fit_function import fit_options, is_fit_function
from shrinklab.estimators.core.method import method_options
from shrinklab.estimators.core.options import REQUIRED, Option, options_of, parameters_of
from shrinklab.simulations.design import Design

from .building import build_estimator, nested_defaults
from .flags import as_meant, with_flags
from .inputs import named_files
from .interpolation import fingerprint, interpolates, is_private, resolved, secrets, texts, variables
from .library import Library
from .nesting import DELETED, is_missing, leaves, merged, updated, value_at
from .overrides import Approximate, Axis
from .plan import Keys, Part, digest, shown
from .plugins import Packages, Sources, fingerprints, gather, locate, serve
from .r_scripts import RScript, as_key, files_of, is_r, with_r_target
from .reading import plain, typed

_LOCATORS = tuple(f"hydra.utils.get_{what}" for what in ("method", "static_method", "class", "object"))
_ABOUT = ("_target_", "label", "help")
Layers = Sequence[Mapping[str, Axis]]


@contextmanager
def blaming(culprit: str, hidden: set[str] | None = None) -> Iterator[None]:
    """Whatever goes wrong inside, users' own code included, is bad input and is reported in one message."""
    try:
        yield
    except (Exception, SystemExit) as error:
        cause = error.__cause__ or error
        reason = str(cause) if isinstance(cause, ValueError) else f"{type(cause).__name__}: {cause}"
        refusal = InputError(scrubbed(f"{culprit}: {reason}" if culprit else reason, hidden or ()))
        refusal.advised = {key: scrubbed(word, hidden or ()) for key, word in getattr(cause, "advised", {}).items()}
        raise refusal from None


def targets_in(value: object) -> Iterator[str]:
    if isinstance(value, dict) and "_target_" in value:
        yield str(value["_target_"])
        if value["_target_"] in _LOCATORS:
            yield from texts([value.get("path"), value.get("_args_")])
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from targets_in(inner)


class PartSpec:
    def __init__(self, library: Library, group: str, name: str) -> None:
        self.group, self.name, self._roots = group, name, library.roots
        layers, path = library.layers(group, name), library.path(group, name)
        if group == "estimator":
            confs = [*library.folders[:-1], Path.cwd() / "conf"]  # the file may have come with a merged study
            layers = with_r_target(layers, path, [*library.roots[::-1], *(one / group for one in confs)])
        about = {key: layer[key] for layer in layers for key in _ABOUT if key in layer and not is_missing(layer[key])}
        self.target, self.help = str(about.get("_target_", "")), str(about.get("help") or "")
        if "." not in self.target.strip(".") and not is_r(self.target):
            raise InputError(f"{path} needs a line such as `_target_: my_module.MyMethod`, naming a class or function.")
        self.label = str(
            layers[-1].get("label")
            or (about.get("label") if len(library.files(group).get(name, ())) > 1 else "")
            or name
        )
        self._layers = [{key: value for key, value in layer.items() if key not in _ABOUT} for layer in layers]
        self.sources: Sources = {}
        self.packages: Packages = {}
        self._code: dict[tuple[str, ...], dict[str, str]] = {}
        self.code: Any = None
        self._script: RScript | None = None
        self.is_design = self.is_sklearn = False
        with blaming(f"{path}: cannot load {self.target.removeprefix('r:')}"):
            self.options = self._open_script() if is_r(self.target) else self._open_code()
        self.defaults = {key: option.default for key, option in self.options.items() if self._is_filled(option)}
        given: Keys = {}
        for layer in self._layers:
            given = merged(given, layer)
            with blaming(str(path)):
                self._apply(self.defaults, [(key, given[key]) for key in layer])
        if self.is_sklearn:
            self._add_nested_parameters()

    def _open_code(self) -> dict[str, Option]:
        self._load([self.target, *targets_in(self._layers)])
        self.code = locate(self.target)
        if not callable(self.code):
            raise ValueError("it is not a class or a function.")
        self.is_design = inspect.isclass(self.code) and issubclass(self.code, Design)
        self.is_sklearn = self.group == "estimator" and not (hasattr(self.code, "traits") or is_fit_function(self.code))
        return self._schema()

    def _open_script(self) -> dict[str, Option]:
        self._script = RScript(self.target, self._roots, [key for layer in self._layers for key in layer])
        self._layers = [{as_key(key): value for key, value in layer.items()} for layer in self._layers]
        return self._script.options

    def _load(self, targets: Sequence[str]) -> dict[str, str]:
        """Import the targets. Returns a fingerprint of each module and package that they need."""
        names = tuple(sorted(set(targets)))
        if names not in self._code:
            serve(gather(names, self._roots)[0])
            before = list(sys.path)
            for name in names:
                locate(name)
            self._roots += [Path(added).resolve() for added in sys.path if added not in before]  # a plug-in's own doing
            sources, packages = gather(names, self._roots)
            self._code[names] = fingerprints(sources, packages)
            self.sources, self.packages = self.sources | sources, self.packages | packages
            serve(sources)
        return self._code[names]

    def _schema(self) -> dict[str, Option]:
        if self.is_sklearn:
            parameters = parameters_of(self.code).values()
            named = {p.name: Option(p.default) for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)}
            free = any(p.kind == p.VAR_KEYWORD for p in parameters)
            extra = [key for layer in self._layers for key in layer if free or "__" in key or key == "_args_"]
            return dict.fromkeys(extra, Option(None)) | named
        if self.group == "estimator" and is_fit_function(self.code):
            return fit_options(self.code)
        if self.group == "estimator":
            return dict(method_options(self.code))
        return dict(options_of(self.code, 0 if self.is_design else 1))

    def _is_filled(self, option: Option) -> bool:
        """Defaults are written out, except a library's, whose version already names them, and those that R fills in."""
        is_plain = isinstance(option.default, int | float | str | list | tuple | None)
        return is_plain and not (self.is_sklearn or self._script)

    def _add_nested_parameters(self) -> None:
        """A pipeline's steps have keys such as `lasso__alpha`. If it cannot be built yet, `part` will say why."""
        with suppress(Exception):
            model = build_estimator(self.target, resolved(self.group, self.defaults, {}))
            self.options = {key: Option(value) for key, value in model.get_params().items()} | self.options

    def has(self, key: str) -> bool:
        return key.partition(".")[0] in self.options

    def _usual(self, key: str) -> object:
        """A key's value in the option's file, or else the default of the code that takes it."""
        head, *path = key.split(".")
        value = self.defaults.get(head, self.options[head].default)
        for step in path:
            value = value_at(value, [step], nested_defaults(value).get(step))
        return value

    def _apply(self, keys: Keys, given: Sequence[tuple[str, object]]) -> None:
        named = {key for key, value in given if value is not DELETED}
        for key, value in given:
            if not self.has(key):
                raise unknown(f"key of {self.group}={self.name}", key, self.options)
            head, dot, inner = key.partition(".")
            if dot and not (isinstance(keys.get(head), dict | list | tuple) or interpolates(keys.get(head))):
                raise InputError(
                    f"{self.group}.{head} of {self.group}={self.name} is no list or mapping, so it has no '{inner}'. "
                    "Give its whole value."
                )
            others = [other for other in self._rivals(key) if other not in named]
            if value is DELETED and key in self.options:
                unset = all(keys.get(other) is None for other in self._rivals(key) if other != key)
                for name in {key, *(others if unset else ())}:
                    keys.pop(name, None)
                    keys |= {name: self.options[name].default} if self._is_filled(self.options[name]) else {}
                continue
            if value is not None:
                keys.update(dict.fromkeys(others))
            try:
                keys.update(updated(keys, key.split("."), self._read(key, value)))
            except LookupError as error:
                raise InputError(f"{self.group}.{key}: {error}.") from None

    def _rivals(self, key: str) -> list[str]:
        """The keys that are unset when this one is given, and maybe itself."""
        replaced = filter(self.has, self.code.replaces.get(key, ())) if self.is_design else ()
        return [*(other for pair in getattr(self.code, "exclusive", ()) if key in pair for other in pair), *replaced]

    def axes(self, layers: Layers) -> list[tuple[str, Sequence[object]]]:
        """The values that the layers give for this option's keys, in order. Mappings merge, so a key can recur."""
        axes: list[tuple[str, Sequence[object]]] = []
        for layer in layers:
            prefix = f"{self.group}."
            given = {key.removeprefix(prefix): axis for key, axis in layer.items() if key.startswith(prefix)}
            given = {key: axis for key, axis in given.items() if self.has(key)}
            beaten = {other for key, axis in given.items() if not axis.deleted for other in self._rivals(key)}
            axes = [(key, values) for key, values in axes if key not in beaten]
            for key, axis in given.items():
                values = self._values(key, axis)
                unset = {other for other, its in axes if len(its) == 1 and is_missing(its[0])}
                axes = [step for step in axes if not (step[0] in unset and f"{key}.".startswith(f"{step[0]}."))]
                is_inner_deletion = axis.deleted and "." in key
                if not is_inner_deletion and (isinstance(values, range) or dict not in map(type, values)):
                    axes = [(other, its) for other, its in axes if not f"{other}.".startswith(f"{key}.")]
                axes.append((key, values))
        return axes

    def _values(self, key: str, axis: Axis) -> Sequence[object]:
        if axis.deleted:
            return [DELETED]
        if axis.pattern is not None:
            raise InputError(f"{self.group}.{key}: glob chooses among a group's options, not among a key's values.")
        if not axis.listed:
            return axis.values
        option = self.options.get(key, Option(None))
        if all(isinstance(value, list) for value in axis.values):  # a sweep, unless they can only be a matrix's rows
            whole = option.accepts(plain(axis.values)) and not option.accepts(plain(axis.values[0]))
        elif option.annotation is Any:
            whole = isinstance(self._usual(key), list | tuple) or self._needs_whole(key, plain(axis.values))
        else:
            whole = option.accepts(plain(axis.values))
        return [axis.values] if whole else axis.values

    def _needs_whole(self, key: str, values: list[object]) -> bool:
        """Whether scikit-learn's own check of a key takes this list. If it takes the entries too, the user must say."""
        if not self.is_sklearn or not self._builds(key, values) or self._builds(key, object()):
            return False
        if all(self._builds(key, value) for value in values):
            entries = ",".join(map(shown, values))
            raise InputError(
                f"{self.group}.{key} of {self.name} takes a list or a single value, so [{entries}] is ambiguous. "
                f"Write [[{entries}]] for one list, or choice({entries}) to sweep."
            )
        return True

    def _builds(self, key: str, value: object) -> bool:
        with suppress(Exception):
            build_estimator(self.target, resolved(self.group, updated(self.defaults, key.split("."), value), {}))
            return True
        return False

    def count(self, layers: Layers) -> int:
        return math.prod(len(values) for _, values in self.axes(layers))

    def variants(self, layers: Layers) -> Iterator[Keys]:
        """The keys of each combination of swept values, not yet resolved or checked."""
        axes = self.axes(layers)
        for values in itertools.product(*(values for _, values in axes)):
            keys = dict(self.defaults)
            self._apply(keys, [(key, value) for (key, _), value in zip(axes, values, strict=True)])
            yield keys

    def _read(self, key: str, value: object) -> object:
        option = self.options.get(key, Option(None))
        if not isinstance(value, Approximate):
            return as_meant(value, option)
        whole = type(self._usual(key)) is int if option.annotation is Any else not option.accepts(value)
        return round(value) if whole and value >= 1 else float(value)

    def part(self, keys: Keys, context: Keys) -> tuple[Part, Keys]:
        """The checked part, and its values with those from the environment filled in."""
        with blaming("", secrets([dict(keys), dict(context)])):
            for name, leaf in leaves(keys, self.group):
                if is_missing(leaf):
                    raise ValueError(f"{self.group}={self.name} needs a value for {name}, which is ???.")
            values = resolved(self.group, keys, context)
            code = self._script.inputs if self._script else self._load([self.target, *targets_in(values)])
            for key, option in self.options.items():
                if key in values:
                    if option.annotation is Any and _takes_no_text(option.default) and variables(keys[key]):
                        values[key] = plain(typed(str(values[key])))  # the environment holds only text
                    if option.annotation is Any or isinstance(values[key], dict):
                        values[key] = with_flags(with_flags(values[key], option.default), self.defaults.get(key))
                    values[key] = option.checked(f"{self.group}.{key}", values[key])
                elif option.default is REQUIRED and "_args_" not in values:
                    if self.is_sklearn and key in ("X", "sample"):
                        raise ValueError(
                            f"{self.target} should take X and y, make a scikit-learn estimator, or be marked "
                            "with @method."
                        )
                    about = f" ({option.help})" if option.help else ""
                    raise ValueError(f"{self.group}={self.name} needs a value for {self.group}.{key}{about}.")
            bound = self._script.bound(values) if self._script else values
        public = {
            key: keys[key] if is_private(keys[key], keys, context) else _as_yaml(value) for key, value in values.items()
        }
        hidden = secrets([dict(keys), dict(context)])
        is_ours = self.target.startswith("shrinklab.")
        files = files_of(bound) if self._script else {} if is_ours else named_files(values)
        inputs = code | {scrubbed(name, hidden): content for name, content in files.items()}
        environment = fingerprint({key: values[key] for key in values if is_private(keys[key], keys, context)})
        identity = "R" if self._script else self.target  # what a script holds matters, and not where it is kept
        part_digest = digest(identity, _as_yaml(values), code, list(files.values()))
        return Part(self.name, self.label, self.target, public, part_digest, inputs, environment, self.help), bound


def _takes_no_text(default: object) -> bool:
    """Going by a key's default. That of a number which scikit-learn is retiring, such as `C`, is "deprecated"."""
    return type(default) in (bool, int, float) or (isinstance(default, str) and default == "deprecated")


def _as_yaml(value: object) -> object:
    """A checked value in the types that a plan can store: a path or a member of an Enum becomes what was typed."""
    if isinstance(value, Mapping):
        return {key: _as_yaml(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_as_yaml(inner) for inner in (value if isinstance(value, Sequence) else sorted(value, key=repr))]
    if isinstance(value, Enum):
        return _as_yaml(value.value)
    return value if isinstance(value, int | float | str | None) else str(value)
