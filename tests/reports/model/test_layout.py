import pytest
from reports.made_up import GRID

from shrinklab.reports.model.layout import check_layout
from shrinklab.reports.model.results import Layout


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        (Layout(rows=("design.m",)), r"'design.m'.*design, estimator, criterion, design.n, measure"),
        (Layout(measures=("rsik",)), r"'rsik'.*Did you mean 'risk'"),
        (Layout(rows=("design",), columns=("design",)), "'design' is named twice"),
        (Layout(digits=-1), "digits must be from 0"),
    ],
)
def test_a_bad_layout_is_refused(layout, message):
    with pytest.raises(ValueError, match=message):
        check_layout(layout, GRID.swept, GRID.measures)
