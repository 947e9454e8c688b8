"""Functions and estimators that have no file, given to `run` in a mapping."""

import numpy as np
import pandas as pd
import pytest
from support import NO_MLFLOW

from shrinklab import bench
from shrinklab.bench.planning import plugins
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.sweep import plan_sweep

CELL = """
import functools, threading
import numpy as np
from dataclasses import dataclass
from numpy.random import normal
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import Ridge
from shrinklab.estimators import LinearPath, method
from shrinklab.simulations import Data

BETA, SHARE, WORDS, UNUSED = np.array([1.0, 1.0, 0.0]), 0.5, {"a", "b", "c"}, 1

@dataclass
class Settings:
    ridge: float = 1.0

settings = Settings()

def skewed(rng, n: int = 40):
    X = rng.exponential(size=(n, 3))
    return Data(X, X @ BETA + rng.normal(size=n), beta=BETA, sigma=1.0)

def slopes(X, y):
    return np.linalg.lstsq(np.c_[np.ones(len(y)), X], y)[0]

def shrunk(X, y):
    return [SHARE * value * len(WORDS) / 3 for value in slopes(X, y)]

class Mine(RegressorMixin, BaseEstimator):
    def __init__(self, scale=1.0):
        self.scale = scale
    def fit(self, X, y):
        self.model_ = Ridge(self.scale * settings.ridge).fit(X, y)
        return self
    def predict(self, X):
        return self.model_.predict(X)

last = lambda tuning: -1
worst = lambda trial: np.abs(trial.coef - trial.beta).max()
study = lambda: {"design": skewed, "estimator": [shrunk, Mine(), "lasso"], "criterion": last, "measure": worst}
"""


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(*next(iter(NO_MLFLOW.items())))


def typed(*cells):
    names = {"__name__": "__main__"}
    for number, text in enumerate((CELL, *cells)):
        exec(compile(text, f"<cell {len(cells)}-{number}>", "exec"), names)
    return names


def planned(mapping):
    try:
        return plan_sweep(mapping, Library())[0]
    finally:
        plugins.forget()


def keys(names):
    cells = [cell for _, cell in planned(names["study"]()).cells()]
    return {cell.estimator.name: cell.key for cell in cells} | {"worst": cells[-1].measure_keys}


@pytest.mark.parametrize(
    "edit, changed",
    [
        ("UNUSED = 2", ""),
        ("\n\n# a comment\n" + CELL, ""),
        ("Mine().fit(np.eye(3), np.ones(3)); import copy; copy.deepcopy(settings)", ""),
        ("SHARE = 0.6", "shrunk"),
        ("WORDS.add('d')", "shrunk"),
        ("def slopes(X, y): return np.zeros(4)", "shrunk"),
        ("settings.ridge = 2.0", "Mine"),
        ("Mine.predict = lambda self, X: X[:, 0]", "Mine"),
        ("last = lambda tuning: 0", "lasso worst"),
        ("worst = lambda trial: 1.0", "worst"),
        ("BETA[2] = 1", "shrunk Mine lasso worst"),
    ],
    ids=lambda text: text.strip()[:20],
)
def test_an_edit_changes_the_keys_of_its_cells_and_no_others(edit, changed):
    before, after = keys(typed()), keys(typed(edit))
    assert [name for name in before if before[name] != after[name]] == changed.split()


def test_planning_leaves_the_notebooks_classes_as_they_were():
    names = typed()
    fit, before = names["Mine"].fit, keys(names)
    assert names["Mine"].fit is fit and keys(names) == before


def test_objects_give_the_numbers_of_the_same_methods_built_in(capsys):
    names = typed(
        "def by_mapping(X, y): return {'coef': slopes(X, y)[1:], 'intercept': slopes(X, y)[0]}",
        "def by_model(X, y): return Ridge(0).fit(X, y)",
        "def by_function(X, y): return lambda new: np.c_[np.ones(len(new)), new] @ slopes(X, y)",
        "methods = ['ols', slopes, by_mapping, by_model, by_function, Ridge(0), Mine(0)]",
    )
    study = {"design": names["skewed"], "design.n": np.array([30, 60]), "estimator": names["methods"], "reps": 12}
    table = bench.run(study, jobs=2)
    assert table["estimator"][:7].tolist() == [
        "ols",
        "slopes",
        "by_mapping",
        "by_model",
        "by_function",
        "Ridge",
        "Mine",
    ]
    np.testing.assert_allclose(table["risk"], table["risk"][::7].repeat(7), rtol=1e-8)
    bench.run(study)
    assert "Computed 0 fits" in capsys.readouterr().err


