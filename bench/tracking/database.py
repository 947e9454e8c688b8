"""The SQLite database in an output folder, and the artifacts beside it.

MLflow has no call that moves artifacts or answers without being imported, so some methods use SQL.
"""

import shlex
import sqlite3
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from functools import cache
from pathlib import Path
from urllib.parse import quote
from urllib.request import url2pathname

from filelock import FileLock
lazy from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore
lazy from sqlalchemy import Engine, event

from shrinklab.bench.common.errors import RunError

from . import schema
from .template import keep_template, read_template

ARTIFACTS = "mlflow-artifacts"
_SIDE_FILES = ("-wal", "-shm", "-journal")


class Database:
    def __init__(self, out: Path) -> None:
        out = out.resolve()
        self.path = out / "mlflow.db"
        self.uri = _uri(self.path)
        self.artifacts = out / ARTIFACTS
        self.bookkeeping = out / ".mlflow"
        """Holds the lock, drafts of the database and the stamps."""

    def prepare(self, warn: Callable[[str], None]) -> None:
        """Leave a sound database in WAL mode, whose artifact locations are in this folder."""
        self.bookkeeping.mkdir(parents=True, exist_ok=True)
        with FileLock(self.bookkeeping / "lock"):
            for draft in self.bookkeeping.glob("draft-*"):
                draft.unlink()
            if self.exists() and not self._is_ours():
                setting = shlex.quote(f"MLFLOW_TRACKING_URI={self.uri}")
                raise RunError(
                    f"shrinklab did not make it, so it is left as it is. To log to it, run `export {setting}`; "
                    "or choose another --out"
                )
            if self.exists() and not self.is_sound():
                aside = self._move_aside()
                warn(f"{self.path} was damaged. It is kept as {aside.name}, and a new one is being filled.")
            elif not self.exists() and any(self.bookkeeping.glob("*.json")):
                warn(f"{self.path} was deleted. A new one is being filled.")
            if not self.exists():
                self._create()
            self._upgrade()
            with _connect(self.path, "rw") as connection:
                connection.execute("PRAGMA journal_mode = WAL")
                self._relocate(connection)

    @contextmanager
    def fresh_connections(self) -> Iterator[None]:
        """MLflow pools connections for the life of the process, and an old one may be to a deleted file."""
        engine = _engine(self.uri, self.artifacts.as_uri())
        engine.dispose()
        try:
            yield
        finally:
            engine.dispose()

    def exists(self) -> bool:
        return self.path.is_file() and self.path.stat().st_size > 0

    def is_sound(self) -> bool:
        """Whether the file is an undamaged MLflow database. Being busy or unreadable is an error, not damage."""
        try:
            with _connect(self.path, "ro") as connection:
                has_runs = connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'runs'").fetchone()
                return bool(has_runs) and connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError, UnicodeDecodeError:
            return False

    def live_runs(self, experiment: str) -> dict[str, str]:
        """The artifact location of each finished run in a live experiment, by run id."""
        query = """
            SELECT run_uuid, artifact_uri FROM runs JOIN experiments USING (experiment_id)
            WHERE experiments.name = ? AND experiments.lifecycle_stage = 'active'
                AND runs.lifecycle_stage = 'active' AND status = 'FINISHED'
        """
        with _connect(self.path, "ro") as connection:
            return dict(connection.execute(query, (experiment,)))

    def count_runs(self, experiment: str, tag: str) -> int:
        """The live runs of a live experiment that have this tag."""
        query = """
            SELECT count(*) FROM runs JOIN experiments USING (experiment_id) JOIN tags USING (run_uuid)
            WHERE experiments.name = ? AND experiments.lifecycle_stage = 'active'
                AND runs.lifecycle_stage = 'active' AND tags.key = ?
        """
        with _connect(self.path, "ro") as connection:
            return connection.execute(query, (experiment, tag)).fetchone()[0]

    def folder(self, location: str) -> Path | None:
        """The folder that an artifact location names, if it is among this database's artifacts."""
        inside = location.startswith(f"{self.artifacts.as_uri()}/")
        return Path(url2pathname(location.removeprefix("file://"))) if inside else None

    def _is_ours(self) -> bool:
        """We put the default experiment's artifacts in our folder. A file too damaged to say is ours by its stamps."""
        try:
            with _connect(self.path, "ro") as connection:
                if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'experiments'").fetchone():
                    return False
                default = connection.execute("SELECT artifact_location FROM experiments WHERE experiment_id = 0")
                return any(str(location).endswith(f"/{ARTIFACTS}/0") for (location,) in default)
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError, UnicodeDecodeError:
            return any(self.bookkeeping.glob("*.json"))

    def _upgrade(self) -> None:
        """Migrate what an older MLflow made. A migration is not atomic, so it is done on a copy."""
        with _connect(self.path, "rw") as connection:
            if connection.execute("SELECT version_num FROM alembic_version").fetchone() == (schema.current_revision(),):
                return
            draft = self.bookkeeping / f"draft-{uuid.uuid4().hex}.db"
            with _connect(draft, "rwc") as copy:
                connection.backup(copy)
            schema.upgrade(_uri(draft))
            with _connect(draft, "rw") as copy:
                copy.backup(connection)
            draft.unlink()

    def _create(self) -> None:
        draft = self.bookkeeping / f"draft-{uuid.uuid4().hex}.db"
        if template := read_template():
            draft.write_bytes(template)
        else:
            self._make_empty(draft)
            keep_template(draft.read_bytes())
        with _connect(draft, "rw") as connection:
            connection.execute("PRAGMA journal_mode = WAL")
        # SQLite would replay an earlier database's log into the new one.
        for leftover in [*(Path(f"{self.path}{suffix}") for suffix in _SIDE_FILES), *self.bookkeeping.glob("*.json")]:
            leftover.unlink(missing_ok=True)
        draft.replace(self.path)

    def _make_empty(self, draft: Path) -> None:
        """A database with no trace of this folder. `_relocate` gives its default experiment a place."""
        SqlAlchemyStore(_uri(draft), self.artifacts.as_uri()).engine.dispose()
        with _connect(draft, "rw") as connection:
            with connection:
                connection.execute("UPDATE experiments SET artifact_location = ?", (f"file:///{ARTIFACTS}/0",))
            connection.execute("VACUUM")

    def _move_aside(self) -> Path:
        aside = self.path.with_name(f"mlflow-damaged-{datetime.now():%Y%m%d-%H%M%S-%f}.db")
        for suffix in ("", *_SIDE_FILES):
            if (file := Path(f"{self.path}{suffix}")).exists():
                file.replace(f"{aside}{suffix}")
        return aside

    def _relocate(self, connection: sqlite3.Connection) -> None:
        """MLflow stores absolute locations, so point them here after the folder was moved or copied."""
        with connection:
            for (old,) in connection.execute("SELECT artifact_location FROM experiments").fetchall():
                _, ours, tail = (old or "").rpartition(f"/{ARTIFACTS}/")
                new = f"{self.artifacts.as_uri()}/{tail}"
                if ours and old.startswith("file:") and old != new:
                    for table, column in (("experiments", "artifact_location"), ("runs", "artifact_uri")):
                        connection.execute(
                            f"UPDATE {table} SET {column} = :new || substr({column}, length(:old) + 1)"
                            f" WHERE instr({column} || '/', :old || '/') = 1",
                            {"old": old, "new": new},
                        )


@cache
def _engine(uri: str, artifact_root: str) -> Engine:
    """The engine that all MLflow clients of `uri` share, spared a disk flush per commit, which WAL makes safe."""
    engine = SqlAlchemyStore(uri, artifact_root).engine
    event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous = NORMAL"))
    return engine


def _uri(path: Path) -> str:
    return f"sqlite:///{quote(path.as_posix(), safe='/:')}"


def _connect(path: Path, mode: str) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.as_uri()}?mode={mode}", uri=True, timeout=20))
