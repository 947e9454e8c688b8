"""Taking a deleted name's runs out of MLflow. Runs that the user logged there stay, and with them the experiment."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

lazy from mlflow import MlflowClient
lazy from mlflow.entities import ViewType

from shrinklab.bench.common.console import say
from shrinklab.bench.common.errors import RunError

from .destination import Destination, every_page
from .records import IDENTITY_TAG
from .stamp import Stamp
from .text import experiment_name, shorten
lazy from .artifacts import CONFIG_FILE, REPORT_FILES


def remove_runs(out: Path, name: str, cells: Collection[str], dry_run: bool) -> int:
    """Returns how many there were. Other folders may log to the same server, so there only the runs of `cells` go."""
    destination, name = Destination(out), experiment_name(name)
    database = destination.database
    try:
        if destination.is_local and not database.exists():
            return 0
        if destination.is_local and dry_run:
            return database.count_runs(name, IDENTITY_TAG)
        destination.configure()
        with destination.client(say) as client:
            return _remove(client, destination, name, cells, dry_run)
    except Exception as error:
        raise RunError(f"MLflow at {destination.address} is left as it is: {destination.explain(error)}.") from None


def _remove(client: MlflowClient, destination: Destination, name: str, cells: Collection[str], dry_run: bool) -> int:
    experiment = client.get_experiment_by_name(name)
    if experiment is None or experiment.lifecycle_stage != "active":
        return 0
    number = experiment.experiment_id
    runs = list(every_page(lambda token: client.search_runs([number], run_view_type=ViewType.ALL, page_token=token)))
    ours = [run for run in runs if IDENTITY_TAG in run.data.tags]
    ours = [run for run in ours if destination.is_local or run.data.tags.get("cell") in cells]
    live = {run.info.run_id for run in runs if run.info.lifecycle_stage == "active"}
    doomed = live & {run.info.run_id for run in ours}
    if dry_run:
        return len(doomed)
    Stamp(destination.database, name).void()
    if doomed == live and number != "0":  # a deleted experiment would block its name, and MLflow keeps its default one
        client.rename_experiment(number, shorten(f"{name} (deleted, {number})", 500))
        client.delete_experiment(number)
    else:
        for run_id in doomed:
            client.delete_run(run_id)
    for folder in filter(None, (destination.database.folder(run.info.artifact_uri) for run in ours)):
        _remove_artifacts(folder)
    return len(doomed)


def _remove_artifacts(folder: Path) -> None:
    for file in (CONFIG_FILE, *REPORT_FILES):
        (folder / file).unlink(missing_ok=True)
    with suppress(OSError):  # it holds the user's own
        for emptied in (folder, *folder.parents[:2]):  # the run's artifacts, the run, the experiment
            emptied.rmdir()
