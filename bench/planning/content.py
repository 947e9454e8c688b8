"""What a notebook's object would compute, as a hash: its code, and every value that the code can reach.

Where it was typed plays no part, so running a cell again, or restarting the kernel, changes nothing.
"""

import dis
import functools
import hashlib
import pkgutil
import random
import sys
from annotationlib import ForwardRef
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType, LazyImportType, ModuleType
from typing import Any, TypeAliasType

import cloudpickle
import numpy as np

_SIMPLE = (type(None), bool, int, float, complex, str, bytes, type(...))
_CODE = ("co_code", "co_consts", "co_names", "co_varnames", "co_argcount", "co_kwonlyargcount", "co_exceptiontable")
_INCIDENTAL = (
    *("__dict__", "__weakref__", "__doc__", "__module__", "__slotnames__", "__firstlineno__", "__annotations__"),
    *("__annotate_func__", "__annotations_cache__", "_abc_impl"),
)
_GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)
_GLOBAL_GENERATORS = {"numpy.random:normal": np.random.normal.__self__, "random:seed": random.seed.__self__}  # type: ignore[attr-defined]
"""Each by one of its methods. A replication seeds them, so an object must get the worker's own and not a copy."""


class _Unsendable(ValueError):
    """Says what a value is. Whoever read it adds its name."""


def is_global_generator(thing: object) -> bool:
    return any(thing is generator for generator in _GLOBAL_GENERATORS.values())


def _generator_of(method: str) -> object:
    return pkgutil.resolve_name(method).__self__


def _with_cache(function: FunctionType, parameters: dict[str, Any]) -> object:
    return functools.lru_cache(**parameters)(function)


def own_reduction(thing: Any) -> tuple | None:
    """How to pickle the few things that cloudpickle would refuse, or get wrong."""
    if is_global_generator(thing):
        return _generator_of, (next(name for name, one in _GLOBAL_GENERATORS.items() if one is thing),)
    if isinstance(thing, ForwardRef):  # without the notebook's globals
        return ForwardRef, (thing.__forward_arg__,)
    if isinstance(thing, TypeAliasType) and thing.__module__ == "__main__":  # the keys are checked before it is sent
        return TypeAliasType, (thing.__name__, Any)
    if isinstance(thing, functools.cached_property):
        return functools.cached_property, (thing.func,), {"attrname": thing.attrname}
    if isinstance(thing, functools._lru_cache_wrapper) and not is_imported(thing):
        return _with_cache, (thing.__wrapped__, thing.cache_parameters())
    return None


def is_imported(thing: Any) -> bool:
    """Whether a worker can import this function or class by its name."""
    found = None if thing.__module__ == "__main__" else sys.modules.get(thing.__module__)
    for name in thing.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is thing or thing.__module__ == "builtins"


def nested_code(code: CodeType) -> Iterator[CodeType]:
    """It, and that of the functions and comprehensions inside."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def _global(function: FunctionType, name: str) -> object:
    """A lazy import is carried out, as the function's first call would, so that it can be sent to the workers."""
    if isinstance(function.__globals__[name], LazyImportType):
        function.__globals__[name] = function.__globals__[name].resolve()
    value = function.__globals__[name]
    _import_lazy_submodules(value, {one for code in nested_code(function.__code__) for one in code.co_names})
    return value


def _import_lazy_submodules(package: object, names: set[str]) -> None:
    """Those that `lazy import package.name` has left for later, which cloudpickle would not have the workers import."""
    if isinstance(package, ModuleType) and hasattr(package, "__path__"):
        for name in names:
            if f"{package.__name__}.{name}" in sys.lazy_modules:
                _import_lazy_submodules(getattr(package, name, None), names - {name})


def _numba_parts(compiled: Any) -> tuple[object, ...]:
    """The signatures count only if they were declared. Others come and go as it is called."""
    dispatcher = getattr(compiled, "_dispatcher", compiled)
    is_declared = getattr(compiled, "_frozen", False) or not getattr(compiled, "_can_compile", True)
    signatures = [str(one.signature) for one in dispatcher.overloads.values()] if is_declared else []
    return type(compiled).__name__, dispatcher.py_func, dispatcher.targetoptions, str(dispatcher.locals), signatures


