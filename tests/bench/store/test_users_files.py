"""Nothing of the user's in an output folder is overwritten or deleted."""

import json
import os
import shutil

import pytest
from bench.claims.running import shrinklab, write_claims
from support import write

from shrinklab import bench
from shrinklab.bench.common.files import folded
from shrinklab.bench.store.report_folder import MANIFEST, add_to_report, update_report
from shrinklab.bench.store.store import Store

SMALL = ("run", "design=independent", "estimator=ols,ridge", "criterion=gcv", "curves=false", "reps=4", "-j1")


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(folder).as_posix(): path.read_text(errors="surrogateescape") for path in found}


def publish(out, content, texts):
    folder = out / "reports" / "sweep"
    update_report(Store(out), folder, lambda draft: write(draft, texts), content, "form", force=False)
    return folder


def test_only_what_is_still_as_we_wrote_it_is_lost(tmp_path, capsys):
    write(tmp_path / "reports/sweep", {"index.html": "my page", "tables": "my list"})
    folder = publish(tmp_path, "first", {"index.html": "1", "summary.tex": "1", "tables/old.md": "1"})
    add_to_report(Store(tmp_path), folder, {"compare-risk.md": "1", "compare-risk.tex": "1"})
    write(folder, {"compare-notes.md": "notes", "summary.tex": "7", "compare-risk.tex": "8"})
    publish(tmp_path, "second", {"index.html": "2", "summary.tex": "2"})
    assert files(folder) == {
        "index.html": "2",
        "summary.tex": "2",
        "compare-notes.md": "notes",
        "kept-1/index.html": "my page",
        "kept-1/tables": "my list",
        "kept-2/summary.tex": "7",
        "kept-2/compare-risk.tex": "8",
    }
    assert str(folder / "kept-2") in capsys.readouterr().err


def test_a_copy_without_its_times_or_store_is_known_as_ours(tmp_path):
    publish(tmp_path / "a", "first", {"index.html": "1", "old.md": "1"})
    shutil.copytree(tmp_path / "a/reports", tmp_path / "b/reports", copy_function=shutil.copy)
    assert files(publish(tmp_path / "b", "second", {"index.html": "2"})) == {"index.html": "2"}


def test_a_report_that_was_killed_half_way_is_known_as_ours(tmp_path, monkeypatch):
    publish(tmp_path, "first", {"a": "1", "b": "1"})
    real = os.replace
    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", lambda old, new: 1 / 0 if os.fspath(new).endswith("/b") else real(old, new))
        with pytest.raises(ZeroDivisionError):
            publish(tmp_path, "second", {"a": "2", "b": "2"})
    assert files(publish(tmp_path, "third", {"a": "3", "b": "3"})) == {"a": "3", "b": "3"}


def test_a_folder_of_an_earlier_release(tmp_path):
    folder, table = tmp_path / "reports/sweep", "design,reference,measure,pairs,difference,se\n"
    write(folder, {"same": "1", "edited": "7", "compare-risk.csv": table, "compare-notes.md": "notes"})
    stamps = {"same": [1, (folder / "same").stat().st_mtime_ns], "edited": [1, 0]}
    write(tmp_path, {"store/reports/sweep.json": json.dumps({"state": "", "content": "first", "files": stamps})})
    assert files(publish(tmp_path, "second", {"same": "2", "edited": "2"})) == {
        "same": "2",
        "edited": "2",
        "compare-notes.md": "notes",
        "kept-1/edited": "7",
        "kept-1/compare-risk.csv": table,
    }


def test_an_unknown_measure_is_refused_before_the_report_is_touched(tmp_path):
    write(tmp_path, {"conf/measure/m.yaml": "_target_: m.gap", "m.py": "def gap(trial):\n    return {'gap': 1.0}"})
    assert shrinklab(tmp_path, *SMALL, "measure=m", "--measures=gap").status == 0
    before = files(tmp_path / "results/reports")
    for words in (("report",), (*SMALL, "measure=m")):
        done = shrinklab(tmp_path, *words, "--measures=typo")
        assert (done.status, "typo" in done.err, files(tmp_path / "results/reports")) == (2, True, before)
    with pytest.raises(bench.InputError, match="typo"):
        bench.report(out=tmp_path / "results", measures=["risk", "typo"])
    assert files(tmp_path / "results/reports") == before
    assert shrinklab(tmp_path, "report").status == 0


def test_one_claim_leaves_its_books_report_alone(tmp_path):
    write_claims(tmp_path, a={}, b={})
    write(tmp_path, {"conf/book/notes.yaml": "sections: [{title: All, claims: [a, b]}]"})
    assert "reports/notes-a/index.html" in shrinklab(tmp_path, "reproduce", "a", "reps=12").out
    assert "type `shrinklab report notes-a`" in shrinklab(tmp_path, "report", "notes").err
    whole = shrinklab(tmp_path, "reproduce", "book=notes", "reps=20")
    assert "Computed 48 fits" in whole.err and "; 72 were in the store" in whole.err  # the claims share all cells
    before = files(tmp_path / "results/reports/notes")
    assert "shrinklab ui notes-b" in shrinklab(tmp_path, "reproduce", "b", "reps=12").out
    assert files(tmp_path / "results/reports/notes") == before


def test_fits_that_claims_share_are_not_said_to_have_been_stored(tmp_path):
    write_claims(tmp_path, a={}, b={})
    assert "72 fits to compute" in shrinklab(tmp_path, "reproduce", "a", "b", "reps=12", "--dry-run").out
    done = shrinklab(tmp_path, "reproduce", "a", "b", "reps=12")
    assert "Computed 72 fits" in done.err and "none were in the store" in done.err


@pytest.mark.parametrize("names", [("Pilot", "pilot", "PILOT"), ("pilot", "Pilot"), ("\u00c5", "\u212b", "A\u030a")])
def test_names_that_a_file_system_may_confuse_share_nothing(tmp_path, names):
    store, ids = Store(tmp_path), {}
    for name in names:
        with store.lock(name):
            ids[name] = [store.save_plan(name, name.encode())]
    assert {name: store.plan_ids(name) for name in names} == ids
    assert store.stem(names[0]) == names[0]
    assert len({folded(store.stem(name)) for name in names}) == len(names)
    paths = [str(path) for path in tmp_path.rglob("*")]
    assert len(set(map(folded, paths))) == len(paths)


def test_names_of_an_earlier_release_keep_their_folders(tmp_path):
    for name in ("Pilot", "pilot"):
        write(tmp_path, {f"store/names/{name}.json": json.dumps({"name": name, "plans": [name]})})
    assert [Store(tmp_path).stem(name) for name in ("Pilot", "pilot")] == ["Pilot", "pilot"]


@pytest.mark.parametrize("name", ["format.json", "prices.csv"])
def test_a_store_folder_of_the_users_is_refused(tmp_path, name):
    write(tmp_path, {f"store/{name}": '{"columns": 3}'})
    assert shrinklab(tmp_path, *SMALL, "--out=.").status == 2
    assert files(tmp_path) == {f"store/{name}": '{"columns": 3}'}


def test_init_keeps_a_link_whose_target_is_away(tmp_path):
    (tmp_path / "my_methods.py").symlink_to("unmounted/mine.py")
    shrinklab(tmp_path, "init")
    assert (tmp_path / "my_methods.py").is_symlink()
