"""Users' own estimators, designs, criteria and measures."""

import sys
from urllib.parse import quote

import numpy as np
import pytest
from support import plan, shrinklab, simulate, summary, write

from shrinklab.bench.common.errors import InputError
from shrinklab.bench.common.secrets import scrubbed


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def estimators(folder, **texts):
    write(folder, {f"conf/estimator/{name}.yaml": f"_target_: {text}" for name, text in texts.items()})


PIPELINE = """sklearn.pipeline.make_pipeline
_args_:
  - _target_: sklearn.preprocessing.StandardScaler
  - {_target_: sklearn.linear_model.Lasso, tol: 1e-13, max_iter: 100000}
"""


def test_a_linear_pipeline_is_scored_exactly_like_our_own_method(tmp_path):
    estimators(tmp_path, theirs=PIPELINE)
    words = ["estimator=theirs,lasso", "estimator.lasso__alpha=0.1", "criterion=fixed", "criterion.lam=20", "reps=5"]
    (keys, theirs), (_, ours) = simulate(*words)
    assert keys["criterion"] == "none"
    for measure in ("risk", "coef_mse", "size", "false_positives", "sign_recovery"):
        np.testing.assert_allclose(theirs[measure], ours[measure], rtol=1e-7)


def test_classifiers_get_every_measure_that_applies(tmp_path):
    logit = "sklearn.linear_model.LogisticRegression\nC: .inf\ntol: 1e-12\nsolver: newton-cholesky"
    estimators(tmp_path, logit=logit, svm="sklearn.svm.LinearSVC", bayes="sklearn.naive_bayes.GaussianNB")
    theirs, ours, svm, bayes = (records for _, records in simulate("estimator=logit,logistic_mle,svm,bayes", "reps=5"))
    for measure in ("accuracy", "log_loss", "risk", "coef_mse"):
        np.testing.assert_allclose(theirs[measure], ours[measure], rtol=1e-5)
    assert "log_loss" not in svm and abs(svm["accuracy"] - ours["accuracy"]).max() < 0.02
    assert "coef_mse" not in bayes and "variance" in bayes.estimates and (bayes["excess_error"] > 0).all()


def test_a_random_nonlinear_method_is_seeded_and_scored_on_test_points(tmp_path):
    estimators(
        tmp_path, forest="sklearn.ensemble.ExtraTreesRegressor\nn_estimators: 3", mean="sklearn.dummy.DummyRegressor"
    )
    words = ["design=independent", "estimator=forest,mean", "estimator.max_depth=2,4", "reps=6"]
    first, again = simulate(*words), simulate(*words)
    assert [keys.get("estimator.max_depth") for keys, _ in first] == [2, 4, None]
    assert all(np.array_equal(one["risk"], other["risk"]) for (_, one), (_, other) in zip(first, again, strict=True))
    assert "coef_mse" not in first[0][1] and (first[2][1]["risk"] >= 5 - 1e-9).all()


OWN = """
import numpy as np
from shrinklab.simulations import Data

def curved(rng, n: int = 400):
    X = rng.uniform(-1, 1, (n, 1))
    return Data(X, X[:, 0] ** 2 + 0.01 * rng.normal(size=n), signal=X[:, 0] ** 2)

def coins(rng):
    X = rng.normal(size=(500, 2))
    return Data(X, rng.random(500) < 1 / (1 + np.exp(-X[:, 0])), beta=[1, 0])

def bare(rng):
    X = rng.normal(size=(200, 2))
    return X, X[:, 0] + 2 * rng.normal(size=200)

def third(tuning):
    return 3

def first_error(trial, column: int = 0):
    return {"picked": trial.coef[column], "first": (trial.coef - trial.beta)[:1]}
"""


def test_own_designs_criteria_and_measures(tmp_path):
    files = {f"conf/design/{name}.yaml": f"_target_: estimators.{name}" for name in ("curved", "coins", "bare")}
    files |= {
        "conf/criterion/third.yaml": "_target_: estimators.third",
        "conf/measure/m.yaml": "_target_: estimators.first_error",
    }
    write(tmp_path, files | {"estimators.py": OWN})
    curved, bare, coins = (
        r.estimates for _, r in simulate("design=curved,bare,coins", "estimator=ols,logistic_mle", "reps=40")
    )
    assert curved["bias2"].mean == pytest.approx(4 / 45, rel=0.06)  # the variance of x² that no line explains
    assert bare["test_mse"].mean == pytest.approx(4 * (1 + 3 / 200), abs=4 * bare["test_mse"].se) and "risk" not in bare
    assert coins["bayes_error"].mean == pytest.approx(0.3251, abs=0.002) and coins["coverage"].mean > 0.85
    found = simulate(
        "design=orthogonal", "estimator=forward", "criterion=third", "measure=m", "measure.column=19", "reps=9"
    )[0][1].estimates
    assert (found["size"].mean, found["picked"].mean) == (3, 0)
    assert found["first_mse"].mean == pytest.approx(found["first_bias2"].mean + found["first_variance"].mean)
    with pytest.raises(InputError, match=r"design\.n=many"):
        plan("design=curved", "design.n=many")


