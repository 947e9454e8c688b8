"""How kernels are compiled and cached."""

import contextlib
import functools
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from numba import types
from numba.core import caching
from numba.extending import overload

# Sums may be regrouped, which lets loops vectorise; NaN and infinity keep their meaning.
_OPTIONS: Any = {"nogil": True, "fastmath": {"reassoc", "contract"}, "error_model": "numpy"}
_njit: Callable[..., Any] = numba.njit  # its stubs leave out the options that save compilation
_FOLDER = Path(__file__).parent
_SOURCES = [*sorted(_FOLDER.glob("*.py")), *(_FOLDER.parent / "core" / name for name in ("gram.py", "penalty.py"))]
_DIGEST = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:16]

integer = cast(Callable[[int], int], np.int64)
"""A plain signed integer. Passed a literal or an unsigned one, a routine would be compiled a second time."""
boolean = cast(Callable[[bool], bool], np.bool_)
"""The same for a literal truth value."""


class _Cache(caching.FunctionCache):
    """Keyed by all the kernels' source, since numba misses a changed callee. Damage costs only a compilation."""

    def __init__(self, function: Callable[..., object]) -> None:
        super().__init__(function)
        name = f"{self._impl.filename_base}.{_DIGEST}"
        self._cache_file = caching.IndexDataCacheFile(self._cache_path, name, _DIGEST)

    def load_overload(self, sig: object, target_context: object) -> object:
        """A damaged cache counts as a miss."""
        try:
            return super().load_overload(sig, target_context)
        except Exception:
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: object, data: object) -> None:
        """A cache that cannot be written is left as it is."""
        with contextlib.suppress(Exception):
            super().save_overload(sig, data)


def _writable(kind: Any) -> Any:
    if hasattr(kind, "fields") and hasattr(kind, "instance_class"):  # a named tuple
        return types.BaseTuple.from_types([_writable(member) for member in kind], kind.instance_class)
    return kind.copy(readonly=False) if isinstance(kind, types.Array) else kind


def _share_with_read_only(compiled: Any) -> None:
    """Serve read-only arrays with the code for writable ones, where numba would compile each mixture anew.

    A kernel writes only to arrays that its caller made for it.
    """
    compile_exactly = compiled.compile

    def compile_once(kinds: tuple[Any, ...]) -> object:
        plain = tuple(_writable(kind) for kind in kinds)
        entry = compile_exactly(plain)
        if plain != tuple(kinds):
            compiled._insert([kind._code for kind in kinds], entry, False)
        return entry

    compiled.compile = compile_once


def kernel[Function: Callable[..., object]](function: Function) -> Function:
    """Compile a function that Python calls."""
    compiled = _njit(no_cfunc_wrapper=True, **_OPTIONS)(function)
    with contextlib.suppress(RuntimeError):  # nowhere to write: compile in every process
        compiled._cache = _Cache(function)
    if hasattr(compiled, "compile"):  # not under NUMBA_DISABLE_JIT
        _share_with_read_only(compiled)
    return compiled


def routine[Function: Callable[..., object]](function: Function) -> Function:
    """Compile a function that only kernels call."""
    return _njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=True, **_OPTIONS)(function)


def step[Function: Callable[..., object]](function: Function) -> Function:
    """Compile a routine that allocates nothing, and so need not count references to its arrays."""
    return _njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=False, forceinline=True, **_OPTIONS)(function)


def long_step[Function: Callable[..., object]](function: Function) -> Function:
    """Compile a step that is too long to copy into each of its callers."""
    return _njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=False, forceinline=False, **_OPTIONS)(function)


def strict_step[Function: Callable[..., object]](function: Function) -> Function:
    """Compile a step whose arithmetic is done in the order written."""
    return _njit(no_cpython_wrapper=True, _nrt=False)(function)


def generic[Result](function: Callable[..., Result]) -> functools._SingleDispatchCallable[Result]:
    """A long step with a version for each named tuple that its first argument may be. `register` adds one."""
    dispatcher = functools.singledispatch(function)

    @functools.wraps(function)
    def version(first: Any, *others: object) -> object:
        return dispatcher.dispatch(first.instance_class)

    overload(dispatcher, jit_options=_OPTIONS | {"_nrt": False, "forceinline": False}, strict=False)(version)
    return dispatcher


@step
def span(start: int, stop: int) -> range:
    """`range` without a sign: indexing by it skips the test for negative indices, so the loop vectorises."""
    return range(np.uint64(start), np.uint64(stop))


@routine
def six_rows(A: np.ndarray) -> tuple[np.ndarray, ...]:
    """The rows of A, to unpack into names.

    Unpacking A itself would type them as non-contiguous: loops over them would be slower, and round differently.
    """
    return A[0], A[1], A[2], A[3], A[4], A[5]
