"""An empty MLflow database, kept in the user's cache folder: a copy is far cheaper than MLflow's migrations."""

import gzip
import os
import zlib
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from shrinklab.bench.common.files import write_atomically


def read_template() -> bytes | None:
    """None if there is none for this MLflow, or gzip's checksum shows it to be damaged."""
    with suppress(OSError, RuntimeError, EOFError, zlib.error):
        return gzip.decompress(_path().read_bytes()) or None
    return None


def keep_template(content: bytes) -> None:
    """Where nothing can be written, every database is made anew."""
    with suppress(OSError, RuntimeError):
        write_atomically(_path(), gzip.compress(content, compresslevel=1))


def _path() -> Path:
    """Raises RuntimeError for a user who has no home folder."""
    named = Path(os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "")
    cache = named if named.is_absolute() else Path.home() / ".cache"
    return cache / "shrinklab" / f"mlflow-{version('mlflow')}.db.gz"
