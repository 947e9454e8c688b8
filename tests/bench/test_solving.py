"""`solve` on simulated designs, from the command line and from Python."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import brentq
from support import Shelf, plan, shrinklab, stored_files

from shrinklab import bench
from shrinklab.bench.analysis.results import sweep_results
from shrinklab.bench.analysis.summary import summarise_plan
from shrinklab.bench.common.errors import InputError
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.questions import plan_search
from shrinklab.bench.search import solved_plan
from shrinklab.reports.solution import solution_blocks

OLS = ("design=independent", "design.p=5", "design.s=5", "estimator=ols", "solve.measure=risk")
SIZES = "design.n=interval(10,1000)"


def ols_size(risk, p=5, sigma=1.0):
    """From the mean of the inverse Wishart."""
    return brentq(lambda n: sigma**2 * ((1 + 1 / n) * (n - 2) / (n - p - 2) - 1) - risk, p + 3, 1e6)


def solved_on_shelf(*words):
    search, shelf = plan_search(words, Library()), Shelf()
    return solved_plan(search, shelf, lambda _, new: shelf.fill(new, search.resources)), shelf


def solved(*words):
    return solved_on_shelf(*words)[0]


def solution(folder, name="solve"):
    return pd.read_csv(folder / "results/reports" / name / "solution.csv")


def test_the_sample_size_of_least_squares_is_the_closed_forms():
    [one] = solved(*OLS, "design.sigma=1", SIZES, "solve.value=0.1").solutions
    assert one.status == "found" and one.reading == "Above it, “Risk” is below 0.1."
    assert abs(one.value - ols_size(0.1)) <= one.high - one.low <= 0.04 * one.value


def test_two_methods_cross_where_theory_says():
    """Leaving out one of five orthogonal columns pays while its coefficient is smaller than its standard error."""

    def without_last(X, y):
        intercept, *slopes = np.linalg.lstsq(np.c_[np.ones(len(y)), X[:, :-1]], y)[0]
        return lambda rows: intercept + rows[:, :-1] @ slopes

    study = {"design": "independent", "design.n": 50, "design.beta": [[1, 1, 1, 1, 0.2]], "solve.measure": "risk"}
    study |= {"design.p": 5, "design.sigma": "interval(0.2,10)", "estimator": ["ols", without_last]}
    search, shelf = plan_search(study | {"solve.tolerance": 0.1}, Library()), Shelf()
    [one] = solved_plan(search, shelf, lambda _, new: shelf.fill(new, search.resources)).solutions
    full, less = ((1 + 1 / 50) * 48 / (48 - p) for p in (5, 4))
    assert abs(one.value - 0.2 * math.sqrt(less / (full - less))) <= one.high - one.low
    assert one.reading == "Above it, “without_last” is the better."


def test_no_root_is_said_plainly():
    [one] = solved(*OLS, "design.sigma=1", SIZES, "solve.value=50").solutions
    assert (one.status, one.value) == ("none", None)
    assert one.reading.startswith("No root: “Risk” is below 50 at all 9 points of the scan.")


def test_a_measure_that_no_fit_has_is_not_called_a_tie():
    words = ("design=independent", "estimator=ols", "solve.measure=lam", "solve.value=1", SIZES)
    [one] = solved(*words).solutions
    assert one.status == "unclear" and one.reading.startswith("At no point does “") and "have a value" in one.reading


def test_the_two_sides_of_the_double_descent_peak_are_two_roots():
    words = ("design.n=30", "design.s=2", "design.sigma=1", "design.p=interval(2,400)", "solve.tolerance=0.1")
    found = solved("design=independent", "estimator=ols", "solve.measure=risk_median", "solve.value=4", *words)
    first, second = found.solutions
    assert first.status == second.status == "several" and first.high < 30 < second.low
    assert first.reading.startswith("One of 2 roots. Just above it, “Risk, median” is above 4.")


def test_a_root_at_an_end_may_lie_beyond_it_and_a_far_points_mark_is_placed():
    [one] = solved(*OLS, "design.sigma=1", "design.n=interval(10,67)", "solve.value=0.1").solutions
    assert one.status == "unclear" and one.mark
    assert one.reading.startswith(
        "No root was found: “Risk” is above 0.1 at 8 of the 9 points of the scan. "
        "At 67 it cannot be told from 0.1, so a root may lie there, or beyond the interval. The result at 10"
    )


RIDGE = ("design=independent", "design.p=5", "design.n=40", "criterion=fixed", "estimator=ridge,ols")
ROUGH = ("solve.measure=risk", "solve.tolerance=0.3", "solve.max_reps=200")


def test_a_method_that_lacks_the_key_is_reported_once_and_no_star_passes_over_a_rival(tmp_path):
    [row] = bench.solve([*RIDGE, *ROUGH, "criterion.lam=interval(0.01,1000)"], tmp_path, jobs=1).itertuples()
    assert row.status == "found" and row.reading.startswith("Above it, “OLS” is the better.")
    summary = pd.read_csv(tmp_path / "reports/solve/summary.csv")
    assert list(summary.reps[summary.estimator == "ols"]) == [summary.reps.max()]
    assert "*" not in (tmp_path / "reports/solve/summary.md").read_text().replace("**", "")


def test_a_swept_key_of_one_method_makes_a_boundary_on_axes_that_say_they_are_logarithmic():
    plan, shelf = solved_on_shelf(*RIDGE, *ROUGH, "criterion.lam=3,30", "design.sigma=interval(0.1,20)")
    assert [one.where["criterion.lam"] for one in plan.solutions] == [3, 30]
    assert plan.solutions[0].high < plan.solutions[1].low
    figure, _ = solution_blocks(sweep_results(plan, "id", summarise_plan(plan, shelf)))
    assert figure.panels[0].x.label == "Penalty λ (log scale)"
    assert figure.panels[0].title == "Above the line, “Ridge” is the better"


def test_methods_that_are_solved_in_turn_are_paired_at_the_points_of_the_scan():
    plan = solved(*RIDGE, *ROUGH, "design.sigma=interval(0.1,20)", "solve.value=1")
    assert [cell.estimator.name for cell in plan.settings[0].cells] == ["ridge", "ols"]


def test_the_report_of_a_search_that_was_stopped_says_so():
    plan, shelf = solved_on_shelf(*OLS, SIZES, "solve.value=50")
    stopped = replace(plan, solutions=())
    [note] = solution_blocks(sweep_results(stopped, "id", summarise_plan(stopped, shelf)))
    assert "stopped before it had a solution" in note.text


def test_solving_along_a_studys_sweep_leaves_its_report_alone():
    words = ["study=efron", "design.delta=interval(1,4)", "solve.measure=excess_error"]
    assert plan_search(words, Library()).plan.name == "solve"
    assert plan_search([*words, "name=mine"], Library()).plan.name == "mine"


def test_a_boundary_is_stored_reported_again_and_not_computed_twice(tmp_path):
    words = ("solve", *OLS, SIZES, "design.sigma=1,2", "solve.value=0.2", "solve.tolerance=0.1")
    shown = shrinklab(tmp_path, *words).stdout
    table, files = solution(tmp_path), stored_files(tmp_path)
    assert list(table["design.sigma"]) == [1, 2] and "where it reaches 0.2" in shown
    assert list(table["design.n"]) == pytest.approx([ols_size(0.2, sigma=sigma) for sigma in (1, 2)], rel=0.2)
    assert (table.low < table["design.n"]).all() and (table["design.n"] < table.high).all()
    assert "Bars are 95% intervals" in (tmp_path / "results/reports/solve/report.md").read_text()

    (tmp_path / "results/reports/solve/solution.csv").unlink()
    shrinklab(tmp_path, "report", "solve")
    pd.testing.assert_frame_equal(solution(tmp_path), table)
    assert "Computed 0 fits" in shrinklab(tmp_path, *words).stderr and stored_files(tmp_path) == files
    pd.testing.assert_frame_equal(solution(tmp_path), table)


def test_python_returns_the_solutions(tmp_path):
    words = " ".join((*OLS, "design.sigma=1", f"'{SIZES}'", "solve.value=0.2 solve.tolerance=0.1"))
    table = bench.solve(words, tmp_path / "results", jobs=1)
    assert list(table["design.n"]) == pytest.approx([ols_size(0.2)], rel=0.2)
    assert list(table["design.n"]) == pytest.approx(list(solution(tmp_path)["design.n"]))


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("estimator=ols solve.measure=risk solve.value=1", "One key should be an interval"),
        ("design.n=interval(20,90) design.p=interval(2,9) solve.measure=risk", "design.n and design.p are"),
        ("design.n=interval(90,20) solve.measure=risk", "the lower first"),
        ("design.n=interval(20.5,90) estimator=ols solve.measure=risk solve.value=1", "takes whole numbers"),
        ("design.n=interval(20,90) estimator=ols solve.value=1", "Give solve.measure"),
        ("design.n=interval(20,90) estimator=ols solve.measure=rsik solve.value=1", "risk"),
        ("design.n=interval(20,90) estimator=ols solve.measure=risk", "where two methods cross, but there are 1"),
        ("design.n=interval(20,90) estimator=ols,ridge,lasso solve.measure=risk", "but there are 3"),
        ("design.n=interval(20,90) estimator=ols solve.measure=risk solve.value=1 reps=2", "reps=2 is too few"),
        ("design.nn=interval(20,90) estimator=ols solve.measure=risk solve.value=1", "design.nn"),
        ("design.n=interval(20,90) measure=theory solve.measure=risk_theory solve.value=1", "is a formula"),
        ("seed=interval(1,9) estimator=ols solve.measure=risk solve.value=1", "seed"),
        ("design.n=interval(20,90) solve.measure=risk solve.value=1 solve.tolerance=0", "solve.tolerance"),
        ("design.n=interval(20,90) solve.measure=risk solve.value=1 precision.se=1", "in place of precision"),
    ],
)
def test_a_question_that_cannot_be_asked_is_refused_with_its_cause(words, cause):
    with pytest.raises(InputError, match=cause):
        plan_search(words.split(), Library())


@pytest.mark.parametrize("word", ["design.n=interval(20,90)", "solve.value=1"])
def test_run_points_to_solve(word):
    with pytest.raises(InputError, match="shrinklab solve"):
        plan(word)
