"""A result is computed again exactly when something that decides it has changed, and the run says what."""

import re
import shutil

import pytest
from support import CLOSED, ROOT, write

from shrinklab import bench
from shrinklab.bench.common.versions import source_digest

HEAD = "import os, pathlib, subprocess, numpy as np, pyarrow, glob\nfrom concurrent.futures import ThreadPoolExecutor\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Returns the added measure, the number of fits computed, and all that was said."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://{CLOSED}")

    def run(*words, estimator="ols"):
        table = bench.run([f"estimator={estimator}", "reps=3", "curves=false", *words], jobs=1)
        said = capsys.readouterr().err
        return table.get("mine", [None])[0], int(re.search(r"Computed (\d+) fits", said)[1]), said

    return run


def measure(folder, body, keys="", config=""):
    code = f"{HEAD}\ndef mine(trial{keys}):\n    return {body}\n"
    write(folder, {"mine.py": code, "conf/measure/mine.yaml": f"_target_: mine.mine\n{config}"})


@pytest.mark.parametrize(
    ("body", "keys", "config"),
    [
        ("float(open('data/level.txt').read())", "", ""),
        ("float(np.loadtxt('data/level.txt'))", "", ""),
        ("float(subprocess.check_output(['cat', 'data/level.txt']))", "", ""),
        ("float(np.memmap(os.path.join('data', 'level.txt'), 'S1')[0])", "", ""),
        ("float(ThreadPoolExecutor().submit(np.loadtxt, os.path.join('data', 'level.txt')).result())", "", ""),
        ("float(pyarrow.OSFile('data/level.txt').read())", "", ""),
        ("float(open(files[0]).read())", ", files: tuple[str, ...] = ()", "files: [data/level.txt]"),
        ("float(file.read_text())", ", file: pathlib.Path = None", "file: data/level.txt"),
        ("float(open(folder + '/data/level.txt').read())", ", folder: str = ''", "folder: ."),
    ],
)
def test_a_file_that_a_plug_in_reads_is_watched(tmp_path, run, body, keys, config):
    measure(tmp_path, body, keys, config)
    write(tmp_path, {"data/level.txt": "2"})
    assert run("measure=mine")[0] == 2
    write(tmp_path, {"notes.txt": "This decides nothing."})
    assert "again" not in run("measure=mine")[2]
    write(tmp_path, {"data/level.txt": "3"})
    value, _, said = run("measure=mine")
    assert value == 3 and "the file data/level.txt has changed" in said
    write(tmp_path, {"data/level.txt": "2"})
    value, _, said = run("measure=mine")
    assert value == 2 and "repeated" not in said


@pytest.mark.parametrize(
    "body", ["len(glob.glob('*.dat'))", "len(list(pathlib.Path().glob('*.dat')))", "float(os.path.exists('a.dat'))"]
)
def test_a_file_that_appears_is_noticed(tmp_path, run, body):
    measure(tmp_path, body)
    assert run("measure=mine")[0] == 0
    write(tmp_path, {"a.dat": ""})
    assert run("measure=mine")[0] == 1


def test_a_file_that_a_plug_in_writes_is_no_input(tmp_path, run):
    measure(tmp_path, "open('log.txt', 'a').write('fit') + len(open('log.txt').read(1))")
    assert [("repeated" in run("measure=mine")[2]) for _ in range(3)] == [False] * 3


@pytest.mark.parametrize(
    "body",
    [
        "len(os.environ.get('LEVEL', ''))",
        "len(os.environ.copy().get('LEVEL', ''))",
        "len(subprocess.check_output(['sh', 'say.sh']))",
    ],
)
def test_a_variable_that_a_plug_in_reads_is_watched_and_never_stored(tmp_path, run, monkeypatch, body):
    measure(tmp_path, body)
    write(tmp_path, {"say.sh": 'printf "$LEVEL"'})
    assert run("measure=mine")[0] == 0
    monkeypatch.setenv("LEVEL", "hunter2secret")
    value, _, said = run("measure=mine")
    assert value == 13 and "the variable LEVEL has changed" in said
    assert not any(b"hunter2" in path.read_bytes() for path in (tmp_path / "results").rglob("*") if path.is_file())
    monkeypatch.setenv("UNRELATED", "1")
    assert "repeated" not in run("measure=mine")[2]


def test_a_function_named_through_hydra_is_part_of_the_key(tmp_path, run):
    config = "_target_: sklearn.pipeline.make_pipeline\n_args_:\n"
    config += "- {_target_: sklearn.preprocessing.FunctionTransformer, func: "
    config += "{_target_: hydra.utils.get_method, path: steps.step}}\n- {_target_: sklearn.linear_model.Ridge}"
    write(tmp_path, {"conf/estimator/piped.yaml": config, "steps.py": "def step(X):\n    return X"})
    assert [run(estimator="piped")[1] for _ in range(2)] == [3, 0]
    write(tmp_path, {"steps.py": "def step(X):\n    return X[:, :1]"})
    _, fits, said = run(estimator="piped")
    assert fits == 3 and "the module steps has changed" in said


def test_adding_or_editing_a_measure_keeps_the_fits_under_their_key(tmp_path, run):
    run()
    before = bench.load()
    for level in (1, 2):
        measure(tmp_path, str(level))
        value, fits, said = run("measure=mine")
        assert (value, fits) == (level, 0) and "3 stored fits were repeated" in said
        assert bench.load().drop(columns="mine").equals(before)  # down to the times


def test_a_changed_key_or_seed_is_named(run):
    run()
    assert "design.sigma was 1" in run("design.sigma=2")[2]
    assert "seed was 0" in run("design.sigma=2", "seed=1")[2]


def test_a_stray_file_in_the_package_changes_nothing(tmp_path):
    clean, stray, edited = (shutil.copytree(ROOT / "simulations", tmp_path / name / "simulations") for name in "abc")
    write(stray, {".DS_Store": "x", "designs/regression.py.orig": "x", "._design.py": "x"})
    write(edited, {"design.py": ""})
    assert source_digest(clean) == source_digest(stray) != source_digest(edited)
