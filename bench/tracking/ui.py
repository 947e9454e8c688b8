"""`shrinklab ui`: MLflow's UI on loopback, opened on the saved comparison view."""

import errno
import os
import socket
from contextlib import suppress
from pathlib import Path

lazy from mlflow import MlflowClient
lazy from mlflow.entities import Experiment

from shrinklab.bench.common.console import say
from shrinklab.bench.common.errors import InputError, RunError, unknown

from .destination import Destination, every_page
from .limits import RUNS_PER_REQUEST
from .text import experiment_name
from .view import VIEW_KEY, links, runs_in_view, saved_at

HOST = "127.0.0.1"
DEFAULT_PORT = 5000


def serve(out: Path, name: str | None, port: int | None) -> int:
    """Print the links to the experiment `name`, by default the last one synced, and serve them until stopped.

    With a tracking server there is nothing to serve, and the links are to that server. Returns the exit status.
    """
    destination = Destination(out)
    destination.configure()
    if destination.is_server:
        _print_links(destination.address, _find(destination, name), RUNS_PER_REQUEST.default)
        say('To keep this view through a reload or Back, press "Override saved view" in it.')
        return 0
    if destination.is_local and not destination.database.exists():
        raise InputError(f"There is no MLflow database in {out}. Run `shrinklab run` first, or give its --out.")

    from . import server

    with _listen(port) as listener, suppress(KeyboardInterrupt):
        server.configure()
        experiment = _find(destination, name)

        def announce() -> None:
            _print_links(f"http://{HOST}:{listener.getsockname()[1]}", experiment, RUNS_PER_REQUEST.most)
            say("Press Ctrl-C to stop.")

        server.run(destination, listener, announce)
    return 130


def _print_links(address: str, experiment: Experiment, loaded: int) -> None:
    table, charts = links(experiment.experiment_id, VIEW_KEY if saved_at(experiment.tags) else None)
    print(f"Runs:   {address}/{table}\nCharts: {address}/{charts}", flush=True)
    if (runs := runs_in_view(experiment.tags)) > loaded:
        say(
            f'The charts show the first {loaded} of {runs:,} runs, until you press "Load more" under the last run. '
            "The report covers them all."
        )


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((HOST, DEFAULT_PORT))
    try:
        return socket.create_server((HOST, port or 0))
    except OverflowError:
        raise InputError(f"Port {port} is not between 0 and 65535.") from None
    except OSError as error:
        reason = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({os.strerror(error.errno or 0)})"
        raise InputError(f"Port {port} {reason}. Give another --port, or none to get a free one.") from None


def _find(destination: Destination, name: str | None) -> Experiment:
    try:
        with destination.client(say) as client:
            experiments = _experiments(client)
    except Exception as error:
        raise RunError(f"MLflow at {destination.address} cannot be read: {destination.explain(error)}.") from None
    if name is not None:
        if experiment_name(name) not in experiments:
            raise unknown("experiment", name, experiments)
        return experiments[experiment_name(name)]
    if not experiments:
        raise InputError(f"MLflow at {destination.address} has no experiment yet. Run `shrinklab run` first.")
    return max(experiments.values(), key=lambda experiment: (saved_at(experiment.tags), experiment.creation_time))


def _experiments(client: MlflowClient) -> dict[str, Experiment]:
    """The live experiments by name, without MLflow's own default one unless we have filled it."""
    found = every_page(lambda token: client.search_experiments(page_token=token))
    return {each.name: each for each in found if each.experiment_id != "0" or saved_at(each.tags)}
