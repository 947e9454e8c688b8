import pytest

from shrinklab.bench.measures import measure_named
from shrinklab.reports.model.measure import main_measures


@pytest.mark.parametrize(
    ("measures", "main"),
    [
        ("seconds size pve variance bias2 risk exact_recovery", "risk bias2 variance exact_recovery size"),
        ("risk bias2 log_loss bayes_error excess_error accuracy", "accuracy excess_error bayes_error log_loss"),
        ("seconds size test_mse", "test_mse size seconds"),
        ("mine pve variance bias2 risk", "risk bias2 variance mine"),
    ],
)
def test_main_measures(measures, main):
    assert main_measures(map(measure_named, measures.split())) == tuple(main.split())
