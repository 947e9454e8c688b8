"""Where runs go: the output folder's database, or whatever MLFLOW_TRACKING_URI names."""

import importlib
import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

lazy import requests
lazy from mlflow import MlflowClient
lazy from mlflow.store.entities import PagedList

from shrinklab.bench.common.errors import RunError
from shrinklab.bench.common.files import distinct_name, lookalikes, marked_name
from shrinklab.bench.common.secrets import public_address

from .database import Database
from .reasons import causes, local_reason, remote_reason
from .schema import require_current

_OFFLINE = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "DO_NOT_TRACK": "true",
    "MLFLOW_DISABLE_AGENT_HINT": "1",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",  # That URL includes the password.
}
_IMPATIENT = {"MLFLOW_HTTP_REQUEST_MAX_RETRIES": "1", "MLFLOW_HTTP_REQUEST_TIMEOUT": "8"}
_FIRST_ANSWER_SECONDS = 4
_SQL_SCHEMES = ("sqlite", "postgresql", "mysql", "mssql")

_this_thread = threading.local()


class Destination:
    def __init__(self, out: Path) -> None:
        named = os.environ.get("MLFLOW_TRACKING_URI", "").strip()
        self.database = Database(out)
        self.is_local = not named
        self.is_server = named.lower().startswith(("http://", "https://"))
        self.is_database = not named or named.lower().startswith(_SQL_SCHEMES)
        self.uri = named or self.database.uri
        self.address = public_address(named) if named else str(self.database.path)
        """Names the destination in messages and links, without credentials."""

    def configure(self) -> None:
        """Set MLflow's environment variables, which must happen before it is imported."""
        os.environ.update(_OFFLINE)
        if self.is_server:
            os.environ.update({key: value for key, value in _IMPATIENT.items() if key not in os.environ})

    @contextmanager
    def client(self, warn: Callable[[str], None]) -> Iterator[MlflowClient]:
        if self.is_server:
            self._await_answer()
        with _muted():
            if self.is_local:
                self.database.prepare(warn)
            elif self.is_database:
                require_current(self.uri)
            with self.database.fresh_connections() if self.is_local else nullcontext():
                yield MlflowClient(self.uri, registry_uri=self.uri)

    def artifact_location(self, experiment: str) -> str | None:
        """A server picks its own. For a bare database MLflow would pick ./mlruns."""
        folder = self.database.artifacts / distinct_name(experiment)
        if any(other.name != folder.name for other in lookalikes(folder)):  # an earlier release made it
            folder = folder.with_name(marked_name(experiment))
        return folder.as_uri() if self.is_database else None

    def explain(self, error: BaseException) -> str:
        """Why a call failed, as a clause without credentials."""
        if isinstance(error, RunError):
            return str(error)
        if self.is_local:
            return local_reason(error)
        if self.is_server and any(isinstance(cause, ConnectionError | TimeoutError) for cause in causes(error)):
            return "the server does not answer"
        return remote_reason(error, self.uri)

    def _await_answer(self) -> None:
        """Find a dead or silent server before paying for MLflow's import. Any answer will do."""
        try:
            requests.head(f"{self.address}/health", timeout=_FIRST_ANSWER_SECONDS, allow_redirects=False)
        except requests.exceptions.SSLError:
            return  # MLflow has its own certificate settings.
        except requests.ConnectionError, requests.Timeout:
            raise RunError("the server does not answer") from None


def every_page[Found](search: Callable[[str | None], PagedList[Found]]) -> Iterator[Found]:
    """All the results of one of MLflow's searches. `search` takes a page token."""
    page = search(None)
    yield from page
    while page.token:
        page = search(page.token)
        yield from page


@contextmanager
def _muted() -> Iterator[None]:
    """Drop this thread's log lines: MLflow's quote the tracking URI, and their errors are reported anyway."""
    importlib.import_module("mlflow")  # which makes its handler
    for handler in [*logging.getLogger("mlflow").handlers, *logging.getLogger().handlers, logging.lastResort]:
        if handler:
            handler.addFilter(_is_audible)
    _this_thread.muted = True
    try:
        yield
    finally:
        _this_thread.muted = False


def _is_audible(_: logging.LogRecord) -> bool:
    return not getattr(_this_thread, "muted", False)
