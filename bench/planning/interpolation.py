"""OmegaConf's `${…}`: keys that follow other keys, and values from the environment, which are never written down."""

import math
import os
import re
from collections.abc import Iterator, Mapping
from typing import cast

lazy from omegaconf import OmegaConf
lazy from omegaconf.errors import OmegaConfBaseException

from shrinklab.bench.common.errors import InputError

from .nesting import updated
from .plan import Keys, digest

_FROM_ENVIRONMENT = re.compile(r"\$\{\s*oc\.env\s*:\s*['\"]?([^\s,}'\"]+)")
_RESOLVERS = {"mul": lambda *factors: math.prod(map(float, factors)), "pow": math.pow, "round": round}


def texts(value: object) -> Iterator[str]:
    """Every string in a nested value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list):
        for inner in value.values() if isinstance(value, Mapping) else value:
            yield from texts(inner)


def interpolates(value: object) -> bool:
    return any("${" in text for text in texts(value))


def variables(value: object) -> set[str]:
    """The environment variables that a value reads."""
    return {name for text in texts(value) for name in _FROM_ENVIRONMENT.findall(text)}


def secrets(value: object) -> set[str]:
    return {os.environ[name] for name in variables(value) if name in os.environ}


def resolved(group: str, keys: Keys, context: Keys) -> Keys:
    """A group's keys with their interpolations filled in, from themselves and from the groups in `context`."""
    if not interpolates(keys):
        return dict(keys)
    try:
        return cast(Keys, resolved_key(group, dict(keys), context))
    except InputError as error:
        if "Interpolation key" not in str(error):
            raise
        raise InputError(f"{error} It can refer to these: {', '.join([group, *context])}.") from None


def resolved_key(key: str, value: object, context: Keys) -> object:
    """The value of a dotted key, with its interpolations filled in."""
    if any("${" in name for name in variables(value)):  # we could not tell which value to keep secret
        raise InputError(f"{key}: write out the variable's name in ${{oc.env:…}}; it cannot come from another key.")
    for name, resolver in _RESOLVERS.items():
        if not OmegaConf.has_resolver(name):
            OmegaConf.register_new_resolver(name, resolver)  # type: ignore[arg-type]
    try:
        head, *rest = key.split(".")
        content = {**context, head: updated(context.get(head), rest, value) if rest else value}
        found = OmegaConf.select(OmegaConf.create(content, flags={"allow_objects": True}), key, throw_on_missing=True)
        return OmegaConf.to_container(found, resolve=True) if OmegaConf.is_config(found) else found
    except (OmegaConfBaseException, RecursionError) as error:
        culprit = getattr(error, "full_key", None) or key
        raise InputError(f"{culprit} cannot be resolved: {str(error).splitlines()[0]}.") from None


def is_private(value: object, keys: Keys, context: Keys) -> bool:
    """Whether a value reads the environment, or may refer to a key that does."""
    return bool(variables(value) or (interpolates(value) and variables([keys, context])))


def fingerprint(hidden: Keys) -> str:
    """A short hash of the values that a plan does not show, or nothing if there are none."""
    return digest(hidden)[:8] if hidden else ""
