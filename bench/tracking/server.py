"""MLflow's web application, served from this process so that no way of ending it leaves a server behind."""

import os
import socket
import warnings
from collections.abc import Callable

import uvicorn

from .destination import Destination

_LEAN = {
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    "MLFLOW_ENABLE_AI_GATEWAY": "false",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "MLFLOW_LOGGING_LEVEL": "ERROR",
    # A connection per request follows a database that is replaced while the UI is open.
    "MLFLOW_SQLALCHEMYSTORE_POOLCLASS": "NullPool",
}


def configure() -> None:
    """Switch off what a viewer does not need, which must happen before MLflow is imported."""
    os.environ.update(_LEAN)
    warnings.filterwarnings("ignore", module="mlflow")


def run(destination: Destination, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Serve on `listener` until Ctrl-C, which is raised as usual, or SIGTERM."""
    from mlflow.server.constants import ARTIFACT_ROOT_ENV_VAR, BACKEND_STORE_URI_ENV_VAR
    from mlflow.server.handlers import initialize_backend_stores

    artifacts = destination.database.artifacts.as_uri()
    os.environ.update({BACKEND_STORE_URI_ENV_VAR: destination.uri, ARTIFACT_ROOT_ENV_VAR: artifacts})
    initialize_backend_stores(destination.uri, destination.uri, artifacts)

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            on_ready()

    # The application's start-up hook only tends job runners and Docker containers.
    config = uvicorn.Config(
        "mlflow.server.fastapi_app:app", lifespan="off", log_level="error", timeout_graceful_shutdown=1
    )
    Server(config).run([listener])
