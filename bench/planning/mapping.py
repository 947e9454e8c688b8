"""A study given as a Python mapping, whose options may be objects."""

import inspect
import re
from collections.abc import Mapping, MappingView
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from shrinklab.bench.common.errors import InputError
from shrinklab.bench.common.secrets import is_credential

from .library import PARTS, Library
from .objects import is_model, target_of
from .plan import Keys
from .reading import Plain
from .specs import blaming
from .study import FILE_KEYS, Study, axes_of, study_from, study_with

_LONGEST_SHOWN = 400


def study_of(mapping: Mapping[str, Any], library: Library) -> Study:
    """It has the keys of a study file; or `study` and overrides. Its objects are added to the library."""
    if not all(isinstance(key, str) for key in mapping):
        raise InputError("A mapping's keys should be text, such as 'design.n'.")
    mapping = {key: list(value) if isinstance(value, MappingView) else value for key, value in mapping.items()}  # type: ignore[call-overload]
    content = _Reader(library, mapping).keys(mapping)
    if "study" not in content and not any(key.startswith("+") for key in content):
        return study_from([content], Path("the mapping"))
    if rows := [key for key in FILE_KEYS if key in content]:
        raise InputError(f"`{rows[0]}` cannot be given beside `study` or a key with +. Put it in the study's file.")
    return study_with(axes_of(content), library)


def _is_object(value: object) -> bool:
    return callable(value) or is_model(value)


def name_of(thing: Any) -> str:
    """Its function's or class's name. A lambda has that of a variable that holds it, if there is one."""
    while isinstance(thing, partial):
        thing = thing.func
    name = getattr(thing, "__name__", type(thing).__name__)
    if name == "<lambda>":
        return next((key for key, value in thing.__globals__.items() if value is thing and key[0] != "_"), "lambda")
    return name


def as_typed(value: Any) -> str:
    """A value as Python, with its functions by name, and long ones cut short."""
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{key!r}: {as_typed(inner)}' for key, inner in value.items())}}}"
    if isinstance(value, list | tuple) and any(_is_object(one) or isinstance(one, Mapping) for one in value):
        return f"[{', '.join(map(as_typed, value))}]"
    if isinstance(value, partial):
        given = [*map(as_typed, (value.func, *value.args)), *(f"{k}={as_typed(v)}" for k, v in value.keywords.items())]
        return f"partial({', '.join(given)})"
    if _is_object(value) and hasattr(value, "__name__"):
        return name_of(value)
    text = " ".join(repr(value.tolist() if isinstance(value, np.ndarray | np.generic) else value).split())
    text = re.sub(r"(\w+)='[^']*'", lambda given: f"{given[1]}='***'" if is_credential(given[1]) else given[0], text)
    if " at 0x" in text or len(text) > _LONGEST_SHOWN:
        return f"{name_of(value)}(...)" if _is_object(value) else "..."
    return text


def _leaves(value: object) -> list[object]:
    if isinstance(value, Mapping | list | tuple):
        return [leaf for inner in (value.values() if isinstance(value, Mapping) else value) for leaf in _leaves(inner)]
    return [value]


def _keys(value: object) -> list[str]:
    if isinstance(value, Mapping):
        return [*map(str, value), *_keys(list(value.values()))]
    return [key for inner in value for key in _keys(inner)] if isinstance(value, list | tuple) else []


