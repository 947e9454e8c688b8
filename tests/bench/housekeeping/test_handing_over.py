"""Exporting a study, merging it, and carrying on with it."""

import os
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from support import ROOT, contents, shrinklab, small_run, write

from shrinklab import bench
from shrinklab.bench import InputError, workflow
from shrinklab.bench.store.plans import save_plan
from shrinklab.bench.store.records import Records
from shrinklab.bench.store.store import Store

OLD = ROOT / "tests/bench/store/old_stores"
SCALED = {
    "conf/estimator/scaled.yaml": "_target_: scaled.fit",
    "conf/estimator/private.yaml": "_target_: scaled.fit",
    "scaled.py": """
import numpy as np

def fit(X, y):
    return float(open("scale.txt").read()) * np.linalg.lstsq(X, y)[0]
""",
}


def rewrite_first_cell(out, change):
    store = Store(out)
    key = workflow.find(store, None).plan.settings[0].cells[0].key
    columns = {name: column.copy() for name, column in store.read(key, 1000).columns.items()}
    change(columns)
    store.remove(key)
    store.add(key, Records(columns))


def test_a_merged_study_reports_the_same_and_a_second_merge_changes_nothing():
    small_run("measure=has_zero", estimators="ols,lasso")
    small_run("name=other seed=5")
    bench.merge(bench.export("sweep", "a.zip"), "theirs")
    before = contents("theirs")
    assert bench.merge(["a.zip"], "theirs").new_fits.tolist() == [0] and contents("theirs") == before
    pd.testing.assert_frame_equal(bench.plans(out="theirs"), bench.plans("sweep").assign(merged=True))
    bench.report(out="theirs")
    assert contents("theirs/reports/sweep") == contents("results/reports/sweep")


@pytest.mark.parametrize(("old", "name"), [("version1", "sweep"), ("version1_book", "chapter")])
def test_a_store_of_format_1_is_listed_exported_and_merged(old, name, tmp_path, capsys):
    shutil.copytree(OLD / old / "store", "results/store")
    for plan in Path("results/store/plans").iterdir():
        os.utime(plan, (1e9, 1e9))
    bench.merge(bench.export(name, "a.zip"), "from_file")
    assert "a run here computes it anew" in capsys.readouterr().err
    bench.merge("results", "from_folder")
    for out in ("results", "from_file", "from_folder"):
        assert bench.plans(name, out).date.dt.year.tolist() == [2001]
        workflow.report(Store(out), workflow.find(Store(out), name))
        assert contents(f"{out}/reports") == contents("results/reports")


def test_an_export_replaces_another_file_only_by_force():
    small_run()
    first = bench.export("sweep", "a.zip").read_bytes()
    bench.export("sweep", "a.zip")
    small_run(reps=12)
    with pytest.raises(InputError, match="exists already"):
        bench.export("sweep", "a.zip")
    assert Path("a.zip").read_bytes() == first != bench.export("sweep", "a.zip", force=True).read_bytes()


def test_an_export_holds_no_folder_and_no_credential(tmp_path, monkeypatch):
    rows = "\n".join(f"{i},{i * i % 7},{i + i % 3}" for i in range(40))
    code = "import os\ndef fit(X, y, token=''):\n    raise ValueError(os.getcwd() + '/x ' + token)"
    write(tmp_path, {"data/t.csv": f"a,b,y\n{rows}", "me/m.py": code, "me/conf/estimator/m.yaml": "_target_: m.fit"})
    monkeypatch.chdir("me")
    monkeypatch.setenv("MY_TOKEN", "hunter2hunter2")
    bench.run(f"design.path={tmp_path}/data/t.csv design.target=y estimator=m estimator.token=hunter2hunter2 reps=3")
    bench.merge(bench.export("sweep", "a.zip"), "theirs")
    texts = [Path("a.zip").read_bytes().decode("latin-1"), *bench.load(out="theirs").message]
    assert not any(word in text for text in texts for word in (str(tmp_path), "hunter2"))
    assert "design.path=.../t.csv" in texts[0] and "x ***" in texts[1]


def test_a_colleague_extends_a_study_from_a_file_with_the_printed_command(tmp_path):
    studies = {"s/mine.yaml": "defaults: [base]\nestimator: scaled", "s/base.yaml": "design: independent"}
    write(tmp_path / "me", SCALED | studies | {"scale.txt": "0.5", "s/unrelated.yaml": "reps: 3"})
    shrinklab("me", "run", f"study={tmp_path}/me/s/mine.yaml", "+estimator=ols", "reps=10", "-j1")
    said = shrinklab("me", "export", "mine", "../a.zip").stdout
    assert "files: estimator/scaled.yaml, study/base.yaml, study/mine.yaml." in said and "module scaled" in said
    write(tmp_path / "you", {"scaled.py": SCALED["scaled.py"], "scale.txt": "0.5"})
    command = shrinklab("you", "merge", "../a.zip").stdout.partition("Its command: shrinklab ")[2].splitlines()[0]
    words = [*shlex.split(command.replace("reps=10", "reps=12")), "-j1"]
    assert "Computed 4 fits" in shrinklab("you", *words).stderr
    assert "study/mine.yaml" in shrinklab("you", "export", "mine", "../b.zip").stdout
    write(tmp_path / "you", {"scale.txt": "0.7"})
    assert "the file scale.txt has changed" in shrinklab("you", *words).stderr