def test_random_numbers_do_not_depend_on_the_workers():
    names = typed("methods = {'global': lambda X, y: normal(size=3), 'own': lambda X, y, rng: rng.normal(size=3)}")
    study = {"design.p": 3, "design.beta": [1], "estimator": names["methods"], "reps": 12}
    runs = [(bench.run(study, out=f"o{jobs}", jobs=jobs), bench.load(out=f"o{jobs}")["risk"])[1] for jobs in (1, 2)]
    pd.testing.assert_series_equal(*runs)
    assert runs[0].nunique() == 24


def test_a_file_and_a_local_module_that_it_reads_are_part_of_its_key(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    names = typed("def mine(X, y):\n import local_share\n return local_share.A * np.loadtxt('w' + str(1) + '.txt')")
    risks = []
    for share, weights in [(1, "1 0 0"), (1, "2 0 0"), (2, "2 0 0")]:
        (tmp_path / "local_share.py").write_text(f"A = {share}")
        (tmp_path / "w1.txt").write_text(weights)
        study = {"design": "independent", "design.p": 3, "design.beta": [1], "estimator": names["mine"], "reps": 3}
        risks += bench.run(study, jobs=1)["risk"].tolist()
    assert risks == [0, 1, 9]


def test_a_failure_is_replayed_where_the_object_was_given(capsys):
    names = typed("def brittle(X, y): return 1 / 0")
    assert bench.run({"estimator": names["brittle"], "reps": 2}, jobs=1)["n_failed"].tolist() == [2]
    assert "replay('sweep', cell=" in capsys.readouterr().err
    with pytest.raises(ZeroDivisionError):
        bench.replay()


@pytest.mark.parametrize(
    "value, expected",
    [
        ("[Ridge(1), Ridge(2)]", {"Ridge": "Ridge(alpha=1)", "Ridge_2": "Ridge(alpha=2)"}),
        ("{'Ours': shrunk, 'Theirs': 'lasso'}", {"Ours": "Ours", "Theirs": "Theirs"}),
        ("[Mine, lambda X, y: 0, functools.partial(shrunk)]", {"Mine": "Mine", "lambda": "lambda", "shrunk": "shrunk"}),
        ("{'First': 'lasso', 'Second': 'ridge'}", {"First": "First", "Second": "Second"}),
        ("['ols', type('ols', (Mine,), {})()]", {"ols": "OLS", "ols_2": "ols_2"}),
    ],
)
def test_names_and_labels(value, expected):
    cells = planned({"estimator": eval(value, typed())}).cells()
    assert {cell.estimator.name: cell.estimator.label for _, cell in cells} == expected


def test_keys_rows_and_studies_work_as_in_a_file():
    names = typed()
    rows = [{"estimator": names["Mine"](), "estimator.scale": (1, 2)}, {"estimator": "ols"}]
    plan = planned({"design": {"name": names["skewed"], "n": "range(30,50,10)"}, "methods": rows})
    assert len(list(plan.cells())) == 6 and plan.swept == ("design.n", "estimator.scale")
    plan = planned({"study": "efron", "design.delta": 2, "+estimator": names["slopes"]})
    assert [cell.estimator.name for _, cell in plan.cells()] == ["lda", "logistic_mle", "slopes"]


@pytest.mark.parametrize(
    "cell, message",
    [
        (
            "rng = np.random.default_rng(0)\ndef f(X, y): return rng.normal(size=20)",
            "reads `rng`, which holds a random",
        ),
        ("draw = np.random.default_rng(0).normal\ndef f(X, y): return draw(size=20)", "reads `draw`, which holds"),
        ("def f(X, y, r={'r': np.random.default_rng(0)}): return 0", "it holds a random generator"),
        ("lock = threading.Lock()\ndef f(X, y): return lock", "reads `lock`, which cannot be sent"),
        ("def f(X, y): return globals()['SHARE']", "cannot be known"),
        ("def f(X, y, k): return k", "needs a value for estimator.k"),
    ],
    ids=["generator", "its method", "a default", "lock", "globals", "key"],
)
def test_what_cannot_be_run_is_refused_by_name(cell, message):
    with pytest.raises(bench.InputError, match=message):
        planned({"estimator": typed(cell)["f"]})


def test_a_distribution_among_an_estimators_parameters_is_seeded_by_the_replication():
    names = typed(
        "from scipy import stats\nmodel = Mine(stats.uniform(1, 50))",
        "Mine.fit = lambda self, X, y: setattr(self, 'model_', Ridge(self.scale.rvs()).fit(X[:9], X[:9, 0]))",
        "Mine.predict = lambda self, X: 0 * X[:, 0] + self.model_.alpha",
    )
    study = {"estimator": names["model"], "reps": 5}
    before = planned(study).settings[0].cells[0].key
    np.random.rand()
    assert planned(study).settings[0].cells[0].key == before
    bench.run(study, jobs=1)
    assert bench.load()["risk"].nunique() == 5


@pytest.mark.parametrize("first_line", ["", "from __future__ import annotations"])
def test_caches_lazy_imports_and_deferred_annotations_reach_the_workers(first_line):
    cell = f"""{first_line}
lazy from numpy import eye
@functools.lru_cache
def count(k: NotImported): return k and 1 + count(k - 1)
class Box:
    content: NotImported
    @functools.cached_property
    def size(self): return count(3)
box = Box()
def f(Z: NotImported, y, k: int = 0, unused: list[NotImported] | None = None): return eye(box.size)[k]
"""
    study = {"design.p": 3, "design.beta": [1], "estimator": typed(cell)["f"], "reps": 2}
    assert bench.run(study | {"estimator.unused": [[1]]}, jobs=1)["risk"].tolist() == [0]
    with pytest.raises(bench.InputError, match="valid integer"):
        planned(study | {"estimator.k": 0.5})


@pytest.mark.parametrize("decorator", ["numba.njit", "numba.vectorize"])
def test_numbas_declared_signatures_count_and_its_calls_do_not(decorator):
    def key(signature, after=""):
        use = f"def shrunk(X, y): return g(1.5)\n{after}"
        return keys(typed(f"import numba\n@{decorator}({signature})\ndef g(x): return x\n{use}"))["shrunk"]

    assert key("") == key("", after="g(1.0)") and key("['i8(f8)']") != key("['f8(f8)']")


def test_a_constant_that_the_workers_would_not_see_is_refused(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "local_level.py").write_text("LEVEL = 1.0")
    names = typed("import local_level\ndef f(X, y): return local_level.LEVEL * X[0]")
    planned({"estimator": names["f"]})
    names["local_level"].LEVEL = 2.0
    with pytest.raises(bench.InputError, match=r"local_level\.LEVEL is not what"):
        planned({"estimator": names["f"]})


def test_a_label_never_shows_an_argument_that_a_key_replaced():
    cells = planned({"estimator": typed("both = [Ridge(1), Ridge(2)]")["both"], "estimator.alpha": 5}).cells()
    assert [cell.estimator.label for _, cell in cells] == ["Ridge", "Ridge_2"]


@pytest.mark.parametrize(
    "cell",
    [
        "@dataclass\nclass Node:\n    k: int = 0\n    after: Node | None = None\nnode = Node()\n"
        "def f(X, y): return np.eye(3)[node.k]",
        "type Rows = np.ndarray\ndef f(X: Rows, y): return np.eye(3)[0]",
        "lazy import wsgiref.util\ndef f(X, y): return np.eye(3)[int(wsgiref.util.is_hop_by_hop('x'))]",
        "lazy from not_installed import Tensor\n"
        "def f(X: Tensor, y: np.NoSuchType, k: 'which one' = 0): return np.eye(3)[k]",
    ],
    ids=["forward reference", "type alias", "lazy submodule", "annotations that cannot be evaluated"],
)
def test_what_python_defers_does_not_stop_an_object_from_running(cell):
    study = {"design.p": 3, "design.beta": [1], "estimator": typed(cell)["f"], "reps": 2}
    assert bench.run(study, jobs=1)["risk"].tolist() == [0]
