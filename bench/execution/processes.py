"""Keeping worker processes single-threaded, quiet on stdout, and no longer-lived than their parent."""

import contextlib
import ctypes
import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
lazy from multiprocessing import resource_tracker

lazy from joblib import parallel_config
lazy from threadpoolctl import threadpool_limits

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
"""With more, BLAS sums in another order, and results would depend on the machine's core count in their last bits."""

_PR_SET_PDEATHSIG = 1


def follow_parent(parent: int) -> None:
    """End this process when its parent ends, however that happens."""
    import psutil  # not lazily, which would be in the thread, and could be cut short by a fork

    if sys.platform == "linux":  # the kernel can do it even while a fit holds the interpreter's lock
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)

    def watch() -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextlib.contextmanager
def shielded() -> Iterator[None]:
    """Workers started inside inherit a blocked Ctrl-C, and so cannot die of it, noisily, before `start_worker`."""
    if sys.platform == "win32":  # it has no signal masks
        yield
        return
    resource_tracker.ensure_running()  # starting it would lift the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def collect_seldom() -> None:
    """For a process whose objects are mostly its libraries', and whose garbage holds no large arrays."""
    gc.set_threshold(50_000)


def start_worker(parent: int, is_brief: bool = False) -> None:
    if is_brief:
        collect_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    follow_parent(parent)
    with contextlib.suppress(OSError):
        os.dup2(2, 1)  # what a plug-in prints must not mix with the tables


def sequential_joblib() -> contextlib.AbstractContextManager[object]:
    """Every core has a worker already. On a cluster, joblib would hand its work to workers that wait for this one."""
    return parallel_config(backend="sequential")


def use_one_thread() -> None:
    """For a process that was not started with ONE_THREAD."""
    import scipy.linalg  # noqa: F401  (it brings a second BLAS, which must be loaded to be limited)

    os.environ.update(ONE_THREAD)
    threadpool_limits(1)