@pytest.mark.parametrize(
    ("text", "word", "cause"),
    [
        ("absent.Model", "", "No module named 'absent'"),
        ("sklearn.linear_model.Rigde", "", "Rigde"),
        ("__main__.Model", "", "file of its own"),
        ("broken.Model", "", "SyntaxError"),
        ("sklearn.linear_model.Ridge\nalpah: 1", "", "Did you mean 'alpha'"),
        ("sklearn.linear_model.Ridge", "estimator.alpha=-1", "'alpha' parameter"),
        (PIPELINE, "estimator.lasso__alpah=1", "lasso__alpha"),
        ("sklearn.preprocessing.StandardScaler", "", "fit and predict"),
    ],
)
def test_a_bad_plugin_is_refused_before_any_work(tmp_path, text, word, cause):
    write(tmp_path, {"broken.py": "def oops(:"})
    estimators(tmp_path, mine=text)
    with pytest.raises(InputError, match=cause):
        plan("estimator=mine", *word.split())


SHIFTED = """
from sklearn.linear_model import LinearRegression

class Shifted(LinearRegression):
    def __init__(self, table=None, token=None):
        super().__init__()
        self.table, self.token = table, token

    def fit(self, X, y):
        from tools.numbers import SHIFT
        print("fitting")
        if self.token:
            raise ValueError(f"refused {self.token}")
        return super().fit(X, y + SHIFT + float(open(self.table).read()))
"""


def test_editing_a_plugin_or_its_data_recomputes_its_cells_only(tmp_path):
    write(tmp_path, {"mine.py": SHIFTED, "tools/numbers.py": "SHIFT = 0", "shift.txt": "0"})
    estimators(tmp_path, mine="mine.Shifted\ntable: shift.txt")
    words, risks = ["run", "estimator=mine,ols", "reps=4"], []
    for edit, fits in [
        ({}, 8),
        ({"tools/numbers.py": "SHIFT = 5"}, 4),
        ({"shift.txt": "5"}, 4),
        ({"unrelated.py": "x = 1"}, 0),
    ]:
        write(tmp_path, edit)
        done = shrinklab(tmp_path, *words)
        assert f"Computed {fits} fits" in done.stderr and "fitting" not in done.stdout
        risks.append(summary(tmp_path).risk[0])
    assert risks == pytest.approx([summary(tmp_path).risk[1], 25, 100, 100], rel=0.05)
    (tmp_path / "mine.py").unlink()
    shrinklab(tmp_path, "report")
    assert summary(tmp_path).risk[0] == risks[-1]


def test_a_value_from_the_environment_is_written_nowhere(tmp_path):
    write(tmp_path, {"mine.py": SHIFTED, "tools/numbers.py": "SHIFT = 0"})
    estimators(tmp_path, mine="mine.Shifted\ntoken: ${oc.env:HANDSHAKE}")
    env = {"HANDSHAKE": "open-sesame-42"}
    shown = [
        shrinklab(tmp_path, *words, env=env, status=1) for words in (["run", "estimator=mine", "reps=2"], ["replay"])
    ]
    assert all("refused ***" in done.stderr and "sesame" not in done.stdout + done.stderr for done in shown)
    assert not [path for path in (tmp_path / "results").rglob("*") if path.is_file() and b"sesame" in path.read_bytes()]


SEARCH = """sklearn.model_selection.GridSearchCV
estimator: {_target_: sklearn.linear_model.Lasso}
param_grid: {alpha: [0.15, 9]}
cv: 3
"""


