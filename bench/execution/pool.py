"""Workers: joblib's processes on this machine, or a Dask cluster's."""

import math
import os
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

lazy from joblib import cpu_count
lazy from joblib.externals.loky import ProcessPoolExecutor

from shrinklab.bench.common.console import say
from shrinklab.bench.common.errors import InputError, RunError
from shrinklab.bench.common.secrets import public_address
from shrinklab.bench.common.versions import computing_code
from shrinklab.bench.planning.limits import fit_memory, machine_memory
from shrinklab.bench.planning.plan import Setting

from .processes import ONE_THREAD, sequential_joblib, shielded, start_worker, use_one_thread

FRUITLESS_RESTARTS = 8
DYING = "Workers keep dying before they can fit anything. Is the machine out of memory? Try --jobs 1."
_FEW_FITS, _FEW_VALUES = 1000, 5000
_SECONDS_ALONE = 2.0


@dataclass(frozen=True)
class RunOptions:
    """Where work is done and kept."""

    out: Path | str = "results"
    jobs: int | None = None
    scheduler: str | None = None

    def pool(self, settings: Sequence[Setting]) -> Pool:
        if self.scheduler:
            return Cluster(self.scheduler)
        if self.jobs is not None and self.jobs != -1 and not 1 <= self.jobs <= 4096:
            raise InputError(
                f"--jobs {self.jobs} is not valid: it should be at least 1 and at most 4096, or -1 for all cores."
            )
        wanted = cpu_count() if self.jobs in (None, -1) else self.jobs
        room = max(machine_memory() // max((fit_memory(*setting.shape) for setting in settings), default=1), 1)
        if room < wanted:
            say(f"There is memory for {room} of the {wanted} workers.")
        if self.jobs is None and min(wanted, room) == 2 and _looks_brief(settings):
            return GrowingPool(2)  # the other core has MLflow to load
        return Pool(min(wanted, room))


def _looks_brief(settings: Sequence[Setting]) -> bool:
    """Whether the fits may well take less time than a worker does to start. Users' code could take any time."""
    cells = [(setting, cell) for setting in settings for cell in setting.cells]
    return 0 < sum(setting.reps for setting, _ in cells) <= _FEW_FITS and all(
        math.prod(setting.shape) <= _FEW_VALUES
        and all(part.is_built_in for part in (*setting.parts(cell).values(), *setting.measures))
        for setting, cell in cells
    )


class Pool:
    """Starts on first use. A future whose worker died raises BrokenExecutor, and the pool carries on."""

    is_remote = False

    def __init__(self, workers: int, is_brief: bool = False) -> None:
        self._workers, self._is_brief = workers, is_brief
        self._executor: Any = None

    @property
    def workers(self) -> int:
        return self._workers

    def submit[Result](self, work: Callable[[], Result]) -> Future[Result]:
        while True:
            if self._executor is None:
                warnings.filterwarnings("ignore", "A worker stopped while some jobs")  # it is replaced, to free memory
                self._executor = ProcessPoolExecutor(
                    self._workers, initializer=start_worker, initargs=(os.getpid(), self._is_brief), env=ONE_THREAD
                )
            try:
                with shielded():
                    return self._executor.submit(_with_code, computing_code(), work)
            except BrokenExecutor:
                self.close()

    def each[Item, Result](
        self, function: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[tuple[Item, Result]]:
        """Each item with `function(item)`, as the workers finish them."""
        futures = {self.submit(partial(function, item)): (item, 0) for item in items}
        while futures:
            for future in wait(futures, return_when=FIRST_COMPLETED).done:
                item, losses = futures.pop(future)
                if not isinstance(future.exception(), BrokenExecutor):
                    yield item, future.result()
                elif losses < FRUITLESS_RESTARTS:
                    futures[self.submit(partial(function, item))] = item, losses + 1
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


class GrowingPool(Pool):
    """One worker, until the work has gone on for a while since that one first answered."""

    def __init__(self, workers: int) -> None:
        super().__init__(workers)
        self._first = Pool(1, is_brief=True)
        self._grows_at = math.inf

    @property
    def _has_grown(self) -> bool:
        return time.monotonic() >= self._grows_at

    @property
    def workers(self) -> int:
        return self._workers if self._has_grown else 1

    def submit[Result](self, work: Callable[[], Result]) -> Future[Result]:
        if self._has_grown:
            return super().submit(work)
        future = self._first.submit(work)
        future.add_done_callback(self._answered)
        return future

    def _answered(self, _: Future) -> None:
        self._grows_at = min(self._grows_at, time.monotonic() + _SECONDS_ALONE)

    def each[Item, Result](
        self, function: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[tuple[Item, Result]]:
        """These are all handed out at once, so it grows first."""
        self._grows_at = -math.inf
        return super().each(function, items)

    def close(self) -> None:
        self._first.close()
        super().close()


class Cluster(Pool):
    """Each block is one Dask task. A thread waits for it, and so turns its future into the standard library's."""

    is_remote = True
    _CALLS = 512

    def __init__(self, address: str) -> None:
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

    def submit[Result](self, work: Callable[[], Result]) -> Future[Result]:
        return self._executor.submit(self._call, work)

    def _call[Result](self, work: Callable[[], Result]) -> Result:
        from distributed import KilledWorker

        try:
            return self._client.submit(partial(_remotely, computing_code(), work), pure=False).result()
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


def _remotely[Result](code: dict[str, str], work: Callable[[], Result]) -> Result:
    """Blocks share a process's plug-ins and global generators, so a worker's threads take turns."""
    with _one_at_a_time:
        if not _prepared.is_set():
            use_one_thread()
            _prepared.set()
        return _with_code(code, work)


def _with_code[Result](code: dict[str, str], work: Callable[[], Result]) -> Result:
    """Results are stored under the code that planned them, so no other may compute them."""
    if code != computing_code():
        raise RunError(
            f"A worker has other code ({computing_code()}) than this command ({code}). Install the same versions on "
            "every machine; or, if shrinklab itself has just been changed, start again."
        )
    with sequential_joblib():
        return work()
