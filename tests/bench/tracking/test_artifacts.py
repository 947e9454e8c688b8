"""Artifacts that cannot be written."""

import shutil

from bench.tracking.support import PAGE, cells, finished, live_runs, outline, reading, sync

from shrinklab.bench.tracking.note import NOTE_TAG
from shrinklab.bench.tracking.tracker import Tracker
from shrinklab.bench.tracking.view import VIEW_TAG


def files(folder):
    return sorted(file.name for file in folder.rglob("*") if file.is_file())


def sync_with_one_warning(out):
    warnings = []
    assert sync(out, cells(3), warn=warnings.append) is None
    assert outline(out) == finished(3)
    assert not Tracker(out, "sweep").is_current("state")
    (warning,) = warnings
    with reading(out) as client:
        return warning, client.get_experiment_by_name("sweep").tags


def test_an_unwritable_folder_costs_only_the_artifacts(out):
    (folder := out / "mlflow-artifacts").write_text("in the way")
    warning, tags = sync_with_one_warning(out)
    assert warning.startswith(f"The artifact config.yaml cannot be written to MLflow at {out / 'mlflow.db'}: ")
    assert VIEW_TAG in tags
    assert "[Report]" not in tags[NOTE_TAG]
    folder.unlink()
    assert sync(out, cells(3)) is None
    assert files(folder) == sorted(["config.yaml", "index.html", "summary.csv"] * 3)
    assert Tracker(out, "sweep").is_current("state")


def test_one_unwritable_artifact_costs_no_other(out):
    assert sync(out, cells(3), page="older") is None
    with reading(out) as client:
        first, second, _ = (run.info.run_id for run in live_runs(client))
    (page := out / "mlflow-artifacts" / "sweep" / first / "artifacts" / "index.html").unlink()
    page.mkdir()
    warning, tags = sync_with_one_warning(out)
    assert "index.html" in warning
    assert second in tags[NOTE_TAG]
    assert files(page.parent) == ["config.yaml", "summary.csv"]
    assert [file.read_text() for file in page.parents[2].rglob("index.html") if file != page] == [PAGE] * 2


def test_a_failed_upload_is_made_up_for(tmp_path, empty_database, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{shutil.copy(empty_database, tmp_path)}")
    out, elsewhere = tmp_path / "out", tmp_path / "elsewhere"
    elsewhere.write_text("in the way")
    with reading(out) as client:
        client.create_experiment("sweep", elsewhere.as_uri())
    sync_with_one_warning(out)
    elsewhere.unlink()
    assert sync(out, cells(3)) is None
    assert files(elsewhere) == ["config.yaml"] * 3 + ["index.html", "summary.csv"]
    with reading(out) as client:
        assert not any("shrinklab.missing" in run.data.tags for run in live_runs(client))
