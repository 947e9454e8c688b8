import numpy as np
import pandas as pd
import pytest
from calibration.coefficients import SWEEPS, rates
from scipy import stats
from support import computed, shrinklab, summaries, summary, write

from shrinklab.bench.analysis import marks
from shrinklab.bench.analysis.results import sweep_results
from shrinklab.bench.analysis.summary import summarise_plan
from shrinklab.bench.replication.streams import Purpose, stream
from shrinklab.reports.model.summary import Summary
from shrinklab.reports.tables.coefficients import coefficient_blocks, coefficients_frame
from shrinklab.simulations.designs.regression import Collinear

PLUG_INS = """
import numpy as np
from shrinklab.estimators import Firth

def wald(X, y):
    model = Firth().fit(X, y)
    return {"coef": model.coef_, "intercept": model.intercept_, "se": model.coef_se_}

def patchy(X, y):
    low = np.array([-np.inf, np.nan if y[0] > 0 else -1, 5])
    return {"coef": np.linalg.lstsq(X, y)[0], "low": low, "high": [np.inf, 9, 6]}

def sometimes_curved(X, y):
    return (lambda rows: rows[:, 0] ** 2) if y[0] > 0 else np.linalg.lstsq(X, y)[0]

def fragile(X, y):
    assert y[0] > 0
    return np.linalg.lstsq(X, y)[0]

class Sideways:
    def fit(self, X, y):
        self.coef_interval_ = np.zeros((2, X.shape[1]))

    def predict(self, X):
        return X[:, 0]
"""


@pytest.fixture
def plug_ins(tmp_path, monkeypatch):
    names = ("wald", "patchy", "sometimes_curved", "fragile", "Sideways")
    write(tmp_path, {"own.py": PLUG_INS} | {f"conf/estimator/{name}.yaml": f"_target_: own.{name}" for name in names})
    monkeypatch.chdir(tmp_path)


def results(words):
    plan, shelf = computed("measure=coefficients", *words.split())
    return sweep_results(plan, "id", summarise_plan(plan, shelf))


def frame(words):
    return coefficients_frame(results(words))


def test_least_squares_agrees_with_a_plain_loop():
    R, n, beta = 200, 25, np.array([2, 0, -1.0])
    found = frame(f"design=collinear design.n={n} design.p=3 design.beta=[2,0,-1] estimator=ols,true_support reps={R}")
    population = Collinear(n=n, p=3, rho=0.9, beta=beta.tolist()).population(stream(0, Purpose.FIXED))
    for estimator, used in (("ols", [0, 1, 2]), ("true_support", [0, 2])):
        estimates, variances, df = [], [], n - 1 - len(used)
        for rep in range(R):
            data = population.draw(stream(0, Purpose.DATA, rep))
            A = np.column_stack([np.ones(n), data.X[:, used]])
            solution, [rss], *_ = np.linalg.lstsq(A, data.y)
            estimates.append(solution[1:])
            variances.append(rss / df * np.diag(np.linalg.inv(A.T @ A))[1:])
        errors, variances = np.array(estimates) - beta[used], np.array(variances)
        sd, model = errors.std(axis=0, ddof=1), np.sqrt(variances.mean(axis=0))
        covered = (np.abs(errors) <= stats.t.ppf(0.975, df) * np.sqrt(variances)).mean(axis=0)
        rows = found[found.estimator == estimator].iloc[used]
        exact = {"truth": beta[used], "bias": errors.mean(axis=0), "bias_se": sd / R**0.5, "empirical_se": sd}
        exact |= {"model_se": model, "model_se_se": variances.std(axis=0, ddof=1) / (2 * model * R**0.5)}
        for name, values in (exact | {"coverage": covered}).items():
            assert rows[name].to_numpy() == pytest.approx(values), name
        assert rows.empirical_se_se.to_numpy() == pytest.approx(sd / (2 * R - 2) ** 0.5, rel=0.3)
        assert rows.coverage_se.to_numpy() == pytest.approx(np.sqrt(covered * (1 - covered) / R), rel=0.25)
    null = found.iloc[4]
    assert (null.selected, null.n_intervals, null.marks) == (0, 0, "")
    assert np.isnan(null.coverage)
    assert null.selected_se > 0


def test_least_squares_meets_its_closed_forms():
    found = frame("design=orthogonal design.n=16 design.p=4 design.sigma=2 estimator=ols reps=2000")
    for name, value in {"bias": 0, "empirical_se": 0.5, "model_se": 0.5, "coverage": 0.95}.items():
        assert (abs(found[name] - value) < 3.5 * found[f"{name}_se"]).all(), name


