from reports.made_up import GRID

from shrinklab.reports.model import labels
from shrinklab.reports.model.summary import Summary


def test_names_are_readable_and_unknown_ones_are_tidied():
    assert Summary(GRID).label("bias2") == "Bias²"
    assert Summary(GRID).label("worst_case_error") == "Worst case error"
    assert labels.key_label("design.rho") == "Correlation ρ"
    assert labels.key_label("estimator.max_depth") == "Max depth"
    assert labels.key_label("criterion.sigma") != labels.key_label("design.sigma")
