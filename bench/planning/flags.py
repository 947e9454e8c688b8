"""Words such as `no` and `off`, which are text for one key and a flag's value for another."""

from itertools import chain, repeat
from typing import Any

from shrinklab.estimators.core.options import Option

from .building import nested_defaults
from .nesting import leaves
from .reading import FLAGS, Ambiguous, plain


def as_meant(value: object, option: Option) -> Any:
    """A file's unquoted words as Hydra reads them, unless the key takes text."""
    if not any(isinstance(leaf, Ambiguous) for _, leaf in leaves(value)):
        return plain(value)
    read = plain(_as_hydra_reads(value))
    if option.annotation is Any:
        usual = [leaf for _, leaf in leaves(option.default)]
        suits = not (usual and all(isinstance(leaf, str) for leaf in usual))
    else:
        suits = option.accepts(read) and _count_flags(option.checked("", read)) >= _count_flags(read)
    return read if suits else plain(value)


def with_flags(value: Any, usual: Any) -> Any:
    """Where the usual value is true or false, so is `yes` or `no`, wherever it came from."""
    if isinstance(value, dict):
        usual = nested_defaults(value) | (usual if isinstance(usual, dict) else {})
        return {key: with_flags(inner, usual.get(key)) for key, inner in value.items()}
    if isinstance(value, list):
        usual = chain(usual if isinstance(usual, list | tuple) else (), repeat(None))
        return list(map(with_flags, value, usual, strict=False))
    return FLAGS.get(value.lower(), value) if isinstance(value, str) and isinstance(usual, bool) else value


def _as_hydra_reads(value: object) -> object:
    if isinstance(value, dict):
        return {key: _as_hydra_reads(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_as_hydra_reads(inner) for inner in value]
    return value.reading if isinstance(value, Ambiguous) else value


def _count_flags(value: object) -> int:
    return sum(isinstance(leaf, bool) for _, leaf in leaves(value))
