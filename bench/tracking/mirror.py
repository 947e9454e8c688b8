"""One MLflow experiment, brought into line with the cells of a plan."""

import os
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mlflow import MlflowClient
from mlflow.entities import Experiment, Run

from shrinklab.bench.common.files import write_atomically
from shrinklab.bench.common.secrets import Mask

from .destination import Destination, every_page
from .entities import DIGEST_TAG, IDENTITY_TAG, run_metrics, run_params, run_tags, users_tags
from .records import CellRecord, View
from .text import shorten
from .view import NOTE_TAG, VIEW_TAG, note, saved_view

CONFIG_FILE = "config.yaml"
REPORT_FILES = ("index.html", "summary.csv")
_OURS = f"tags.`{IDENTITY_TAG}` LIKE '%'"
_PAGE = 250


class _CellRun(NamedTuple):
    id: str
    digest: str
    location: str
    users_tags: dict[str, str]


class Mirror:
    """`pulse` is called between steps. It shows that the work is alive, and raises to abandon it."""

    def __init__(
        self,
        client: MlflowClient,
        destination: Destination,
        name: str,
        warn: Callable[[str], None],
        pulse: Callable[[], None],
    ) -> None:
        self._client = client
        self._destination = destination
        self._pulse = pulse
        self._mask = Mask()
        self._experiment_id = self._open(name, warn)
        self._earlier = self._finished_runs()
        self._current: dict[str, _CellRun] = {}
        self._logged_keys: set[str] = set()

    @property
    def run_ids(self) -> set[str]:
        """The runs of the cells put so far."""
        return {run.id for run in self._current.values()}

    def put(self, record: CellRecord) -> None:
        """Leave exactly one run for this cell, with this digest."""
        tags = run_tags(record, self._mask)
        identity = tags[IDENTITY_TAG]
        runs = [self._current[identity]] if identity in self._current else self._earlier.pop(identity, [])
        kept = next((run for run in runs if run.digest == tags[DIGEST_TAG]), None)
        if kept is None:
            kept = self._create(record, (runs[0].users_tags if runs else {}) | tags)
        elif (folder := self._folder(kept)) and not (folder / CONFIG_FILE).exists():
            self._attach_config(kept, record)
        self._delete([run.id for run in runs if run != kept])
        self._current[identity] = kept
        self._logged_keys.update(record.metrics, record.curve, record.tags)

    def complete(self, view: View, report: Path) -> None:
        self._delete([run.id for runs in self._earlier.values() for run in runs[1:]])
        runs = [run for _, run in sorted(self._current.items())]
        for file in REPORT_FILES:
            if runs and (report / file).exists():
                self._attach_report(runs, report / file)
        written = self._client.get_experiment(self._experiment_id).tags.get(NOTE_TAG, "")
        tags = {
            VIEW_TAG: saved_view(view, self._logged_keys),
            NOTE_TAG: note(self._experiment_id, runs[0].id if runs else None, written),
        }
        for key, value in tags.items():
            self._client.set_experiment_tag(self._experiment_id, key, value)

    def _open(self, name: str, warn: Callable[[str], None]) -> str:
        experiment = self._client.get_experiment_by_name(name)
        if experiment and experiment.lifecycle_stage == "active":
            return experiment.experiment_id
        if experiment:
            self._free_name(experiment)
            warn(f"The MLflow experiment '{name}' was deleted. A new one is being filled.")
        return self._client.create_experiment(name, self._destination.artifact_location(name))

    def _free_name(self, deleted: Experiment) -> None:
        """A deleted experiment blocks its name, and only a live one can be renamed."""
        number = deleted.experiment_id
        self._client.restore_experiment(number)
        self._client.rename_experiment(number, shorten(f"{deleted.name} (deleted, {number})", 500))
        self._client.delete_experiment(number)

    def _finished_runs(self) -> dict[str, list[_CellRun]]:
        """Our finished runs by identity, newest first. Our unfinished ones are deleted."""
        finished = defaultdict(list)
        unfinished = []
        search = partial(self._client.search_runs, [self._experiment_id], _OURS, max_results=_PAGE)
        for run in every_page(lambda token: search(page_token=token)):
            self._pulse()
            if run.info.status == "FINISHED":
                finished[run.data.tags[IDENTITY_TAG]].append(_cell_run(run))
            else:
                unfinished.append(run.info.run_id)
        self._delete(unfinished)
        return finished

    def _create(self, record: CellRecord, tags: dict[str, str]) -> _CellRun:
        """The run is marked as ours from its first moment, and finished only once it is whole."""
        run = _cell_run(self._client.create_run(self._experiment_id, tags=tags))
        self._client.log_batch(run.id, run_metrics(record), run_params(record, self._mask), synchronous=True)
        self._attach_config(run, record)
        self._client.set_terminated(run.id)
        return run

    def _delete(self, run_ids: list[str]) -> None:
        for run_id in run_ids:
            self._pulse()
            self._client.delete_run(run_id)

    def _folder(self, run: _CellRun) -> Path | None:
        return self._destination.database.folder(run.location)

    def _attach_config(self, run: _CellRun, record: CellRecord) -> None:
        config = self._mask(record.config)
        if folder := self._folder(run):
            write_atomically(folder / CONFIG_FILE, config.encode())
        else:
            self._client.log_text(run.id, config, CONFIG_FILE)

    def _attach_report(self, runs: list[_CellRun], file: Path) -> None:
        """Copy the file to the first run. The others get a hard link to that copy, where the disk allows one."""
        first = self._folder(runs[0])
        if first is None:
            self._client.log_artifact(runs[0].id, str(file))
            return
        write_atomically(first / file.name, file.read_bytes())
        for folder in filter(None, map(self._folder, runs[1:])):
            self._pulse()
            (folder / file.name).unlink(missing_ok=True)
            with suppress(OSError):
                os.link(first / file.name, folder / file.name)


def _cell_run(run: Run) -> _CellRun:
    return _CellRun(
        run.info.run_id, run.data.tags.get(DIGEST_TAG, ""), run.info.artifact_uri, users_tags(run.data.tags)
    )
