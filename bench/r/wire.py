"""Values in R's own serialization format (R Internals, section 1.8), so that they cross as data and to the last bit."""

import struct
from collections.abc import Mapping, Sequence
from typing import Any, BinaryIO

import numpy as np

_SYMBOL, _PAIR, _CHARACTERS, _LOGICAL, _INTEGER, _DOUBLE, _STRINGS, _LIST = 1, 2, 9, 10, 13, 14, 16, 19
_NULL, _REFERENCE = 254, 255
_HAS_ATTRIBUTES, _HAS_TAG, _IS_UTF8 = 1 << 9, 1 << 10, 1 << 15
_HEADER = b"X\n" + struct.pack(">3i", 2, 0x030500, 0x020300)  # big-endian, version 2


def encoded(value: object) -> bytes:
    """Every number is a double. A list of one type is a vector, one of equal rows a matrix, and any other a list."""
    return _HEADER + _item(value)


def _integers(*values: int) -> bytes:
    return struct.pack(f">{len(values)}i", *values)


def _characters(text: str) -> bytes:
    return _integers(_CHARACTERS | _IS_UTF8, len(text.encode())) + text.encode()


def _attribute(name: str, value: bytes) -> bytes:
    return _integers(_PAIR | _HAS_TAG, _SYMBOL) + _characters(name) + value + _integers(_NULL)


def _item(value: object) -> bytes:
    if value is None:
        return _integers(_NULL)
    if isinstance(value, np.ndarray):
        numbers = value.astype(">f8").tobytes("F")
        if value.ndim < 2:
            return _integers(_DOUBLE, value.size) + numbers
        shape = _attribute("dim", _integers(_INTEGER, value.ndim, *value.shape))
        return _integers(_DOUBLE | _HAS_ATTRIBUTES, value.size) + numbers + shape
    if isinstance(value, Mapping):
        names = _attribute("names", _integers(_STRINGS, len(value)) + b"".join(_characters(str(key)) for key in value))
        return _integers(_LIST | _HAS_ATTRIBUTES, len(value)) + b"".join(map(_item, value.values())) + names
    if isinstance(value, list | tuple):
        return _vector(value)
    return _vector([value if isinstance(value, int | float) else str(value)])


def _vector(values: Sequence[Any]) -> bytes:
    if _are_numbers(values):
        return _item(np.array(values, float))
    if all(isinstance(value, bool) for value in values):
        return _integers(_LOGICAL, len(values), *values)
    if all(isinstance(value, str) for value in values):
        return _integers(_STRINGS, len(values)) + b"".join(map(_characters, values))
    if all(isinstance(row, list) and _are_numbers(row) and len(row) == len(values[0]) for row in values):
        return _item(np.array(values, float))
    return _integers(_LIST, len(values)) + b"".join(map(_item, values))


def _are_numbers(values: Sequence[object]) -> bool:
    return all(isinstance(value, int | float) and not isinstance(value, bool) for value in values)


def decoded(stream: BinaryIO) -> Any:
    """A named list is a dict, strings are a list, and numbers are an array, however few."""
    stream.read(len(_HEADER))
    return _Reader(stream).item()


class _Reader:
    def __init__(self, stream: BinaryIO) -> None:
        self._read = stream.read
        self._symbols: list[str] = []

    def _integer(self) -> int:
        return int.from_bytes(self._read(4), signed=True)

    def item(self) -> Any:
        flags = self._integer()
        kind = flags & 255
        if kind == _NULL:
            return None
        if kind == _REFERENCE:
            return self._symbols[(flags >> 8) - 1]
        if kind == _SYMBOL:
            self._symbols.append(self.item())
            return self._symbols[-1]
        if kind == _PAIR:
            return {self.item(): self.item()} | (self.item() or {})
        if kind == _CHARACTERS:
            return self._read(max(self._integer(), 0)).decode(errors="replace")
        values = self._elements(kind, self._integer())
        attributes = self.item() if flags & _HAS_ATTRIBUTES else {}
        if kind == _LIST and "names" in attributes:
            return dict(zip(attributes["names"], values, strict=True))
        return values.reshape(attributes["dim"], order="F") if "dim" in attributes else values

    def _elements(self, kind: int, count: int) -> Any:
        if kind in (_LIST, _STRINGS):
            return [self.item() for _ in range(count)]
        if kind == _DOUBLE:
            return np.frombuffer(self._read(8 * count), ">f8").astype(float)
        return np.frombuffer(self._read(4 * count), ">i4").astype({_LOGICAL: bool, _INTEGER: int}[kind])
