"""What is refused at once, before it is expanded or allocated."""

from contextlib import suppress
from functools import cache
from pathlib import Path

lazy import psutil

from shrinklab.bench.common.errors import InputError

MAX_CELLS = 1_000_000
MAX_REPS = 10_000_000


def too_many_cells(count: int) -> InputError:
    return InputError(f"This grid has {count:,} cells, over the limit of {MAX_CELLS:,}. Sweep fewer values.")


@cache
def machine_memory() -> int:
    total = psutil.virtual_memory().total
    for limit in ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):
            total = min(total, int(Path(limit).read_text()))
    return total


def fit_memory(n: int, p: int) -> int:
    """Bytes that one worker needs: a few copies of X, of a Gram matrix or its factor, and of a path."""
    return 8 * (4 * n * p + 4 * min(n, p) * p + 500 * p + 8 * n)


def check_memory(name: str, n: int, p: int, reps: int) -> None:
    needs = {
        f"design={name} with n={n:,} and p={p:,}": (fit_memory(n, p), "design.n or design.p"),
        f"Summarising {reps:,} replications with p={p:,}": (8 * reps * (6 * p + 100), "reps"),
    }
    for what, (needed, keys) in needs.items():
        if needed > 2**28 and needed > machine_memory():
            raise InputError(
                f"{what} needs about {needed / 1e9:,.0f} GB of memory, and this machine has "
                f"{machine_memory() / 1e9:,.0f} GB. Lower {keys}."
            )
