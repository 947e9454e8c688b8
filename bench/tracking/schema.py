"""The version of an MLflow database. MLflow migrates any that it opens, so each is looked at first."""

from functools import cache
from pathlib import Path

lazy from mlflow import __version__
lazy from mlflow.store.db.utils import _all_tables_exist, _get_latest_schema_revision, _get_schema_version, _upgrade_db
lazy from sqlalchemy import NullPool, create_engine, inspect

from shrinklab.bench.common.errors import RunError


@cache
def current_revision() -> str:
    return _get_latest_schema_revision()


def upgrade(uri: str) -> None:
    _upgrade_db(create_engine(uri, poolclass=NullPool))


def require_current(uri: str) -> None:
    """Raise unless MLflow can use the user's database as it is, or it is empty."""
    engine = create_engine(uri, poolclass=NullPool)
    if engine.name == "sqlite" and "uri" not in engine.url.query and not Path(engine.url.database or "").exists():
        return
    if not (tables := inspect(engine).get_table_names()):
        return
    if not {"experiments", "runs"} <= set(tables):
        raise RunError("it holds tables that are not MLflow's, so it is left as it is. Name an empty database")
    if _get_schema_version(engine) != current_revision() or not _all_tables_exist(engine):
        raise RunError(
            f"it is of another version of MLflow than this one ({__version__}), so it is left as it is. If it is "
            'older, back it up and run `mlflow db upgrade "$MLFLOW_TRACKING_URI"`, after which the older MLflow '
            "cannot open it. Or unset MLFLOW_TRACKING_URI, to use the output folder's own database"
        )
