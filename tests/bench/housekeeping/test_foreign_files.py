"""A merged file is data, whatever it holds."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import contents, shrinklab, small_run, write

from shrinklab import bench
from shrinklab.bench import InputError, workflow
from shrinklab.bench.housekeeping.archive import write_archive
from shrinklab.bench.housekeeping.trust import check_replayable
from shrinklab.bench.store.store import Store, checksum


@pytest.fixture
def files():
    """Those of an export, by their names in the store."""
    small_run(estimators="ols,ridge")
    with zipfile.ZipFile(bench.export("sweep", "good.zip")) as archive:
        return {name[6:]: archive.read(name) for name in archive.namelist() if name.startswith("store/")}


def first(files, folder):
    return next(name for name in files if name.startswith(folder))


def with_plan(change):
    def changed(files):
        stored = json.loads(files.pop(first(files, "plans/")))
        change(stored, stored["plan"]["settings"][0]["cells"][0])
        content = json.dumps(stored).encode()
        history = {"name": "sweep", "plans": [checksum(content)[:12]]}
        return files | {f"plans/{history['plans'][0]}.json": content, "names/sweep.json": json.dumps(history).encode()}

    return changed


def with_results(**columns):
    def changed(files):
        rows = len(next(iter(columns.values())))
        table = {"rep": np.arange(rows) + 10, "status": ["ok"] * rows, "message": [""] * rows} | columns
        pq.write_table(pa.table(table), sink := io.BytesIO(), compression="zstd")
        folder = first(files, "cells/").rpartition("/")[0]
        others = {name: content for name, content in files.items() if not name.startswith(folder)}
        return others | {f"{folder}/{checksum(sink.getvalue())}.parquet": sink.getvalue()}

    return changed


def with_config(name):
    return lambda files: files | {f"conf/{Path(first(files, 'plans/')).stem}/{name}": b"x"}


REFUSED = {
    "keys is not shrinklab's": with_plan(lambda _, cell: cell.update(key="../../outside")),
    "one of its keys": with_plan(lambda _, cell: cell.update(curve="/outside")),
    "format version 3": with_plan(lambda stored, _: stored.update(format=3)),
    "filed under another name": with_plan(lambda stored, _: stored["plan"].update(name="other")),
    "estimator.label": with_plan(lambda _, cell: cell["estimator"].update(label=[])),
    "names/sweep.json is damaged": lambda files: files | {"names/sweep.json": b'{"name":"sweep","plans":["../x"]}'},
    "parquet is damaged": lambda files: files | {first(files, "cells/"): b"x"},
    "outside.yaml is damaged": with_config("../../../../outside.yaml"),
    "code.py is damaged": with_config("code.py"),
    "risk has the type string": with_results(risk=["high"]),
    "not numbered in order": with_results(rep=[-1]),
    "another shape": with_results(risk=pa.FixedSizeListArray.from_arrays(np.zeros(2), 2)),
    "far more than its size": with_results(risk=pa.FixedSizeListArray.from_arrays(np.zeros(10**6), 10**6)),
}


def test_a_bad_file_is_refused_with_the_cause_and_nothing_is_written(files, tmp_path):
    small_run("name=new seed=1", out="sound")
    good = Path("good.zip").read_bytes()
    middle = good.index(b"PAR1") + 50
    bad = {"cut short": good[:-100], "is damaged": good[:middle] + b"oops" + good[middle + 4 :]}
    for cause, change in REFUSED.items():
        write_archive(Path("bad.zip"), change(dict(files)).items(), force=True)
        bad[cause] = Path("bad.zip").read_bytes()
    for cause, packing in {"does not belong": zipfile.ZIP_STORED, "packed again": zipfile.ZIP_DEFLATED}.items():
        with zipfile.ZipFile(added := io.BytesIO(good), "a", packing) as archive:
            archive.writestr("../outside", "x")
        bad[cause] = added.getvalue()
    for cause, content in bad.items():
        Path("bad.zip").write_bytes(content)
        before = contents(tmp_path)
        with pytest.raises(InputError, match=f"Cannot merge bad.zip: .*{cause}"):
            bench.merge(["sound", "bad.zip"])
        assert contents(tmp_path) == before


def test_a_folders_links_and_damaged_files_are_left_out(tmp_path, capsys):
    small_run(out="theirs")
    write(tmp_path, {"secret.yaml": "mine"})
    (conf := Path("theirs/store/conf", bench.plans(out="theirs").id[0])).mkdir(parents=True)
    (conf / "link.yaml").symlink_to(tmp_path / "secret.yaml")
    next(Path("theirs/store/cells").rglob("*.parquet")).write_bytes(b"x")
    bench.merge("theirs")
    assert "Left out 2 damaged files" in capsys.readouterr().err
    assert not {b"mine", b"x"} & set(contents("results").values())


@pytest.mark.parametrize(
    "change",
    [
        {"target": "canary.fit"},
        {"target": "shrinklab.bench.planning.plugins.locate", "keys": {"target": "canary.fit"}},
        {"keys": {"inner": {"_target_": "canary.fit"}}},
        {"keys": {"inner": "${oc.env:HOME}"}},
    ],
)
def test_the_code_that_a_merged_plan_names_is_not_run(files, tmp_path, change):
    write(tmp_path, {"canary.py": "open('sang', 'w')"})
    write_archive(Path("a.zip"), with_plan(lambda _, cell: cell["estimator"].update(change))(files).items(), False)
    bench.merge("a.zip", "theirs")
    if change == {"target": "canary.fit"}:
        for command in (["report"], ["compare"], ["export", "sweep", "b.zip"]):
            shrinklab(tmp_path, *command, "--out", "theirs")
        shrinklab(tmp_path, "replay", "estimator=ols", "--out", "theirs", status=2)
        assert not Path("sang").exists()
    store = Store("theirs")
    [setting] = workflow.find(store, None).plan.settings
    check_replayable(store, setting, setting.cells[1])
    with pytest.raises(InputError, match="merged from elsewhere"):
        check_replayable(store, setting, setting.cells[0])


def test_a_merged_plug_in_can_be_replayed_once_it_has_been_run_here(tmp_path):
    write(tmp_path, {"conf/estimator/huber.yaml": "_target_: sklearn.linear_model.HuberRegressor"})
    small_run(out="theirs", estimators="huber")
    bench.merge("theirs")
    [setting] = workflow.find(store := Store("results"), None).plan.settings
    with pytest.raises(InputError):
        check_replayable(store, setting, setting.cells[0])
    small_run(estimators="huber", reps=12)
    check_replayable(store, setting, setting.cells[0])
