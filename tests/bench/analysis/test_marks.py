"""A number that cannot be trusted is marked wherever it is shown, and wins nothing."""

import numpy as np
import pandas as pd
import pytest
from support import Shelf, mean_of, mlflow_runs, shrinklab, simulate, summaries, summary, write

from shrinklab import bench
from shrinklab.bench.analysis import marks
from shrinklab.bench.analysis.cell_results import read_cell
from shrinklab.bench.analysis.curves import summarise_curve
from shrinklab.bench.analysis.estimates import _has_huge_slopes
from shrinklab.bench.analysis.pairs import Pairs
from shrinklab.bench.analysis.statistics import Terms
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.sweep import plan_sweep

PICKY = {
    "conf/estimator/picky.yaml": "_target_: picky.picky\nlabel: Picky",
    "picky.py": """
import numpy as np
from shrinklab.estimators import LinearPath, method

@method(axis="size")
def picky(sample, grid=None):
    coef = np.linalg.lstsq(sample.Z, sample.response)[0]
    if abs(coef[2:]).max() > 0.12:
        raise ValueError("too hard")
    return LinearPath(sample, np.arange(2), np.array([0 * coef, coef]))
""",
}
WORDS = ["design=independent", "design.p=5", "design.beta=[1,1]", "estimator=picky,ols", "criterion=bic", "reps=100"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marks")
    write(folder, PICKY)
    printed = shrinklab(folder, "run", *WORDS, "--jobs=1", env={}).stdout
    (folder / "printed.txt").write_text(printed + shrinklab(folder, "compare").stdout)
    return folder


def report(folder):
    return (folder / "results/reports/sweep/report.md").read_text("utf-8")


def test_a_method_that_fails_on_the_hard_draws_looks_best_and_wins_nothing(folder):
    picky, ols = summary(folder).itertuples()
    assert picky.risk < ols.risk and marks.FAILED_FITS in picky.marks and pd.isna(ols.marks)
    assert "**" not in "".join(line for line in report(folder).splitlines() if line.startswith("| Picky"))
    [gap] = bench.compare(out=folder / "results").itertuples()
    assert (gap.estimator, gap.reference, gap.pairs) == ("picky", "ols", 100 - picky.n_failed)
    assert abs(gap.difference) < 1e-12 and (gap.reading, gap.marks) == ("unclear", marks.FAILED_FITS)


@pytest.mark.parametrize(
    "file",
    [
        *("summary.md", "summary.tex", "summary.csv", "report.md", "index.html", "tables/main.csv"),
        *("compare-risk.md", "compare-risk.tex", "compare-risk.csv", "../../../printed.txt"),
    ],
)
def test_every_format_says_why(folder, file):
    assert "of the fits failed" in " ".join((folder / "results/reports/sweep" / file).read_text("utf-8").split())


def test_the_figures_carry_the_mark(folder):
    figures = list((folder / "results/reports/sweep/figures").glob("*.svg"))
    assert len(figures) >= 3 and all("‡" in figure.read_text("utf-8") for figure in figures)


def test_a_curve_counts_its_failed_fits(folder):
    failed = summary(folder).n_failed[0]
    assert f"{failed} of 100 fits for the curve" in report(folder)


def test_mlflow_has_it_in_the_runs_name_and_tags(folder):
    runs = {run.data.params["estimator"]: run for run in mlflow_runs(folder / "results")}
    assert "‡" in runs["picky"].info.run_name and marks.FAILED_FITS in runs["picky"].data.tags["marks"]
    assert "path_risk" in runs["picky"].data.tags["marks"] and "marks" not in runs["ols"].data.tags


def test_it_takes_no_star_from_the_others(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, PICKY)
    picky, _, forward = summaries(*WORDS[:3], "estimator=picky,ols,forward", *WORDS[4:])
    assert "risk" in forward.tied and not picky.tied


def test_a_heavy_tail_on_one_side_leaves_that_end_of_a_difference_open():
    rng, reps = np.random.default_rng(1), np.arange(100)
    wild, noisy = Terms(reps, np.r_[20, rng.random(99)]), Terms(reps, rng.normal(50, 10, size=100))
    assert Pairs(wild, noisy).difference().trusted_part(-52, -48) == (-52, np.inf)
    assert Pairs(noisy, wild).difference().trusted_part(48, 52) == (-np.inf, 52)


def test_one_surviving_fit_is_marked():
    assert mean_of(np.array([0.01])).mark == mean_of(np.arange(9.0)).mark == marks.FEW_REPLICATIONS


def test_ordinary_skew_is_seldom_marked_and_a_missing_mean_nearly_always():
    rng = np.random.default_rng(0)
    assert np.mean([bool(mean_of(rng.exponential(size=200)).mark) for _ in range(500)]) < 0.01
    assert np.mean([mean_of(-rng.pareto(0.5, size=200)).tail for _ in range(500)]) < -0.95


def test_squared_errors_under_t_noise_with_three_degrees_of_freedom_are_marked():
    light, heavy = summaries("design.noise=t", "design.nu=10,3", "estimator=ols", "reps=50")
    assert not light.marks and {"risk", "variance", "coef_mse"} <= heavy.marks.keys() and "size" not in heavy.marks


def test_under_such_noise_a_users_method_is_marked_unless_it_resists_an_outlier(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    targets = {"plain": "LinearRegression", "huber": "HuberRegressor"}
    write(tmp_path, {f"conf/estimator/{k}.yaml": f"_target_: sklearn.linear_model.{v}" for k, v in targets.items()})
    plain, huber = summaries("design=independent", "design.noise=t", "design.nu=3", "estimator=plain,huber", "reps=40")
    assert plain.marks["risk"] == marks.HEAVY_NOISE and "risk" in huber.tied and "robust" not in huber.estimates


def test_the_scores_of_an_mle_that_does_not_exist_are_marked():
    mle, lda = summaries("design=separable", "estimator=logistic_mle,lda", "reps=40")
    assert mle.marks["log_loss"] == marks.NO_MLE and not mle.tied and "no_mle" not in mle.marks
    assert "log_loss" not in lda.marks


def test_the_mles_coefficients_are_marked_near_separation_and_not_far_from_it():
    near, far = summaries("design=gaussian_classes", "design.p=5", "design.n=80,1000", "estimator=logistic_mle")
    assert near.marks["coef_mse"] == marks.NEAR_SEPARATION and "coef_mse" not in far.marks


def test_a_choice_at_the_end_of_a_path_that_was_cut_short_is_marked():
    words = ["design=independent", "design.beta=dense", "estimator=forward", "criterion=bic", "reps=20"]
    short, whole = summaries(*words, "estimator.max_size=5,null")
    assert (short.estimates["path_end"].mean, short.marks["risk"]) == (1, marks.PATH_END)
    assert whole.estimates["path_end"].mean == 0 and whole.marks.get("risk") != marks.PATH_END


def test_a_curve_of_subsets_is_marked_where_it_nears_saturation():
    words = "design.n=20", "design.p=18", "estimator=forward", "estimator.max_size=18", "criterion=bic", "reps=60"
    planned, resources = plan_sweep(words, Library())
    shelf, [(setting, cell)] = Shelf().fill(planned.settings, resources), planned.cells()
    curve = summarise_curve(shelf, read_cell(shelf, setting, cell))
    assert [mark == marks.SATURATED for mark in curve.marks] == [size >= 12 for size in curve.grid]


def test_an_error_rate_on_a_table_has_the_binomial_se_at_least(tmp_path):
    rows = (f"{index % 2 * 10 + index / 1000},{index % 7},{'ab'[index % 2]}" for index in range(100))
    (path := tmp_path / "t.csv").write_text("x,z,kind\n" + "\n".join(rows))
    [(_, cell)] = simulate(f"design.path={path}", "design.target=kind", "estimator=lda", "reps=40")
    estimate = cell.results.terms("test_error").estimate()
    assert estimate.mean == 0 and estimate.se == pytest.approx((2 / 104 * 102 / 104 / 100) ** 0.5)


SPARSE = {
    "conf/estimator/sparse.yaml": "_target_: sklearn.linear_model.SGDClassifier\npenalty: l1\nalpha: 0.2",
    "conf/estimator/svc.yaml": "_target_: sklearn.svm.SVC",
}
SPARSE_LOGISTIC = ["estimator=sparse", "estimator.loss=log_loss"]


def test_a_mean_of_the_calibration_slopes_that_exist_is_marked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, SPARSE)
    [(_, records)] = simulate("design=logistic_model", "design.n=40", "design.p=1", *SPARSE_LOGISTIC, "reps=30")
    found, empty = records.estimates, records["size"] == 0
    assert 0 < empty.sum() < 30 and (np.isnan(records["calibration_slope"]) == empty).all()
    assert found["calibration_slope"].mark == marks.UNDEFINED and (found["auc"].count, found["auc"].mark) == (30, "")


def test_the_huge_slopes_of_nearly_empty_models_are_marked_and_no_slope_has_a_star():
    words = ["design=logistic_model", "design.auc=0.7", "design.epv=3,50", "estimator=logistic,lda", "reps=60"]
    ridge_on_few, *others = cells = summaries(*words)
    assert ridge_on_few.marks["calibration_slope"] == marks.HUGE_SLOPES
    assert not any("calibration_slope" in cell.marks for cell in others)
    starred = set().union(*(cell.unbeaten for cell in cells))
    assert "brier" in starred and not starred & {"calibration_slope", "calibration_intercept"}


def test_one_large_slope_is_enough_for_the_mark():
    slopes = np.linspace(0.2, 1.9, 200)
    assert (
        not _has_huge_slopes(slopes) and not _has_huge_slopes(5 + slopes) and _has_huge_slopes(np.append(slopes, 2.2))
    )


def test_heavy_noise_and_saturation_mark_the_rmse_as_they_do_the_risk():
    for word, mark in {"design.noise=t": marks.HEAVY_NOISE, "design.n=25": marks.SATURATED}.items():
        [cell] = summaries(word, "estimator=ols", "reps=20")
        assert cell.marks["test_rmse"] == cell.marks["risk"] == mark
    [cell] = summaries("design=gaussian_classes", "design.n=25", "design.p=20", "estimator=lda", "reps=20")
    assert marks.SATURATED not in cell.marks.values()


def test_a_tables_classifiers_have_selection_frequencies_and_corrected_ses(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 2))
    score = 2 * X[:, 0] + rng.normal(size=300)
    table = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "two": score > 0, "three": np.digitize(score, [-1, 1])})
    write(tmp_path, SPARSE | {"t.csv": table.to_csv(index=False)})
    words = ["design.path=t.csv", "design.task=classes", "reps=12"]
    [three] = summaries(*words, "design.target=three", "design.drop=two", "estimator=sparse")
    assert [one.mean for one in three.selection] == [1, 0] and three.estimates["size"].mean == 1
    (_, lda), (_, svc) = simulate(*words, "design.target=two", "design.drop=three", "estimator=lda,svc")
    for name in ("auc", "calibration_intercept"):
        assert lda.estimates[name].se == pytest.approx(lda[name].std(ddof=1) * np.sqrt(1 / 12 + 1 / 3))
    assert svc["auc"].mean() > svc["accuracy"].mean() + 0.03 and "brier" not in svc  # so not from its labels
