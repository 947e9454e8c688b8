"""The record of a complete sync, which lets a repeated run skip MLflow."""

import hashlib
import json
import sqlite3

from shrinklab.bench.common.files import distinct_name, write_atomically

from .database import Database

_FORMAT = 2
"""Raised when a sync leaves something new in MLflow, so that earlier stamps no longer match."""


class Stamp:
    def __init__(self, database: Database, experiment: str) -> None:
        self._database = database
        self._experiment = experiment
        self._path = database.bookkeeping / f"{distinct_name(experiment)}.json"

    def matches(self, state: str) -> bool:
        try:
            fingerprint, file_version = json.loads(self._path.read_bytes())
            if fingerprint != self._fingerprint(state):
                return False
            return file_version == self._file_version() or self._database.is_sound()
        except OSError, ValueError, TypeError, sqlite3.Error:
            return False

    def write(self, state: str) -> None:
        write_atomically(self._path, json.dumps([self._fingerprint(state), self._file_version()]).encode())

    def void(self) -> None:
        """Empty the stamp. The file stays, as the sign that there was a database."""
        if self._path.exists():
            self._path.write_bytes(b"")

    def _fingerprint(self, state: str) -> str:
        """Changes with the state, the experiment's live runs, their artifact folders and this folder's place."""
        runs = [
            (run, (folder := self._database.folder(location)) is not None and folder.is_dir())
            for run, location in sorted(self._database.live_runs(self._experiment).items())
        ]
        return hashlib.sha256(json.dumps([_FORMAT, state, self._database.uri, runs]).encode()).hexdigest()

    def _file_version(self) -> list[int]:
        status = self._database.path.stat()
        return [status.st_ino, status.st_size, status.st_mtime_ns]
