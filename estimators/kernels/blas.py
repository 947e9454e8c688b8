"""BLAS and LAPACK routines that numba does not offer, bound by name so that their callers can be cached."""

from collections.abc import Callable

import numpy as np
from llvmlite import binding
from numba import types
from numba.extending import get_cython_function_address

from shrinklab.estimators.core.arrays import Array

from .jit import integer, routine, span, step


def _bind(module: str, name: str, pointers: int) -> Callable[..., None]:
    binding.add_symbol(f"shrinklab_{name}", get_cython_function_address(f"scipy.linalg.{module}", name))
    return types.ExternalFunction(f"shrinklab_{name}", types.void(*[types.uintp] * pointers))


_dsyrk = _bind("cython_blas", "dsyrk", 10)
_dgemv = _bind("cython_blas", "dgemv", 11)
_dgemm = _bind("cython_blas", "dgemm", 13)
_sgemv = _bind("cython_blas", "sgemv", 11)
_sgemm = _bind("cython_blas", "sgemm", 13)
_dtrmm = _bind("cython_blas", "dtrmm", 11)
_dpotrf = _bind("cython_lapack", "dpotrf", 5)
_dtrtri = _bind("cython_lapack", "dtrtri", 6)

# Fortran takes every argument by address. It also sees our row-major arrays transposed.
_N, _T, _U, _L, _ONE, _SINGLE_ONE, _ZERO, _UNIT, _INFO, _SIZE = range(10)

_FEW_BLOCKS = 4
"""Up to this many, products with one vector at a time beat that with a matrix, which first copies its operands."""


@routine
def arguments() -> Array:
    """The buffer in which the calls below pass their scalars."""
    args = np.zeros(_SIZE + 5)
    args.view(np.uint8)[8 * _N] = ord("N")
    args.view(np.uint8)[8 * _T] = ord("T")
    args.view(np.uint8)[8 * _U] = ord("U")
    args.view(np.uint8)[8 * _L] = ord("L")
    args[_ONE] = args.view(np.float32)[2 * _SINGLE_ONE] = 1.0
    args.view(np.int32)[2 * _UNIT] = 1
    return args


@step
def _at(array: Array, index: int) -> np.uintp:
    return array.ctypes.data + np.uintp(8 * index)


@step
def _sizes(args: Array, first: int, second: int, third: int) -> tuple[np.uintp, np.uintp, np.uintp]:
    numbers = args.view(np.int32)
    numbers[2 * _SIZE], numbers[2 * _SIZE + 2], numbers[2 * _SIZE + 4] = first, second, third
    return _at(args, _SIZE), _at(args, _SIZE + 1), _at(args, _SIZE + 2)


@step
def add_cross_products(args: Array, A: Array, rows: int, out: Array) -> None:
    """out += AᵀA over the first `rows` rows, in the lower triangle."""
    p, n, _ = _sizes(args, A.shape[1], rows, rows)
    one = _at(args, _ONE)
    _dsyrk(_at(args, _U), _at(args, _N), p, n, one, A.ctypes.data, p, one, out.ctypes.data, p)


@step
def add_row_products(args: Array, A: Array, columns: int, out: Array) -> None:
    """out += AAᵀ over the first `columns` columns, in the lower triangle."""
    m, n, stride = _sizes(args, len(A), columns, A.shape[1])
    one = _at(args, _ONE)
    _dsyrk(_at(args, _U), _at(args, _T), m, n, one, A.ctypes.data, stride, one, out.ctypes.data, m)


@step
def multiply_rows(args: Array, A: Array, rows: int, B: Array, out: Array) -> None:
    """out = ABᵀ over the first `rows` rows of A."""
    m, n, p = _sizes(args, B.shape[0], rows, A.shape[1])
    one, zero = _at(args, _ONE), _at(args, _ZERO)
    _dgemm(_at(args, _T), _at(args, _N), m, n, p, one, B.ctypes.data, p, A.ctypes.data, p, zero, out.ctypes.data, m)


@step
def _more_sizes(args: Array, first: int, second: int) -> tuple[np.uintp, np.uintp]:
    numbers = args.view(np.int32)
    numbers[2 * _SIZE + 6], numbers[2 * _SIZE + 8] = first, second
    return _at(args, _SIZE + 3), _at(args, _SIZE + 4)


