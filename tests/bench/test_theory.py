"""`measure=theory` agrees with the simulation, keeps to its premises, and reaches every place that a measure does."""

import json

import pytest
from pydantic import TypeAdapter
from support import mlflow_runs, plan, shrinklab, stored_files, summaries, summary

from shrinklab.bench.common.errors import InputError
from shrinklab.bench.planning.plan import Cell

RIDGE, LASSO = (f"estimator={name} criterion=fixed" for name in ("ridge", "lasso"))
RAW = "estimator.standardize=false estimator.fit_intercept=false"
UNEQUAL = "design=covariance design.covariance=[[9,1,0],[1,1,0],[0,0,0.04]] design.s=3"
LOGISTIC = "design=logistic_model estimator=logistic_mle"


def theory_of(words):
    [(_, cell)] = plan(*words.split(), "measure=theory").cells()
    return cell.theory


@pytest.mark.parametrize(
    ("words", "reps", "slack"),
    [
        ("design.n=20 design.p=4 estimator=ols design.noise=laplace design.snr=2", 2000, 0),
        ("design.n=20 design.p=4 estimator=ols estimator.fit_intercept=false design.beta=random", 2000, 0),
        ("design.n=80 design.p=160 estimator=ols", 200, 0.02),
        (f"design.n=100 design.p=50 {RIDGE} criterion.lam=1 criterion.power=0.5", 300, 0.02),
        (f"{UNEQUAL} design.n=400 {RIDGE} criterion.lam=200 estimator.standardize=true,false", 200, 0.02),
        (f"design=independent design.n=200 design.p=400 design.s=20 {LASSO} criterion.lam=60", 100, 0.03),
        ("design=gaussian_classes design.n=200 design.p=100 design.delta=3 design.rho=0.5 estimator=lda", 100, 0.02),
        (f"{LOGISTIC} design.n=500 design.p=50 design.rho=0.3 design.norm2=3", 100, 0.01),
    ],
)
def test_the_simulation_agrees(words, reps, slack):
    for cell in summaries(*words.split(), f"reps={reps}", "measure=theory,inflation"):
        assert cell.cell.theory.values and cell.cell.theory.is_exact == (not slack)
        for name, value in cell.cell.theory.values.items():
            found = cell.estimates[name]
            assert abs(found.mean - value) <= 3 * found.se + slack * value, name


@pytest.mark.parametrize(
    ("words", "measure", "limits"),
    [
        (
            f"design=independent design.p=200 design.s=25,52 design.sigma=0 {LASSO} criterion.lam=0 {RAW}",
            "exact_recovery",
            [1, 0],
        ),
        (f"{LOGISTIC} design.n=300 design.p=80,115 design.norm2=5", "no_mle", [0, 1]),
        (f"{LOGISTIC} design.n=400 design.p=65,125 design.norm2=1 design.prevalence=0.1", "no_mle", [0, 1]),
    ],
)
def test_the_simulation_turns_where_a_threshold_says(words, measure, limits):
    cells = summaries(*words.split(), "reps=30", "measure=theory")
    assert [cell.theory[f"{measure}_theory"] for cell in cells] == limits
    assert [cell.estimates[measure].mean for cell in cells] == pytest.approx(limits, abs=0.15)


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("estimator=ridge criterion=cv", "tuned"),
        (f"{LASSO} design=independent criterion.size=3", "tuned"),
        (f"{LASSO} design=collinear", "independent features"),
        (f"{LASSO} design=independent design.p=200 criterion.lam=0", "without noise"),
        (f"{RIDGE} design.beta=random", "random"),
        ("estimator=forward criterion=bic", "no formula"),
        ("estimator=ols design.fixed_x=true", "rows"),
        ("estimator=ols design=orthogonal", "rows"),
        ("estimator=ols design.binary=2", "binary"),
        ("estimator=ols design=independent design.interaction=1", "interaction"),
        ("estimator=ols design=covariance design.covariance=[[1,1],[1,1]]", "singular"),
        *((f"estimator=ols design.n=30 design.p={p}", "infinite") for p in (28, 29, 30)),
        ("estimator=lda design.prior=0.3", "equally likely"),
        ("estimator=lda design.classes=3", "equally likely"),
        ("estimator=lda estimator.shrinkage=0.5", "shrinkage"),
        *((f"estimator=lda design={name}", "clean") for name in ("outliers", "unequal_covariance", "logistic_model")),
        ("estimator=logistic_mle design=gaussian_classes", "logistic_model"),
        (f"{LOGISTIC} design.binary=1", "binary"),
    ],
)
def test_a_premise_that_fails_is_named(words, reason):
    found = theory_of(words)
    assert not found.values and reason in found.why_not


@pytest.mark.parametrize("words", ["design.prevalence=0.2", "design.norm2=0", "design.p=300"])
def test_inflation_needs_a_signal_an_mle_and_no_true_intercept(words):
    assert set(theory_of(f"{LOGISTIC} {words}").values) == {"no_mle"}


@pytest.mark.parametrize("words", ["precision.measure=risk_theory precision.se=1", "table.measures=risk_theory_sd"])
def test_it_has_no_spread_to_ask_for(words):
    with pytest.raises(InputError, match="risk_theory"):
        plan("estimator=ols", "measure=theory", *words.split())


def test_a_plan_from_before_theory_loads():
    [(_, cell)] = plan("estimator=ols").cells()
    stored = json.loads(TypeAdapter(Cell).dump_json(cell))
    del stored["theory"]
    assert TypeAdapter(Cell).validate_python(stored) == cell


def test_it_is_added_without_a_fit_and_travels_with_the_results(tmp_path):
    run = ["run", "design.n=21,40,80", "estimator=ols,ridge", "criterion=gcv", "reps=3", "--jobs", "1"]
    shrinklab(tmp_path, *run)
    files = stored_files(tmp_path)
    shrinklab(tmp_path, *run, "measure=theory", env={})
    assert stored_files(tmp_path) == files
    table = summary(tmp_path)
    assert table["risk_theory"].notna().tolist() == [False, False, True, False, True, False]
    assert "risk_theory_se" not in table and not table["marks"].str.contains("theory").any()
    logged = [run.data.metrics.get("risk_theory") for run in mlflow_runs(tmp_path / "results")]
    assert sorted(filter(None, logged)) == sorted(table["risk_theory"].dropna())
    assert "formula" in shrinklab(tmp_path, "compare", "--measures", "risk_theory", status=2).stderr

    shrinklab(tmp_path, "export", "sweep", "sweep.zip")
    shrinklab(tmp_path, "merge", "sweep.zip", "--out", "other")
    shrinklab(tmp_path, "report", "sweep", "--out", "other")
    assert summary(tmp_path, out="other").equals(table)
    folder = tmp_path / "other/reports/sweep"
    page, methods = ((folder / name).read_text("utf-8") for name in ("index.html", "methods.md"))
    assert "is exact for least squares" in page and "no theory for 4 of 6 cells" in page
    assert "were not simulated" in methods and "computed for each fit" not in methods