def test_an_empty_fit_counts_as_linear_only_for_a_linear_method(tmp_path):
    estimators(tmp_path, search=SEARCH, tree="sklearn.tree.DecisionTreeRegressor\nmin_impurity_decrease: 0.09")
    (_, search), (_, tree) = simulate("design=independent", "design.beta=[0.25]", "estimator=search,tree", "reps=16")
    assert 0 in search["size"] and search["size"].max() > 0 and search.estimates["size"].count == 16
    constant = tree["prediction_error"].std(axis=1)
    assert "size" not in tree and "variance" in tree.estimates and len(np.unique(constant.round(9))) < 16


CARELESS = """
import random
import numpy as np
from shrinklab.estimators import LinearPath, method

def design(rng):
    X = np.random.normal(size=(30, 3))
    return X, X[:, 0] + [random.gauss() for _ in X]

@method(axis="size")
def jitter(sample, grid=None):
    return LinearPath(sample, np.arange(4), np.random.normal(size=(4, sample.p)))
"""


def test_code_that_uses_the_global_generators_is_repeatable_in_any_company(tmp_path):
    write(tmp_path, {"careless.py": CARELESS, "conf/design/careless.yaml": "_target_: careless.design"})
    estimators(tmp_path, jitter="careless.jitter")
    words = ["design=careless", "estimator=jitter", "reps=8"]
    alone, after = simulate(*words, "criterion=cv")[0][1], simulate(*words, "criterion=validation,cv")[1][1]
    assert np.array_equal(alone["test_mse"], after["test_mse"]) and len(set(alone["test_mse"])) == 8


def test_a_file_under_the_home_folder_is_part_of_the_key(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    write(tmp_path, {"mine.py": SHIFTED})
    estimators(tmp_path, mine="mine.Shifted\ntable: ~/shift.txt")
    keys = set()
    for content in ("0", "1"):
        write(tmp_path, {"shift.txt": content})
        keys.add(plan("estimator=mine").settings[0].cells[0].key)
    assert len(keys) == 2


def test_a_secret_is_hidden_in_its_escaped_forms_too():
    secret = "a\\b c/d"
    assert scrubbed(f"{secret!r} {quote(secret, safe='')}", [secret]) == "'***' ***"


def test_a_helper_found_through_sys_path_and_a_folder_of_data_are_part_of_the_key(tmp_path, monkeypatch):
    detour = "import sys\nsys.path.insert(0, 'lib')\nimport helper\n"
    write(tmp_path, {"mine.py": detour + SHIFTED, "lib/helper.py": "K = 1", "weights/a.txt": "1"})
    estimators(tmp_path, mine="mine.Shifted\ntable: weights")
    keys, path = [], list(sys.path)
    for edit in ({}, {}, {"lib/helper.py": "K = 2"}, {"weights/b.txt": "2"}):
        write(tmp_path, edit)
        monkeypatch.setattr(sys, "path", list(path))
        keys.append(plan("estimator=mine").settings[0].cells[0].key)
    assert keys[0] == keys[1] and len(set(keys)) == 3


PLAIN = """
import numpy as np
from shrinklab.simulations import Data

class Sign:
    def fit(self, X, y):
        return self

    def predict(self, X):
        return (X[:, 0] > 0).astype(int)

class Flat(Sign):
    def predict_proba(self, X):
        return 1 / (1 + np.exp(-X[:, 0]))

def shifted(rng):
    X = rng.normal(size=(50, 2))
    return Data(X, 5 + X[:, 0] + rng.normal(size=50), beta=[1, 0])

def signs(rng):
    return rng.normal(size=(50, 2)), rng.choice([-1, 1], 50)
"""


def test_plain_classes_and_arguments_as_people_write_them(tmp_path, monkeypatch):
    write(
        tmp_path, {"plain.py": PLAIN} | {f"conf/design/{n}.yaml": f"_target_: plain.{n}" for n in ("shifted", "signs")}
    )
    weighted = "sklearn.linear_model.LogisticRegression\nclass_weight: {0: 1, 1: 3}\nC: ${oc.env:COST}"
    estimators(tmp_path, sign="plain.Sign", flat="plain.Flat", weighted=weighted)
    monkeypatch.setenv("COST", "2")
    sign, flat, heavy = (
        r for _, r in simulate("design=gaussian_classes", "estimator=sign,flat,weighted", "reps=${oc.env:COST}")
    )
    assert list(sign["excess_error"]) == [0, 0] and list(heavy["status"]) == ["ok", "ok"]
    assert "a column for each class" in flat["message"][0]
    for design, cause in (("shifted", "signal="), ("signs", "numbered 0, 1")):
        with pytest.raises(InputError, match=cause):
            plan(f"design={design}")
