"""Users' designs, methods and measures that are careless: each is scored rightly, or refused with the cause."""

import numpy as np
import pytest
from support import shrinklab, simulate, summaries, summary, write

from shrinklab.bench.common.errors import InputError

OLS_RISK = (1 + 1 / 100) * 5 / (100 - 5 - 2) + 1 / 100
HEAD = """
import numpy as np
from scipy.special import expit, ndtr
from sklearn.datasets import make_classification, make_regression
from shrinklab.estimators import LinearPath, method
from shrinklab.simulations import Data

"""
OWN_BETA = "X, beta = rng.normal(size=(100, 5)), rng.normal(size=5); y = X @ beta + rng.normal(size=100)"
ROWS = "X, beta = rng.normal(size=(100, 5)), np.ones(5); noise = rng.normal(size=100)"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plug_in(folder, group, code):
    write(folder, {"mine.py": HEAD + code, f"conf/{group}/mine.yaml": "_target_: mine.mine"})


def design(folder, body, keys=""):
    plug_in(folder, "design", f"def mine(rng{keys}):\n    {body}\n")


def ols(reps=200):
    return simulate("design=mine", "estimator=ols", f"reps={reps}")[0][1].estimates


def holds(estimate, truth):
    return abs(estimate.mean - truth) < 3.5 * estimate.se < 0.25 * truth


@pytest.mark.parametrize("truth", ["signal=X @ beta", "beta=beta", "signal=lambda Z: Z @ beta"])
def test_a_truth_drawn_anew_is_scored_against_itself(tmp_path, truth):
    design(tmp_path, f"{OWN_BETA}; return Data(X, y, {truth}, sigma=1)")
    found = ols()
    assert holds(found["risk"], OLS_RISK) and "bias2" not in found


def test_an_unstated_truth_drawn_anew_is_tested_on_rows_of_its_own_draw(tmp_path):
    design(tmp_path, f"{OWN_BETA}; return X, y")
    assert holds(ols()["test_mse"], 1 + (1 + 1 / 90) * 5 / 83 + 1 / 90)  # a tenth is held out
    design(tmp_path, f"{OWN_BETA.replace('100', 'n')}; return X, y", ", n=100")
    assert holds(ols()["test_mse"], 1 + OLS_RISK)
    second = "Z = rng.normal(size=(200, 5)); return Data(X, y, held_out=(Z, Z @ beta + rng.normal(size=200)))"
    design(tmp_path, f"{OWN_BETA}; {second}")
    assert holds(ols()["test_mse"], 1 + OLS_RISK)


def test_scikit_learns_generator_is_tested_on_its_own_coefficients(tmp_path):
    design(tmp_path, "return make_regression(n, 5, noise=1)", ", n=100")
    assert holds(ols()["test_mse"], 1 + OLS_RISK)


CLUSTERS = (
    "g = np.arange(n) // 10; X = rng.normal(size=(n, 3)) + rng.normal(size=(n // 10, 3))[g]; beta = np.ones(3); "
    "y = X @ beta + 2 * rng.normal(size=n // 10)[g] + rng.normal(size=n)"
)
SERIES = (
    "from scipy.signal import lfilter; E = lfilter([0.75**0.5], [1, -0.5], rng.normal(size=(n + 50, 4)), axis=0)[50:]; "
    "X, beta = E[:, :3], np.ones(3); y = X @ beta + E[:, 3]"
)


