"""The override grammar, study files, and refusing bad input before any work."""

import random
import subprocess
import sys

import pytest
from support import plan, write

from shrinklab.bench.cli.main import execute
from shrinklab.bench.common.errors import InputError


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def column(planned, key):
    return [setting.keys(cell).get(key) for setting, cell in planned.cells()]


@pytest.mark.parametrize(
    ("word", "values"),
    [
        ("design.n=50,100,50", [50, 100]),
        ("design.n=range(30,60,10)", [30, 40, 50]),
        ("design.n=logrange(30,300,3)", [30, 95, 300]),
        ("design.rho=range(0.1,0.4,0.1)", [0.1, 0.2, 0.3]),
        ("design.rho=-.5", [-0.5]),
        ("design.sigma=logrange(0.01,100,5)", [0.01, 0.1, 1, 10, 100]),
        ("+design.beta=[3,1.5],[1]", [[3, 1.5], [1]]),
        ("design.p=${design.n}", [100]),
        ("design.p=${round:${mul:0.25,${design.n}}}", [25]),
        ("design=glob(e*)", ["equicorrelated"]),
        ("seed=choice(3,4)", [3, 4]),
    ],
)
def test_sweep_grammar(word, values):
    assert column(plan("estimator=ols", word), word.partition("=")[0].lstrip("+")) == values


def test_defaults_suit_the_task():
    assert column(plan(), "estimator") == ["ols", "ridge", "lasso"]
    assert column(plan("design=separable"), "estimator") == ["logistic", "lda"]
    assert column(plan("estimator=qda"), "design") == ["gaussian_classes"]


def test_a_key_applies_to_the_options_that_have_it():
    planned = plan(
        "design=independent,collinear",
        "design.rho=0.1,0.2",
        "estimator=ols,ridge",
        "criterion=cv,bic",
        "criterion.folds=3,4",
    )
    assert planned.swept == ("design.rho", "criterion.folds")
    assert column(planned, "design.rho") == [None] * 4 + [0.1] * 4 + [0.2] * 4
    assert column(planned, "criterion")[:4] == ["none", "cv", "cv", "bic"]


def test_senseless_pairs_are_left_out_and_listed_once():
    planned = plan("design=wide,separable", "design.n=50,60", "estimator=backward,lasso,logistic", "criterion=gcv,cv")
    assert set(zip(column(planned, "estimator"), column(planned, "criterion"), strict=True)) == {
        ("lasso", "gcv"),
        ("lasso", "cv"),
        ("logistic", "cv"),
    }
    [note] = planned.notes
    assert note.count("estimator=backward with design=wide") == note.count("estimator=logistic with criterion=gcv") == 1


def test_the_noise_key_given_wins_over_the_others(tmp_path):
    write(tmp_path, {"conf/study/s.yaml": "design.snr: [1, 2]\nestimator: ols"})
    assert column(plan("study=s"), "design.sigma") == [None, None]
    overridden = plan("study=s", "design.sigma=3")
    assert (column(overridden, "design.sigma"), column(overridden, "design.snr")) == ([3], [None])


STUDY = """design: independent
estimator: [ridge, lasso]
reps: 10
together:
  - {design.n: 50, design.p: 10}
  - {design.n: 100, design.p: 40}
"""


@pytest.mark.parametrize(
    "text",
    [
        STUDY.replace("\n", "\r\n").encode(),
        b"\xef\xbb\xbf" + STUDY.encode(),
        "# @package _global_\n---\n\n" + STUDY.replace("\n", "  \n\n"),
        STUDY.replace("[ridge, lasso]", "ridge, lasso").replace("reps: 10", "reps: 010"),
        STUDY.replace("design: independent", "design:\n  name: independent").replace("n: 100", "n: 1e2"),
        "design: 'independent'\nestimator:\n- ridge\n- lasso\nreps: '10'\n"
        "together:\n  design.n: [50, 100]\n  design.p: [10, 40]",
    ],
)
def test_a_study_saved_another_way_gives_the_same_plan(tmp_path, text):
    write(tmp_path, {"conf/study/clean.yaml": STUDY, "conf/study/other.YML": text})
    clean = plan("study=clean")
    assert [setting.shape for setting in clean.settings] == [(50, 10), (100, 40)]
    assert plan("study=other").settings == clean.settings


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("design.sigma: 1,5", "1.5"),
        ("reps: 1,000", "ambiguous"),
        ("design.n: 50\ndesign.n: 60", "line 2.*twice"),
        ("design:\n\tn: 50", "line 2"),
        ("design.n: []", "empty"),
        ("Design: wide", "Did you mean 'design'"),
        ("design=wide", "key: value"),
        ("", "key: value"),
        ("reps: 5".encode("utf-16"), "UTF-8"),
        ("together:\n  design.n: [50, 100]\n  design.p: [10]", "equally long"),
        ("a: &a [*a]", "refers to itself"),
        ("defaults: [absent]", "absent"),
    ],
)
def test_an_unclear_study_is_refused_by_its_cause(tmp_path, text, cause):
    write(tmp_path, {"conf/study/s.yaml": text})
    with pytest.raises(InputError, match=cause):
        plan("study=s")


