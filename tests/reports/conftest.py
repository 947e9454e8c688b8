import pytest

from reports import made_up
from shrinklab.reports.sweep import write_sweep_report


@pytest.fixture(scope="session")
def awkward_report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward") / "report"
    write_sweep_report(made_up.awkward(), folder)
    return folder