@pytest.mark.parametrize(
    ("rows", "returned", "measure"),
    [
        (CLUSTERS, "Data(X, y, groups=g)", "test_mse"),
        (CLUSTERS, "X, y", "test_mse"),
        (CLUSTERS, "Data(X, y, beta=beta)", "risk"),
        (SERIES, "X, y", "test_mse"),
        (SERIES, "Data(X, y, beta=beta)", "risk"),
    ],
    ids=["groups", "clusters", "clusters and beta", "series", "series and beta"],
)
def test_rows_that_depend_on_each_other_are_tested_on_another_draw(tmp_path, rows, returned, measure):
    def draw():
        names = {"np": np, "rng": rng, "n": 100}
        exec(rows, names)
        return np.column_stack([np.ones(100), names["X"]]), names["y"]

    rng, errors = np.random.default_rng(0), []
    for _ in range(2000):
        (X, y), (new_X, new_y) = draw(), draw()
        target = new_y if measure == "test_mse" else new_X[:, 1:].sum(axis=1)
        errors.append(np.mean((new_X @ np.linalg.lstsq(X, y)[0] - target) ** 2))
    design(tmp_path, f"{rows}; return {returned}", ", n=100")
    found = ols(240)
    assert holds(found[measure], np.mean(errors)) and (measure != "risk" or "bias2" in found)


def test_dependent_rows_with_a_changing_truth_are_split_by_group_or_refused(tmp_path):
    rows = CLUSTERS.replace("np.ones(3)", "5 * rng.normal(size=3)")
    design(tmp_path, f"{rows}; return Data(X, y, groups=g)", ", n=100")
    assert 6 < ols()["test_mse"].mean < 9  # about 4 if the clusters were shared
    design(tmp_path, f"{rows}; return X, y", ", n=100")
    with pytest.raises(InputError, match="depend on each other"):
        ols()


def test_given_test_rows_are_used_whatever_else_is_stated(tmp_path):
    shifted = "Z = 3 * rng.normal(size=(200, 5)); second = Z, Z @ beta + rng.normal(size=200)"
    design(tmp_path, f"{ROWS}; {shifted}; return Data(X, X @ beta + noise, beta=beta, held_out=second)")
    assert holds(ols()["variance"], 9 * (OLS_RISK - 0.01) + 0.01)


def test_training_rows_may_be_contaminated_if_the_test_rows_are_clean(tmp_path):
    clean = "Z = rng.normal(size=(200, 5)); second = Z, Z @ beta + rng.normal(size=200); noise[:10] += 10"
    design(tmp_path, f"{ROWS}; {clean}; return Data(X, X @ beta + noise, beta=beta, held_out=second)")
    assert holds(ols()["bias2"], 1)


def test_scikit_learns_classes_keep_their_sizes_and_their_balance(tmp_path):
    design(tmp_path, "return make_classification(n, 6, flip_y=0)", ", n=80")
    write(tmp_path, {"conf/measure/ones.yaml": "_target_: ones.ones", "ones.py": "def ones(t):\n    return t.y.sum()"})
    [(_, records)] = simulate("design=mine", "estimator=logistic", "criterion=bic", "measure=ones", "reps=20")
    assert set(records["ones"]) == {40} and records["accuracy"].mean() > 0.75


def test_a_curved_truth_has_the_bias_of_its_curvature(tmp_path):
    design(tmp_path, f"{ROWS}; return Data(X, X[:, 0] ** 2 + noise, signal=X[:, 0] ** 2)")
    assert holds(ols()["bias2"], 2)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("np.random.seed(0); X = np.random.randn(50, 3); return X, X[:, 0] + np.random.randn(50)", "every draw is the"),
        (f"rng = np.random.default_rng(); {ROWS}; return X, X @ beta + noise", "same seed gave it different data"),
        (f"{ROWS}; return Data(X, rng.random(100) < ndtr(X @ beta), beta=beta)", "beta does not describe y"),
        (f"{ROWS}; return Data(X, X @ beta + X[:, 0] * X[:, 1] + noise, beta=beta)", "beta does not describe y"),
        (f"{ROWS}; return Data(X, X @ beta + 3 * noise, beta=beta, sigma=1)", "sigma is 1, but"),
        (f"{ROWS}; return X, rng.poisson(np.exp(X[:, 0] / 2))", "as floats"),
    ],
)
def test_a_design_that_cannot_be_scored_is_refused(tmp_path, body, cause):
    design(tmp_path, body)
    with pytest.raises(InputError, match=cause):
        simulate("design=mine", "reps=2")


