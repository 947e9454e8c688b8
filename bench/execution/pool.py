"""Workers: joblib's processes on this machine, or its Dask backend on a cluster."""

from __future__ import annotations

import os
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ThreadPoolExecutor, wait
from typing import Any, Self

from shrinklab.bench.common.errors import InputError, RunError
from shrinklab.bench.common.secrets import public_address
from shrinklab.bench.common.versions import computing_code

from .processes import ONE_THREAD, shielded, start_worker, use_one_thread

FRUITLESS_RESTARTS = 8
DYING = "Workers keep dying before they can fit anything. Is the machine out of memory? Try --jobs 1."


class Pool:
    """Starts on first use. A future whose worker died raises BrokenExecutor, and the pool carries on."""

    is_remote = False

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._executor: Any = None

    @property
    def workers(self) -> int:
        return self._workers

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future:
        from joblib.externals.loky import ProcessPoolExecutor

        while True:
            if self._executor is None:
                warnings.filterwarnings("ignore", "A worker stopped while some jobs")  # it is replaced, to free memory
                self._executor = ProcessPoolExecutor(
                    self._workers, initializer=start_worker, initargs=(os.getpid(),), env=ONE_THREAD
                )
            try:
                with shielded():
                    return self._executor.submit(_with_code, computing_code(), function, arguments)
            except BrokenExecutor:
                self.close()

    def each(self, function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
        """Each item with `function(item)`, as the workers finish them."""
        futures = {self.submit(function, item): (item, 0) for item in items}
        while futures:
            for future in wait(futures, return_when=FIRST_COMPLETED).done:
                item, losses = futures.pop(future)
                if not isinstance(future.exception(), BrokenExecutor):
                    yield item, future.result()
                elif losses < FRUITLESS_RESTARTS:
                    futures[self.submit(function, item)] = item, losses + 1
                else:
                    raise RunError(DYING)

    def close(self) -> None:
        if self._executor is not None:
            self._executor.shutdown(wait=True, kill_workers=True)
            self._executor = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Cluster(Pool):
    """Each block is one joblib call, made from a thread of its own, so that losing it loses nothing else."""

    is_remote = True
    _CALLS = 512

    def __init__(self, address: str, say: Callable[[str], None]) -> None:
        super().__init__(0)
        try:
            from distributed import Client
        except ImportError:
            raise InputError("--scheduler needs Dask. Install it with: pip install 'shrinklab[dask]'") from None
        try:
            self._client = Client(address, timeout=5, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            reason = (
                "it does not answer" if isinstance(error, OSError) else "that is not an address such as tcp://host:8786"
            )
            raise InputError(f"Cannot reach the Dask scheduler at {public_address(address)}: {reason}.") from None
        self._address, self._executor = public_address(address), ThreadPoolExecutor(self._CALLS)
        if not self._client.nthreads():
            say(f"Waiting for workers to join the scheduler at {self._address}.")

    @property
    def workers(self) -> int:
        return min(max(self._client.scheduler_info().get("n_workers", 0), 1), self._CALLS // 2)

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future:
        return self._executor.submit(self._call, function, arguments)

    def _call(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        from distributed import KilledWorker
        from joblib import Parallel, delayed
        from joblib._dask import DaskDistributedBackend

        class Backend(DaskDistributedBackend):
            def effective_n_jobs(self, n_jobs: int) -> int:
                return 2  # given 1, as when one worker is left, joblib would run the call in this process

        try:
            parallel = Parallel(backend=Backend(client=self._client), n_jobs=2, batch_size=1)
            return parallel([delayed(_remotely)(computing_code(), function, arguments)])[0]
        except KilledWorker as error:
            raise BrokenExecutor from error
        except BaseException as error:
            if self._client.status != "running":
                raise RunError(f"The Dask scheduler at {self._address} is gone.") from error
            raise

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)
        self._client.close()


_one_at_a_time = threading.Lock()
_prepared = threading.Event()


def _remotely(code: dict[str, str], function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Blocks share a process's plug-ins and global generators, so a worker's threads take turns."""
    with _one_at_a_time:
        if not _prepared.is_set():
            use_one_thread()
            _prepared.set()
        return _with_code(code, function, arguments)


def _with_code(code: dict[str, str], function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Results are stored under the code that planned them, so no other may compute them."""
    if code != computing_code():
        raise RunError(
            f"A worker has other code ({computing_code()}) than this command ({code}). Install the same versions on "
            "every machine; or, if shrinklab itself has just been changed, start again."
        )
    return function(*arguments)