class Content:
    """`digest` is the hash. It leaves out what is imported, which `modules` names."""

    def __init__(self, thing: object) -> None:
        self.modules: set[str] = set()
        self.texts: set[str] = set()
        """Its strings, any of which may name a file."""
        self._open: dict[int, object] = {}
        self._done: dict[int, tuple[object, bytes]] = {}
        try:
            self.digest = self._hash(thing).hex()[:24]
        except _Unsendable as error:
            raise ValueError(f"it {error}") from None

    def _hash(self, thing: object) -> bytes:
        if type(thing) in _SIMPLE:
            if isinstance(thing, str) and len(self.texts) < 1000:
                self.texts.add(thing[:300])
            return hashlib.sha256(thing if isinstance(thing, bytes) else ascii(thing).encode()).digest()
        if id(thing) in self._open:  # it refers to itself
            return self._hash(list(self._open).index(id(thing)))
        if id(thing) not in self._done:
            self._open[id(thing)] = thing
            parts = b"".join(map(self._hash, self._parts(thing)))
            self._open.popitem()
            self._done[id(thing)] = thing, hashlib.sha256(type(thing).__name__.encode() + parts).digest()
        return self._done[id(thing)][1]

    def _parts(self, thing: Any) -> Iterable[object]:
        if type(thing) in (tuple, list):
            return thing
        if type(thing) is dict:
            return thing.items()
        if isinstance(thing, set | frozenset):
            return sorted(map(self._hash, thing))
        if type(thing) is np.ndarray and not thing.dtype.hasobject:
            return str(thing.dtype), thing.shape, thing.tobytes()
        if isinstance(thing, ModuleType):
            if thing.__name__ == "__main__":
                raise ValueError("it reads the module __main__, which the workers do not have.")
            self.modules.add(thing.__name__)
            return [thing.__name__]
        if isinstance(thing, CodeType):
            self.modules |= {op.argval for op in dis.get_instructions(thing) if op.opname == "IMPORT_NAME"}
            return [getattr(thing, name) for name in _CODE]
        if isinstance(thing, FunctionType | type) and is_imported(thing):
            self.modules.add(thing.__module__)
            return thing.__module__, thing.__qualname__
        if isinstance(thing, FunctionType):
            return self._function(thing)
        if isinstance(thing, type):
            return thing.__bases__, {name: value for name, value in vars(thing).items() if name not in _INCIDENTAL}
        if type(thing).__module__.startswith("numba.") and hasattr(getattr(thing, "_dispatcher", thing), "py_func"):
            self.modules.add("numba")
            return _numba_parts(thing)
        if isinstance(thing, _GENERATORS) and not is_global_generator(thing) and not self._is_in_an_estimator():
            raise _Unsendable(
                "holds a random generator, whose numbers would depend on the workers. Use the argument rng, or "
                "np.random's functions, which each replication seeds."
            )
        return self._as_pickled(thing)

    def _is_in_an_estimator(self) -> bool:
        """There it is a `random_state`, which is copied for each fit."""
        return any(hasattr(type(outer), "get_params") for outer in self._open.values())

    def _function(self, function: FunctionType) -> Iterable[object]:
        steps = [op for code in nested_code(function.__code__) for op in dis.get_instructions(code)]
        names = {op.argval for op in steps if op.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
        if names & {"globals", "eval", "exec"} - function.__globals__.keys():
            raise ValueError("it uses globals(), eval or exec, so what it reads cannot be known. Name each value.")
        read = {name: _global(function, name) for name in sorted(names) if name in function.__globals__}
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        read |= {name: cell.cell_contents for name, cell in cells}
        for name, value in read.items():
            try:
                self._hash(value)
            except _Unsendable as error:
                raise ValueError(f"it reads `{name}`, which {error}") from None
            except TypeError as error:
                raise ValueError(f"it reads `{name}`, which cannot be sent to the workers ({error}).") from None
        return function.__code__, read, function.__defaults__, function.__kwdefaults__, vars(function)

    def _as_pickled(self, thing: Any) -> Iterable[object]:
        reduce = cloudpickle.Pickler.dispatch_table.get(type(thing))
        reduced = own_reduction(thing) or (reduce(thing) if reduce else thing.__reduce_ex__(4))
        if isinstance(reduced, str):  # a name in a module
            self.modules.add(module := getattr(thing, "__module__", None) or type(thing).__module__)
            if module == "__main__":
                raise TypeError("it can be pickled only by its name")
            return module, reduced
        return [list(part) if isinstance(part, Iterator) else part for part in reduced]