def test_the_intervals_cover_for_a_lasso_where_normal_theory_does_not():
    found = rates(SWEEPS["Lasso"], studies=40, reps=100)
    assert min(found[name][0] for name in ("bias", "empirical_se", "selected")) > 0.9
    assert found["normal_theory"][0] < 0.85


def test_fits_with_no_mle_are_left_out_and_marked():
    found = results("design=logistic_model design.n=25 design.p=5 estimator=logistic_mle,firth reps=60")
    mle, firth = coefficients_frame(found).iloc[[0, 5]].itertuples()
    assert 0 < mle.n_fits == mle.n_intervals == round(60 * (1 - found.summary.no_mle[0])) < 60
    assert marks.WITHOUT_MLE in mle.marks
    assert firth.n_fits == 60


@pytest.mark.parametrize("classes", [2, 3])
def test_classes_agree_with_the_ordinary_measures_and_so_does_a_plug_in(plug_ins, classes):
    found = results(f"design=gaussian_classes design.classes={classes} design.p=2 estimator=firth,wald reps=30")
    table = coefficients_frame(found)
    assert len(table) == (4 if classes == 2 else 12)
    assert ("class" in table) == (classes == 3)
    assert found.summary.coverage[0] == found.summary.coverage[1]
    for row, (_, its) in enumerate(table.groupby("estimator")):
        assert its.coverage.mean() == pytest.approx(found.summary.coverage[row])
        assert (its.empirical_se**2).sum() == pytest.approx(found.summary.coef_variance[row])


def test_what_a_plug_in_leaves_out_is_counted_and_marked(plug_ins):
    words = "design=independent design.p=3 estimator=patchy,sometimes_curved,fragile reps=40"
    always, some, never, curved, _, _, failed, *_ = frame(words).itertuples()
    assert (always.coverage, never.coverage, always.n_intervals, always.marks) == (1, 0, 40, "")
    assert always.coverage_se == never.coverage_se > 0
    assert np.isnan(always.model_se)
    assert some.n_intervals == curved.n_fits == failed.n_failed == 40 - failed.n_fits > 0
    assert some.marks == f"coverage: {marks.NO_INTERVAL}"
    assert marks.UNDEFINED in curved.marks
    assert marks.FAILED_FITS in failed.marks


def test_an_interval_of_the_wrong_shape_fails_the_measure_and_not_the_fit(plug_ins):
    [cell] = summaries("measure=coefficients", "design.p=5", "estimator=Sideways", "reps=2")
    assert not cell.failed
    assert "has shape (2, 5), but should have (5, 2)" in cell.failed_measures["coefficients"].message


def test_a_truth_that_varies_has_a_coverage_and_no_bias():
    found = frame("design=independent design.p=4 design.s=2 design.beta=random estimator=ols reps=300")
    assert found[["truth", "bias", "empirical_se"]].isna().all(axis=None)
    assert found.coverage.mean() == pytest.approx(0.95, abs=0.025)


def test_heavy_noise_marks_the_standard_errors():
    found = frame("design=independent design.p=2 design.noise=t estimator=ols reps=50")
    assert all(f"empirical_se, model_se: {marks.HEAVY_NOISE}" in text for text in found.marks)


def test_a_table_has_names_and_no_truth(tmp_path):
    pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)), columns=["age", "bmi", "y"]).to_csv(
        tmp_path / "t.csv", index=False
    )
    found = frame(f"design.path='{tmp_path}/t.csv' design.target=y estimator=ols reps=20")
    assert found.feature.tolist() == ["age", "bmi"]
    assert found[["truth", "bias", "coverage"]].isna().all(axis=None)
    assert all(marks.SHARED_ROWS in text for text in found.marks)


def test_the_report_shows_the_true_coefficients_of_a_wide_design_and_says_what_it_leaves_out():
    found = results("design=wide estimator=lasso,forward criterion=fixed criterion.size=3 reps=12")
    table = next(coefficient_blocks(Summary(found), None))
    assert len(table.rows) == 24
    assert {"0", "50", "100", "149", "199"} < {row[table.keys - 1] for row in table.rows}
    assert "coefficients.csv has all" in table.caption


def test_it_joins_a_finished_sweep_and_is_reported_from_the_store(tmp_path):
    words = ("run", "design.p=6", "estimator=ols,forward", "criterion=bic", "reps=12", "--jobs=1")
    shrinklab(tmp_path, *words)
    before, file = summary(tmp_path), tmp_path / "results/reports/sweep/coefficients.csv"
    assert not file.exists()
    shrinklab(tmp_path, *words, "measure=coefficients")
    pd.testing.assert_frame_equal(summary(tmp_path), before)
    written = file.read_text()
    assert written.startswith("design,estimator,criterion,reps,n_failed,coefficient,truth,truth_se,bias,bias_se,")
    file.unlink()
    shrinklab(tmp_path, "report")
    assert file.read_text() == written