@step
def multiply_blocks(args: Array, A: np.ndarray, x: np.ndarray, out: np.ndarray) -> None:
    """out[c] = A·(block c of x), for each row of `out`, in either precision. A block is one longer than a row of A."""
    p, n, blocks = _sizes(args, A.shape[1], A.shape[0], len(out))
    block, width = _more_sizes(args, A.shape[1] + 1, out.shape[1])
    one, zero, unit = _at(args, _ONE if A.itemsize == 8 else _SINGLE_ONE), _at(args, _ZERO), _at(args, _UNIT)
    a, b, c, transposed = A.ctypes.data, x.ctypes.data, out.ctypes.data, _at(args, _T)
    if len(out) <= _FEW_BLOCKS:
        for k in range(len(out)):
            b, c = x[k * (A.shape[1] + 1) :].ctypes.data, out[k].ctypes.data
            vector = transposed, p, n, one, a, p, b, unit, zero, c, unit
            _dgemv(*vector) if A.itemsize == 8 else _sgemv(*vector)
    else:
        matrix = transposed, _at(args, _N), n, blocks, p, one, a, p, b, block, zero, c, width
        _dgemm(*matrix) if A.itemsize == 8 else _sgemm(*matrix)


@step
def add_transposed_blocks(args: Array, A: np.ndarray, rows: np.ndarray, out: np.ndarray) -> None:
    """Block c of out += Aᵀ·rows[c], with blocks and precisions as above."""
    p, n, blocks = _sizes(args, A.shape[1], A.shape[0], len(rows))
    block, width = _more_sizes(args, A.shape[1] + 1, rows.shape[1])
    one, unit = _at(args, _ONE if A.itemsize == 8 else _SINGLE_ONE), _at(args, _UNIT)
    a, b, c, plain = A.ctypes.data, rows.ctypes.data, out.ctypes.data, _at(args, _N)
    if len(rows) <= _FEW_BLOCKS:
        for k in range(len(rows)):
            b, c = rows[k].ctypes.data, out[k * (A.shape[1] + 1) :].ctypes.data
            vector = plain, p, n, one, a, p, b, unit, one, c, unit
            _dgemv(*vector) if A.itemsize == 8 else _sgemv(*vector)
    else:
        matrix = plain, plain, p, blocks, n, one, a, p, b, width, one, c, block
        _dgemm(*matrix) if A.itemsize == 8 else _sgemm(*matrix)


@step
def times_lower(args: Array, A: Array, rows: int, L: Array) -> None:
    """Overwrite the first `rows` rows of A with ALᵀ, for a lower-triangular L."""
    p, n, _ = _sizes(args, len(L), rows, rows)
    left, upper, transposed, plain = _at(args, _L), _at(args, _U), _at(args, _T), _at(args, _N)
    _dtrmm(left, upper, transposed, plain, p, n, _at(args, _ONE), L.ctypes.data, p, A.ctypes.data, p)


@step
def _cholesky(args: Array, triangle: int, A: Array, k: int) -> bool:
    size, stride, _ = _sizes(args, k, len(A), len(A))
    _dpotrf(_at(args, triangle), size, A.ctypes.data, stride, _at(args, _INFO))
    return args.view(np.int32)[2 * _INFO] == 0


@step
def cholesky(args: Array, A: Array) -> bool:
    """Overwrite the lower triangle of A with L, where A = LLᵀ. False if A is not positive definite."""
    return _cholesky(args, integer(_U), A, len(A))


@step
def upper_cholesky(args: Array, A: Array, k: int) -> bool:
    """The same in the upper triangle of the first k rows and columns, where A = RᵀR."""
    return _cholesky(args, integer(_L), A, k)


@step
def invert_lower(args: Array, L: Array) -> None:
    """Overwrite a lower-triangular matrix with its inverse."""
    p, _, _ = _sizes(args, len(L), len(L), len(L))
    _dtrtri(_at(args, _U), _at(args, _N), p, L.ctypes.data, p, _at(args, _INFO))


@step
def cholesky_solve(L: Array, x: Array) -> None:
    """Overwrite x with (LLᵀ)⁻¹x."""
    for i in range(len(x)):
        total = 0.0
        for j in span(0, i):
            total += L[i, j] * x[j]
        x[i] = (x[i] - total) / L[i, i]
    for i in range(len(x) - 1, -1, -1):
        x[i] /= L[i, i]
        value = x[i]
        for j in span(0, i):
            x[j] -= value * L[i, j]