def test_results_of_a_plug_in_that_read_other_files_are_not_mixed(tmp_path):
    for out, scale, reps in (("results", "0.5", 5), ("theirs", "0.7", 10)):
        write(tmp_path, SCALED | {"scale.txt": scale})
        small_run(out=out, estimators="scaled", reps=reps)
    before = contents("results")
    with pytest.raises(InputError, match=r"read another file scale\.txt"):
        bench.merge("theirs")
    assert contents("results") == before


def test_what_is_here_stays_and_only_a_transient_failure_gives_way():
    small_run(reps=6)
    small_run(out="theirs", reps=10)
    rewrite_first_cell("results", lambda columns: columns["status"].put(0, "crashed"))
    rewrite_first_cell("theirs", lambda columns: columns["risk"].put(range(10), columns["risk"] * (1 + 1e-15)))
    ours, theirs = bench.load().risk.tolist(), bench.load(out="theirs").risk.tolist()
    [merged] = bench.merge("theirs").itertuples()
    assert (merged.new_fits, merged.known_fits, merged.differing_fits, merged.reported) == (5, 5, 5, merged.id)
    assert bench.load().risk.tolist() == [theirs[0], *ours[1:], *theirs[6:]]


def test_machines_cells_of_one_name_make_one_report_with_no_fit(capsys):
    small_run(out="one")
    small_run(out="two", estimators="ridge")
    merged = bench.merge(["one", "two"])
    assert merged.reported.tolist() == [merged.id[0]] * 2 and len(bench.plans()) == 2
    assert f"shrinklab report {merged.id[1]}" in capsys.readouterr().err
    small_run(estimators="ols,ridge")
    assert "Computed 0 fits" in capsys.readouterr().err


def test_a_merge_neither_waits_for_a_run_of_the_name_nor_takes_its_report():
    small_run(reps=6)
    small_run(out="theirs")
    with Store("results").lock("sweep"):
        merged = bench.merge("theirs")
    assert merged.new_fits[0] == 4 and merged.reported[0] != merged.id[0]


def test_dates_and_the_order_of_names_survive_a_copy(tmp_path):
    small_run("name=b")
    small_run("name=a")
    shutil.copytree("results", "copy")
    for seconds, path in enumerate(sorted(Path("copy").rglob("*"))):
        os.utime(path, (seconds, seconds))
    pd.testing.assert_frame_equal(bench.plans(out="copy"), bench.plans())
    assert bench.plans().name.tolist() == ["b", "a"]
    assert bench.plans().bytes[0] == sum(map(len, contents("results/store/cells").values()))


def test_a_list_shows_the_call_and_imports_nothing_slow(tmp_path):
    small_run()
    store = Store("results")
    save_plan(store, replace(workflow.find(store, None).plan, call="run({'design': skewed,\n 'x': '\x1b[2J'})"))
    done = shrinklab(tmp_path, "report", "--list", env={"PYTHONPROFILEIMPORTTIME": "1"})
    _, call, command = done.stdout.splitlines()
    assert call.endswith("run({'design': skewed, 'x': '\\x1b[2J'})") and "10 fits" in call
    assert command.endswith("shrinklab run design=independent estimator=ols criterion=bic reps=10")
    assert not {"pandas", "scipy", "numba", "mlflow"} & set(done.stderr.split())


def test_a_typed_credential_and_a_folder_stay_at_home(tmp_path_factory):
    weights = tmp_path_factory.mktemp("private") / "w.txt"
    config = f"_target_: asking.fit\napi_key: sk-TYPED12345\nfile: {weights}"
    write(Path(), {"conf/estimator/asking.yaml": config, "asking.py": "def fit(X, y, api_key, file): return X[0]"})
    small_run(estimators="asking")
    assert "file = w.txt" in Path("results/reports/sweep/methods.md").read_text("utf-8")
    bench.merge(bench.export("sweep", "a.zip"), "theirs")
    assert not any(b"TYPED" in content for content in contents("theirs").values())


def test_a_study_built_on_a_merged_one_is_exported_with_its_configs(capsys):
    write(Path(), SCALED | {"scale.txt": "1"})
    small_run(estimators="scaled")
    bench.merge(bench.export("sweep", "a.zip"), "theirs")
    shutil.rmtree("conf")
    [conf] = Path("theirs/store/conf").iterdir()
    bench.run("name=mine estimator=scaled reps=2 seed=9", "theirs", conf=conf, jobs=1)
    bench.export("mine", "b.zip", "theirs")
    assert "config files: estimator/scaled.yaml" in capsys.readouterr().err.rpartition("Exported")[2]


def test_deleted_results_stand_in_the_way_of_no_merge():
    write(Path(), SCALED | {"scale.txt": "1"})
    small_run(estimators="scaled")
    Path("results").rename("first")
    write(Path(), {"scale.txt": "2"})
    small_run(estimators="scaled")
    with pytest.raises(InputError, match="read another"):
        bench.merge("first")
    bench.delete("sweep")
    assert bench.merge("first").new_fits.sum() > 0
