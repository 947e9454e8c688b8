"""Nested values, merged and changed by OmegaConf's rules. Its own containers would drop the marks on our text."""

from collections.abc import Iterator, Sequence
from typing import Any

MISSING = "???"
DELETED = object()


def is_missing(value: object) -> bool:
    return isinstance(value, str) and value == MISSING


def merged(earlier: Any, later: Any) -> Any:
    """Mappings are merged key by key, and `???` leaves a value as it was. Anything else is replaced."""
    if isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | {key: merged(earlier[key], value) if key in earlier else value for key, value in later.items()}
    return earlier if is_missing(later) else later


def nested(path: Sequence[str], value: Any) -> Any:
    return {path[0]: nested(path[1:], value)} if path else value


def value_at(content: object, path: Sequence[str], default: object) -> object:
    """What is at a path of keys and list positions."""
    for step in path:
        places = {str(i): item for i, item in enumerate(content)} if isinstance(content, list) else content
        if not isinstance(places, dict) or step not in places:
            return default
        content = places[step]
    return content


def updated(content: Any, path: Sequence[str], value: Any) -> Any:
    """A copy with the value set at a path of keys and list positions, or with that place `DELETED`."""
    if isinstance(content, str) and content.startswith("${") and (path or isinstance(value, dict)):
        raise LookupError(f"keys cannot be merged into {content}. Write out the mapping that it stands for")
    if not path and isinstance(content, dict) and isinstance(value, dict):
        changed = (key for key in value if not (key in content and is_missing(value[key])))
        return content | {key: updated(content.get(key), (), value[key]) for key in changed}
    if not path:
        return value
    place: Any = path[0]
    copy: Any
    if isinstance(content, list | tuple):
        if not (place.removeprefix("-").isdecimal() and -len(content) <= int(place) < len(content)):
            raise LookupError(f"'{place}' is not a position in a list of {len(content)}")
        copy, place = list(content), int(place)
    else:
        copy = dict(content) if isinstance(content, dict) else {}
        if place not in copy and value is DELETED:
            raise LookupError(f"there is no '{place}' to delete")
        copy.setdefault(place, None)
    copy[place] = updated(copy[place], path[1:], value)
    if copy[place] is DELETED:
        del copy[place]
    return copy


def leaves(value: object, name: str = "") -> Iterator[tuple[str, object]]:
    """Each innermost value, with its dotted name."""
    if isinstance(value, dict | list | tuple):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, f"{name}.{key}" if name else str(key))
    else:
        yield name, value
