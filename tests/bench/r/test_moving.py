"""An R method's results go by what it reads, wherever that is kept."""

import shutil

from support import NO_MLFLOW, plan, write

from shrinklab import bench


def test_a_file_in_a_variables_folder_is_part_of_the_key(study, tmp_path_factory, monkeypatch):
    folder, keys = tmp_path_factory.mktemp("data"), set()
    monkeypatch.setenv("DATA_DIR", str(folder))
    study('fit <- function(X, y) scan(file.path(Sys.getenv("DATA_DIR"), "w.txt")) * coef(lm(y ~ X))')
    for weight in ("0.9", "0.1"):
        write(folder, {"w.txt": weight})
        keys.add(plan("estimator=mine").settings[0].cells[0].key)
    assert len(keys) == 2


def test_a_colleague_extends_the_study_wherever_they_put_the_script(study, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv(*next(iter(NO_MLFLOW.items())))
    study("fit <- function(X, y) coef(lm(y ~ X))")
    bench.run("estimator=mine reps=2", jobs=1)
    file = bench.export("sweep", tmp_path / "a.zip")
    (tmp_path / "theirs/conf/estimator").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "theirs")
    bench.merge(file)
    [conf] = (tmp_path / "theirs/results/store/conf").iterdir()
    for reps, place in enumerate(["conf/estimator", ".", conf / "estimator"], 3):
        shutil.copy(tmp_path / "conf/estimator/mine.R", place)
        bench.run(f"estimator=mine reps={reps}", conf=conf, jobs=1)
        assert f"; {reps - 1} were in the store" in capsys.readouterr().err
    bench.delete("sweep")
    assert (conf / "estimator/mine.R").exists()