def test_users_files_add_to_ours_and_win(tmp_path):
    files = {
        "design/wide.yaml": "p: 77",
        "design/mine.yaml": "defaults: [collinear, _self_]\nsnr: 4",
        "study/a.yaml": "defaults: [{/estimator: ols}]\ndesign.n: 33\nseed: 0, 1",
    }
    write(tmp_path / "conf", files | {"study/b.yaml": "defaults: [a]\ndesign: [wide, mine]"})
    planned = plan("study=b")
    assert column(planned, "seed") == [0, 1, 0, 1] and set(column(planned, "estimator")) == {"ols"}
    planned = plan("study=b", "seed=0")
    assert [setting.shape for setting in planned.settings] == [(33, 77), (33, 20)]
    assert (column(planned, "design.rho"), column(planned, "design.snr"), planned.name) == ([0.3, 0.9], [None, 4], "b")


def test_labels_stand_for_the_keys_they_fix(tmp_path):
    rows = "methods:\n- {label: Small, criterion.lam: 1, design.beta: [1, 2]}\n"
    rows += "- {label: Large, criterion.lam: 9, design.beta: [2, 1]}"
    write(tmp_path, {"conf/study/s.yaml": f"estimator: ridge\ncriterion: fixed\n{rows}"})
    assert plan("study=s").swept == ("method",)
    assert set(column(plan("study=s", "criterion.lam=5"), "method")) == {None}
    write(tmp_path, {"conf/study/s.yaml": f"estimator: ridge\ncriterion: fixed\n{rows.replace('Large', 'Small')}"})
    assert plan("study=s").swept == ("method", "design.beta")


@pytest.mark.parametrize(
    ("words", "parts"),
    [
        ("run estimator=laso", ["laso", "'lasso'"]),
        ("run desing=wide", ["desing", "'design'"]),
        ("run design.rh0=0.5", ["design.rh0", "'design.rho'"]),
        ("run +design.colour=red", ["design.colour"]),
        ("run design=independent design.rho=0.5", ["design.rho", "independent"]),
        ("run n=50", ["design.n"]),
        ("run rep=50", ["'reps'"]),
        ("run design.n=abc", ["design.n=abc", "integer"]),
        ("run design.n=50,2", ["design.n=2", "3"]),
        ("run design.rho=1", ["design.rho=1", "less than 1"]),
        ("run design.rho=nan", ["design.rho"]),
        ("run design.noise=gausian", ["gausian", "'gaussian'"]),
        ("run design.sigma=1 design.snr=2", ["not both"]),
        ("run design=orthogonal design.p=100", ["design.p=100", "99"]),
        ("run design=irrepresentable design.beta=[1,0,1]", ["come first"]),
        ("run reps=50000 precision.measure=risk precision.se=1", ["precision.max_reps"]),
        ("run criterion.folds=1", ["criterion.folds=1", "2"]),
        ("run reps=0", ["reps=0"]),
        ("run reps=10,20", ["reps", "swept"]),
        ("run design.n=range(50,10)", ["no values"]),
        ("run design.n=logspace(1,3,3)", ["'logrange'"]),
        ("run design=wide estimator=best_subset", ["swap_subset"]),
        ("run design=separable estimator=lasso", ["Nothing is left", "lasso"]),
        ("run design.n=range(10,2010) design.p=range(5,1005)", ["1,000,000"]),
        ("run design.n=range(10,1000000000000)", ["1,000,000"]),
        ("run design.n=1000000000 design.p=100000", ["GB of memory"]),
        ("run precision.measure=rsk precision.se=0.1", ["'risk'"]),
        ("run design=table", ["design.path"]),
        ("run study=absent", ["absent"]),
        ("run --rows estimater", ["estimater"]),
        ("run --job 2", ["'--jobs'"]),
        ("run --jobs 0", ["--jobs 0"]),
        ("rnu", ["'run'"]),
        ("report", ["no results"]),
        ("reproduce ridge-wins-dens", ["'ridge-wins-dense'"]),
    ],
)
def test_bad_input_exits_2_with_one_message_and_writes_nothing(tmp_path, capsys, words, parts):
    assert execute(words.split()) == 2
    out, err = capsys.readouterr()
    assert not out and len(err.splitlines()) == 1 and all(part in err for part in parts), err
    assert not list(tmp_path.iterdir())


