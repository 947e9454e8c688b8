import subprocess
import sys

import pytest

from shrinklab.reports.model import labels
from shrinklab.reports.model.rounding import distinct_texts, justified_digits, number_text


def test_names_are_readable_and_unknown_ones_are_tidied():
    assert labels.measure_label("bias2") == "Bias²"
    assert labels.measure_label("worst_case_error") == "Worst case error"
    assert labels.key_label("design.rho") == "Correlation ρ"
    assert labels.key_label("estimator.max_depth") == "Max depth"
    assert labels.key_label("criterion.sigma") != labels.key_label("design.sigma")


@pytest.mark.parametrize(
    ("measures", "main"),
    [
        ("seconds size pve variance bias2 risk exact_recovery", "risk bias2 variance exact_recovery size"),
        ("risk bias2 log_loss bayes_error excess_error accuracy", "accuracy excess_error bayes_error log_loss"),
        ("fold_overlap seconds size test_mse", "test_mse size seconds"),
        ("mine pve variance bias2 risk", "risk bias2 variance mine"),
    ],
)
def test_main_measures(measures, main):
    assert labels.main_measures(measures.split()) == tuple(main.split())


def test_colours_are_fixed():
    assert labels.method_colour("ridge") == "#0072B2"
    assert labels.method_colour("forest") not in {labels.method_colour(name) for name in ("ridge", "lasso", "ols")}
    assert labels.shade("#0072B2", 1) == "#FFFFFF"


def test_digits_follow_the_standard_errors():
    assert justified_digits([0.31, 0.52, 0.47], [0.004, 0.006, 0.008]) == [3, 3, 3]
    assert justified_digits([0.31, 0.52, 0.4, 812.0, 3e9], [0.004, 0.006, 0.005, 240.0, 1e9]) == [3, 3, 3, 0, None]
    assert justified_digits([10.0, 20.0], [0.0, 0.0]) == [0, 0]
    assert [number_text(-0.0001, 2), number_text(3.14e9), number_text(2e-9)] == ["0.00", "3.14e9", "2e-9"]


def test_close_values_keep_different_texts():
    assert distinct_texts([0.031622776, 50.0, 1e6]) == ["0.03162", "50", "1000000"]
    assert distinct_texts([0.999991, 0.999992]) == ["0.999991", "0.999992"]


@pytest.mark.parametrize(
    ("modules", "absent"),
    [("labels, layout, document, terminal", "numpy pandas matplotlib"), ("sweep, comparison", "matplotlib")],
)
def test_heavy_libraries_load_only_when_needed(modules, absent):
    code = f"import sys; from shrinklab.reports import {modules}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not set(absent.split()) & set(loaded)
