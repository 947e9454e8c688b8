"""MLflow's web application, served from this process so that no way of ending it leaves a server behind."""

import logging
import os
import socket
import warnings
from collections.abc import Callable
from pathlib import Path

import uvicorn

from .destination import Destination
from .pages import ui_page

_LEAN = {
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    "MLFLOW_ENABLE_AI_GATEWAY": "false",
    "MLFLOW_MODEL_CATALOG_URI": "",
    # A connection per request follows a database that is replaced while the UI is open.
    "MLFLOW_SQLALCHEMYSTORE_POOLCLASS": "NullPool",
}


def configure() -> None:
    """Switch off what a viewer does not need."""
    os.environ.update(_LEAN)
    warnings.filterwarnings("ignore", module="mlflow")


def run(destination: Destination, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Serve on `listener` until Ctrl-C, which is raised as usual, or SIGTERM."""
    from mlflow.server import app
    from mlflow.server.assistant.api import assistant_router
    from mlflow.server.constants import ARTIFACT_ROOT_ENV_VAR, BACKEND_STORE_URI_ENV_VAR
    from mlflow.server.handlers import initialize_backend_stores

    logging.getLogger("mlflow").setLevel(logging.ERROR)
    # MLflow keeps an engine per URI, so another spelling gets one with the pool class above.
    uri = f"{destination.uri}?timeout=20" if destination.is_local else destination.uri
    artifacts = destination.database.artifacts.as_uri()
    os.environ.update({BACKEND_STORE_URI_ENV_VAR: uri, ARTIFACT_ROOT_ENV_VAR: artifacts})
    initialize_backend_stores(uri, uri, artifacts)
    assistant_router.routes.clear()  # It can run commands for any local caller, and has no off switch.
    page = ui_page(Path(str(app.static_folder), "index.html").read_bytes())
    app.view_functions["serve"] = lambda: (page, {"Cache-Control": "no-store"})

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            on_ready()

    # The application's start-up hook only tends job runners and Docker containers.
    config = uvicorn.Config(
        "mlflow.server.fastapi_app:app", lifespan="off", log_level="error", timeout_graceful_shutdown=1
    )
    Server(config).run([listener])
