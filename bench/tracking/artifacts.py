"""The files attached to runs. One that cannot be written costs nothing else."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from mlflow import MlflowClient

from shrinklab.bench.common.files import write_atomically

from .destination import Destination
from .entities import CellRun
from .pages import report_page

CONFIG_FILE = "config.yaml"
REPORT_PAGE = "index.html"
WHOLE_PAGE = "whole.html"
OVERVIEW_FIGURE = "overview.svg"
PATHS_FIGURE = "paths.svg"
REPORT_FILES = {
    REPORT_PAGE: REPORT_PAGE,
    "summary.csv": "summary.csv",
    OVERVIEW_FIGURE: f"figures/{OVERVIEW_FIGURE}",
    PATHS_FIGURE: f"figures/{PATHS_FIGURE}",
}
"""Where each artifact is in the report's folder."""


class Artifacts:
    """`warn` hears of the first failure only."""

    def __init__(
        self, client: MlflowClient, destination: Destination, warn: Callable[[str], None], pulse: Callable[[], None]
    ) -> None:
        self._client = client
        self._destination = destination
        self._warn = warn
        self._pulse = pulse
        self.all_written = True

    def lacks_config(self, run: CellRun) -> bool:
        if folder := self._folder(run):
            with suppress(OSError):
                return not (folder / CONFIG_FILE).is_file()
            return True
        return run.lacks_config

    def attach_config(self, run: CellRun, config: str) -> bool:
        """Returns whether it was written."""
        with self._writing(CONFIG_FILE):
            if folder := self._folder(run):
                write_atomically(folder / CONFIG_FILE, config.encode())
            else:
                self._client.log_text(run.id, config, CONFIG_FILE)
            return True
        return False

    def attach_report(self, runs: Sequence[CellRun], report: Path) -> dict[str, str]:
        """Returns the id of a run that has it, for each artifact written."""
        holders = {}
        for name, source in REPORT_FILES.items():
            if name == REPORT_PAGE and (report / WHOLE_PAGE).exists():  # the viewer cannot turn pages
                source = WHOLE_PAGE
            if not (report / source).exists():
                self._remove(runs, name)
                continue
            content = (report / source).read_bytes()
            if holder := self._share(runs, name, report_page(content) if name == REPORT_PAGE else content):
                holders[name] = holder
        return holders

    def _remove(self, runs: Sequence[CellRun], name: str) -> None:
        """A figure of an earlier report must not pass for one of this report."""
        for folder in filter(None, map(self._folder, runs)):
            with suppress(OSError):
                (folder / name).unlink()

    def _share(self, runs: Sequence[CellRun], name: str, content: bytes) -> str | None:
        """Write the file to the first run that takes it, and return that run's id.

        The later runs get a hard link to that copy, where the disk allows one. An upload is tried only once.
        """
        if runs and self._folder(runs[0]) is None:
            with self._writing(name), tempfile.TemporaryDirectory() as scratch:
                (file := Path(scratch, name)).write_bytes(content)
                self._client.log_artifact(runs[0].id, str(file))
                return runs[0].id
            return None
        holder, copy = None, None
        for run in runs:
            if folder := self._folder(run):
                with self._writing(name):
                    if copy is None:
                        write_atomically(folder / name, content)
                        holder, copy = run.id, folder / name
                    else:
                        (folder / name).unlink(missing_ok=True)
                        with suppress(OSError):
                            os.link(copy, folder / name)
        return holder

    def _folder(self, run: CellRun) -> Path | None:
        return self._destination.database.folder(run.location)

    @contextmanager
    def _writing(self, name: str) -> Iterator[None]:
        self._pulse()
        try:
            yield
        except Exception as error:  # each kind of artifact store has its own errors
            if self.all_written:
                self.all_written = False
                self._warn(
                    f"The artifact {name} cannot be written to MLflow at {self._destination.address}: "
                    f"{self._destination.explain(error)}. Runs are logged without the artifacts that fail."
                )
