"""A command logs from a child process."""

from bench.tracking.support import finished, outline, python

SYNC = """
from bench.tracking.support import VIEW, write_report
from shrinklab.bench.tracking.tracker_process import TrackerProcess
import psutil
out = Path(sys.argv[1])
tracker = TrackerProcess(out, "sweep", warn=print)
tracker.start()
{meanwhile}
for record in cells(3):
    tracker.log(record)
print(tracker.finish(VIEW, write_report(out), "state"), tracker.is_current("state"), psutil.Process().children())
"""


def printed(out, meanwhile=""):
    output, errors = python(SYNC.format(meanwhile=meanwhile), out).communicate()
    assert not errors
    return output.splitlines()


def test_mlflow_is_complete_and_the_child_gone_when_it_returns(out):
    assert printed(out) == ["None True []"]
    assert outline(out) == finished(3)
    (out / "mlflow.db").unlink()
    assert printed(out) == [f"{out / 'mlflow.db'} was deleted. A new one is being filled.", "None True []"]


def test_a_child_that_is_killed_is_reported(out):
    problem = f"MLflow at {out / 'mlflow.db'} is not up to date: the process that logs to it ended."
    assert printed(out, "psutil.Process().children()[0].kill()") == [problem, f"{problem} False []"]