KEYS = """
design estimator criterion measure reps seed name curves timeout study design.n design.p design.s design.rho
design.beta design.snr design.sigma design.prior design.classes design.nu design.rates0 design.path design.norm2
design.groups estimator.max_size estimator.degree estimator.first estimator.shrinkage estimator.standardize
criterion.lam criterion.size criterion.folds criterion.sigma precision.measure precision.se table.rows table.digits
together methods published defaults label design. .n design.n.x 設計
"""
VALUES = """
0 1 2 7 -1 0.5 1e400 1e-320 99999999999999999999 nan inf true null None abc 嶺 '' ' [] [1,2] [0.5,0.5] [[1]] [a,b] [
{} {a:1} 1,2 1,,2 a,b 3,[1] range(3,6) range(1,2,0) range(a) range(0.5) logrange(1,9,3) logrange(0,1,2)
logrange(a,b,c) glob(*) glob(l*) interval(0,1) choice() sort(1,a) shuffle(range(3,5)) int(x) tag(a,1,2) ${design.n}
${nowhere} ${ ${mul:a,b} ${oc.env:UNSET_VARIABLE} ??? risk tuned known dense wide grouped separable binary_features
table logistic_model irrepresentable best_subset streamwise forward lda fixed oracle none ../x <b> % *a !!set
"""


@pytest.mark.parametrize("seed", range(4))
def test_random_input_gives_a_plan_or_a_message(tmp_path, seed):
    keys, values = KEYS.split(), VALUES.split()
    rng, outcomes = random.Random(seed), []
    for _ in range(200):
        pairs = [(rng.choice(keys), rng.choice(values)) for _ in range(rng.choice([1, 1, 1, 2, 3]))]
        pairs = [(key, rng.choice(values[:6]) if "." in key and rng.random() < 0.6 else value) for key, value in pairs]
        context = rng.choice(
            [[], ["design=glob(*)"], ["design=grouped,outliers", "estimator=glob(*)", "criterion=fixed,cv,bic"]]
        )
        words = [f"{key}={value}" for key, value in pairs]
        if rng.random() < 0.5:
            form = rng.choice(["{}: {}", "{}: {}", "{}: [{}]", "together:\n- {}: {}", "design:\n  {}: {}"])
            write(tmp_path, {"conf/study/s.yaml": "\n".join(form.format(*pair) for pair in pairs)})
            words = ["study=s"]
        try:
            outcomes.append(all(setting.cells and setting.reps > 0 for setting in plan(*context, *words).settings))
        except InputError as error:
            assert len(str(error)) > 15 and "Traceback" not in str(error), pairs
    assert len(outcomes) > 10 and all(outcomes)


@pytest.mark.parametrize("words", ["--help", "list", "run design.n=abc", "reproduce nothing"])
def test_help_lists_and_errors_import_nothing_heavy(words):
    script = f"""
import contextlib, sys
from shrinklab.bench.cli.main import execute
with contextlib.suppress(SystemExit):
    execute({words.split()!r})
heavy = {{"numba", "sklearn", "pandas", "mlflow", "matplotlib", "pyarrow", "scipy.linalg", "scipy.special", "joblib"}}
print("imported", sorted(heavy & sys.modules.keys()))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("imported []\n")


def test_list_shows_every_option_with_keys_and_help(capsys):
    assert execute(["list"]) == 0
    listing = capsys.readouterr().out
    assert all(
        word in listing for word in ("heavy_tailed_classes", "nu=3", "swap_subset", "folds=10", "ridge-closed-form")
    )
    assert "Cannot be used" not in listing
    assert execute(["list", "design", "collinear"]) == 0
    assert "correlation between neighbouring features" in capsys.readouterr().out


def test_a_callers_own_hydra_app_is_left_as_it_was(tmp_path, monkeypatch):
    import hydra

    write(tmp_path, {"conf/design/mine.yaml": "defaults: [wide, _self_]\nn: 30", "app/config.yaml": "answer: 42"})
    monkeypatch.chdir(tmp_path)
    with hydra.initialize_config_dir(str(tmp_path / "app"), version_base="1.2"):
        assert plan("design=mine").settings[0].shape == (30, 200)
        assert (hydra.compose("config").answer, str(hydra.version.getbase())) == (42, "1.2")