def test_zeros_and_ones_are_classes_whatever_their_type(tmp_path):
    design(tmp_path, f"{ROWS}; return Data(X, 1.0 * (rng.random(100) < expit(X @ beta)), beta=beta)")
    [(_, records)] = simulate("design=mine", "estimator=lda", "reps=20")
    assert (records["excess_error"] > 0).all() and 0.7 < records["accuracy"].mean() < 0.85


def test_a_rare_class_that_a_draw_lacks_costs_at_most_that_fit(tmp_path):
    design(tmp_path, f"{ROWS}; return Data(X, np.digitize(X[:, 0] + noise, [0, 3.3]), classes=3)")
    for _, records in simulate("design=mine", "estimator=lda,logistic", "criterion=bic", "reps=20"):
        good = records.succeeded
        assert len(good) > 5 and ((good["test_error"] > 0.15) & (good["test_error"] < 0.45)).all()


CLIP = """
@method(axis="none")
def mine(sample, grid=None):
    np.clip(sample.response, -1, 1, out=sample.response)
    return LinearPath(sample, np.zeros(1), np.zeros((1, sample.p)))
"""


@pytest.mark.parametrize(
    ("group", "code", "words"),
    [
        ("estimator", CLIP, ["estimator=mine,lasso", "criterion=bic"]),
        ("criterion", "def mine(tuning):\n    tuning.path.deviance[:] = 0\n    return 0", ["criterion=mine,bic"]),
        ("measure", "def mine(trial):\n    trial.beta[:] = 0", ["criterion=aic,bic", "measure=mine"]),
        ("measure", "def mine(trial):\n    trial.X[:] = 0", ["criterion=aic,bic", "measure=mine"]),
        ("measure", "def mine(trial):\n    trial.coef[:] = 0", ["criterion=aic,bic", "measure=mine"]),
    ],
)
def test_no_code_can_alter_what_the_next_fit_sees(tmp_path, group, code, words):
    plug_in(tmp_path, group, code)
    common = ["design=independent", "reps=16", *([] if group == "estimator" else ["estimator=lasso"])]
    careless, after = summaries(*common, *words)
    [alone] = summaries("design=independent", "reps=16", "estimator=lasso", "criterion=bic")
    assert after.estimates["risk"] == alone.estimates["risk"]
    assert "read-only" in (careless.failed or careless.failed_measures["mine"]).message


def test_a_measure_that_raises_costs_only_itself(tmp_path):
    plug_in(tmp_path, "measure", "def mine(trial):\n    return 1 / int(trial.y[0] > 0)")
    done = shrinklab(tmp_path, "run", "estimator=ols", "measure=mine,has_zero", "reps=30", "--jobs=1")
    [cell] = summary(tmp_path).itertuples()
    assert (cell.n_failed, cell.mine, cell.has_zero) == (0, 1, 0) and np.isfinite(cell.risk)
    assert "mine: the measure failed" in cell.marks and "has_zero" not in cell.marks
    assert "the measure mine failed on" in done.stderr and "ZeroDivisionError" in done.stderr
    replay = next(line for line in done.stderr.splitlines() if "shrinklab replay" in line).split()[1:]
    assert "ZeroDivisionError" in shrinklab(tmp_path, *replay, status=1).stderr


SLOW_START = """
import time

def costly(sample):
    time.sleep(0.02)

@method(axis="size")
def mine(sample, grid=None):
    sample.shared(costly)
    return LinearPath(sample, np.arange(2), np.zeros((2, sample.p)))
"""


def test_each_fit_is_charged_for_work_that_others_share(tmp_path):
    plug_in(tmp_path, "estimator", SLOW_START)
    for _, records in simulate("estimator=mine", "criterion=aic,bic", "reps=4"):
        assert np.nanmin(records["seconds"]) >= 0.02
