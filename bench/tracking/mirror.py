"""One MLflow experiment, brought into line with the cells of a plan."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

from mlflow import MlflowClient
from mlflow.entities import Experiment
from mlflow.exceptions import MlflowException

from shrinklab.bench.common.secrets import Mask

from .artifacts import CONFIG_FILE, Artifacts
from .destination import Destination, every_page
from .entities import DIGEST_TAG, MISSING_TAG, CellRun, inherited_tags, run_metrics, run_params, run_tags
from .limits import EXPERIMENT_TAG, PARAM
from .note import NOTE_TAG, note
from .records import IDENTITY_TAG, CellRecord, View
from .sweeps import changed_params, mark_earlier, mark_latest
from .text import shorten
from .view import ALL_SWEEPS_TAG, VIEW_TAG, all_sweeps_view, saved_view

_OURS = f"tags.`{IDENTITY_TAG}` LIKE '%'"
_PAGE = 250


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
        self._param_limit = PARAM.current
        self.artifacts = Artifacts(client, destination, warn, pulse)
        self._experiment_id = self._open(name, warn)
        self._earlier = self._finished_runs()
        self._current: dict[str, CellRun] = {}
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
            kept = self._create(record, (inherited_tags(runs[0]) if runs else {}) | tags)
        elif self.artifacts.lacks_config(kept):
            kept = self._attach_config(kept, record)
        self._delete([run.id for run in runs if run.id != kept.id])
        self._current[identity] = kept
        self._logged_keys.update(record.metrics, record.curve, record.tags)

    def complete(self, view: View, report: Path) -> None:
        self._delete([run.id for runs in self._earlier.values() for run in runs[1:]])
        runs = [run for _, run in sorted(self._current.items())]
        earlier = [runs[0] for runs in self._earlier.values()]
        for run in runs:
            self._pulse()
            mark_latest(self._client, run, view.plan_id)
        for run in earlier:
            self._pulse()
            mark_earlier(self._client, run)
        holders = self.artifacts.attach_report(runs, report)
        self._save_views(view, runs, earlier)
        written = self._client.get_experiment(self._experiment_id).tags.get(NOTE_TAG, "")
        linked = note(self._experiment_id, holders, len(runs), len(earlier), written)
        self._set_tag(NOTE_TAG, linked, linked if len(linked) <= EXPERIMENT_TAG.older else written)

    def _save_views(self, view: View, latest: list[CellRun], earlier: list[CellRun]) -> None:
        logged, changed = self._logged_keys, changed_params(latest, earlier)
        self._set_tag(ALL_SWEEPS_TAG, *(all_sweeps_view(view, changed, logged, limit) for limit in EXPERIMENT_TAG))
        self._set_tag(VIEW_TAG, *(saved_view(view, logged, limit, len(latest)) for limit in EXPERIMENT_TAG))

    def _set_tag(self, key: str, value: str, shorter: str) -> None:
        try:
            self._client.set_experiment_tag(self._experiment_id, key, value)
        except MlflowException:
            if len(value) <= EXPERIMENT_TAG.older:
                raise
            self._client.set_experiment_tag(self._experiment_id, key, shorter)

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

    def _finished_runs(self) -> dict[str, list[CellRun]]:
        """Our finished runs by identity, newest first. Our unfinished ones are deleted."""
        finished = defaultdict(list)
        unfinished = []
        search = partial(self._client.search_runs, [self._experiment_id], _OURS, max_results=_PAGE)
        for run in every_page(lambda token: search(page_token=token)):
            self._pulse()
            if run.info.status == "FINISHED":
                finished[run.data.tags[IDENTITY_TAG]].append(CellRun.of(run))
            else:
                unfinished.append(run.info.run_id)
        self._delete(unfinished)
        return finished

    def _create(self, record: CellRecord, tags: dict[str, str]) -> CellRun:
        """The run is marked as ours from its first moment, and finished only once it is whole."""
        run = CellRun.of(self._client.create_run(self._experiment_id, tags=tags))
        run = run._replace(params=self._log_values(run, record))
        run = self._attach_config(run, record)
        self._client.set_terminated(run.id)
        return run

    def _log_values(self, run: CellRun, record: CellRecord) -> dict[str, str]:
        """Returns the params as they were logged."""
        metrics, params = run_metrics(record), run_params(record, self._mask, self._param_limit)
        try:
            self._client.log_batch(run.id, metrics, params, synchronous=True)
        except MlflowException:
            if all(len(param.value) <= PARAM.older for param in params):
                raise
            self._param_limit = PARAM.older
            params = run_params(record, self._mask, PARAM.older)
            self._client.log_batch(run.id, metrics, params, synchronous=True)
        return {param.key: param.value for param in params}

    def _delete(self, run_ids: list[str]) -> None:
        for run_id in run_ids:
            self._pulse()
            self._client.delete_run(run_id)

    def _attach_config(self, run: CellRun, record: CellRecord) -> CellRun:
        """A run without its config is tagged, so that the next sync need not list every run's artifacts."""
        missing = not self.artifacts.attach_config(run, self._mask(record.config))
        if missing:
            self._client.set_tag(run.id, MISSING_TAG, CONFIG_FILE, synchronous=True)
        elif run.lacks_config:
            self._client.delete_tag(run.id, MISSING_TAG)
        return run._replace(lacks_config=missing)