class _Reader:
    """Turns values into what a YAML file would have given."""

    def __init__(self, library: Library, mapping: Mapping[str, Any]) -> None:
        self._library, leaves = library, _leaves(mapping)
        self._words = {word for leaf in leaves if isinstance(leaf, str) for word in leaf.split(",")}
        self._objects = list({id(leaf): leaf for leaf in leaves if _is_object(leaf)}.values())
        self._keys = {re.split(r"\.|__", key)[-1] for key in _keys(mapping)}
        self._names: dict[tuple[str, int], str] = {}

    def keys(self, mapping: Mapping[str, Any]) -> Keys:
        content: Keys = {}
        for key, value in mapping.items():
            if (group := key.removeprefix("+")) in PARTS:
                content[key] = self._options(group, value)
            elif key in ("together", "methods") and isinstance(value, list | tuple | Mapping):
                rows = [value] if isinstance(value, Mapping) else value
                read = [self.keys(row) if isinstance(row, Mapping) else row for row in rows]
                content[key] = read[0] if isinstance(value, Mapping) else read
            else:
                content[key] = _plain(key, value)
        return content

    def _options(self, group: str, value: Any) -> object:
        if isinstance(value, Mapping) and not self._gives_names(group, value):
            keys = {key: _plain(f"{group}.{key}", inner) for key, inner in value.items() if key != "name"}
            return ({"name": self._options(group, value["name"])} if "name" in value else {}) | keys
        if isinstance(value, Mapping):
            return [self._define(group, str(name), thing, str(name)) for name, thing in value.items()]
        if isinstance(value, list | tuple):
            options = [self._options(group, one) for one in value]
            return [name for one in options for name in (one if isinstance(one, list) else [one])]
        if _is_object(value):
            return self._named(group, value)
        return Plain(value) if isinstance(value, str) else _plain(group, value)

    def _gives_names(self, group: str, value: Mapping[str, Any]) -> bool:
        """As against the group's keys."""
        known = self._library.files(group)
        are_options = bool(value) and all(isinstance(one, str) and one in known for one in value.values())
        return "name" not in value and (are_options or any(map(_is_object, value.values())))

    def _named(self, group: str, thing: object) -> str:
        """Of those that share a name, the later get a number, and each is labelled by how it was made.

        That label would be false if a key of the study set one of its arguments.
        """
        if (group, id(thing)) not in self._names:
            base, taken = name_of(thing), self._words | self._library.defined[group].keys()
            names = (base, *(f"{base}_{number}" for number in range(2, len(taken) + 3)))
            name = next(name for name in names if name not in taken)
            shown = [as_typed(other) for other in self._objects if name_of(other) == base]
            is_true = not any(re.search(rf"\b{re.escape(key)}=", as_typed(thing)) for key in self._keys)
            label = as_typed(thing) if is_true and len(shown) > 1 and shown.count(as_typed(thing)) == 1 else name
            self._names[group, id(thing)] = self._define(group, name, thing, label)
        return self._names[group, id(thing)]

    def _define(self, group: str, name: str, thing: object, label: str) -> str:
        if isinstance(thing, str):
            layers = [*self._library.layers(group, thing), {"label": label}]
        elif not _is_object(thing) or (is_model(thing) and group != "estimator"):
            raise InputError(f"{group}={name} should be a function or an option's name, not {as_typed(thing)}.")
        else:
            with blaming(f"{group}={name}"):
                about = _about_model(thing) if is_model(thing) else _first_line(thing)
                layers = [{"_target_": target_of(thing), "label": label, "help": about}]
        if self._library.defined[group].setdefault(name, layers) != layers:
            raise InputError(f"Two different {group}s are both called '{name}'. Rename one.")
        return name


def _about_model(model: object) -> str:
    package = type(model).__module__.partition(".")[0]
    return f"The estimator was {as_typed(model)}" + (f", from {package}." if package != "__main__" else ".")


def _first_line(function: object) -> str:
    return "" if isinstance(function, partial) else (inspect.getdoc(function) or "").partition("\n")[0]


def _plain(key: str, value: Any) -> object:
    if isinstance(value, Mapping):
        return {str(name): _plain(key, inner) for name, inner in value.items()}
    if hasattr(value, "to_numpy"):
        value = value.to_numpy()
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple | range):
        return [_plain(key, inner) for inner in value]
    if isinstance(value, str) and re.fullmatch(r"(range|logrange|choice|interval)\(.*\)", value):
        return Plain(value)
    if isinstance(value, Path):
        return str(value)
    if not isinstance(value, int | float | str | None):
        raise InputError(
            f"{key} takes numbers, text and lists, not a {type(value).__name__}. To give an object to a function, use "
            "functools.partial, and list one for each value."
        )
    return value
