"""What tells the runs of one plan from those of another."""

from bench.tracking.support import cell, cells, live_runs, reading, sync

from shrinklab.bench.tracking import stamp
from shrinklab.bench.tracking.note import NOTE_TAG
from shrinklab.bench.tracking.records import EARLIER_TAG, PLANS_TAG
from shrinklab.bench.tracking.tracker import Tracker


def labels(out):
    with reading(out) as client:
        runs = live_runs(client)
    return [(run.info.run_name, run.data.tags.get(PLANS_TAG), EARLIER_TAG in run.data.tags) for run in runs]


def test_runs_follow_the_latest_plan(out):
    sync(out, cells(2), plan_id="a1")
    for _ in range(2):
        sync(out, [cell(1, "more replications"), cell(2)], plan_id="b2")
    assert labels(out) == [
        ("ridge n=50 (plan a1)", "a1", True),
        ("lasso n=50", "b2 a1", False),
        ("forward n=50", "b2", False),
    ]
    sync(out, cells(2), plan_id="a1")
    assert labels(out) == [
        ("ridge n=50", "a1", False),
        ("lasso n=50", "a1 b2", False),
        ("forward n=50 (plan b2)", "b2", True),
    ]


def test_an_earlier_releases_runs_are_brought_up_to_date(out, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(stamp, "_FORMAT", 1)
        sync(out, cells(2))
    with reading(out) as client:
        ids = [run.info.run_id for run in live_runs(client)]
        for run_id in ids:
            client.delete_tag(run_id, PLANS_TAG)
    assert not Tracker(out, "sweep").is_current("state")
    sync(out, cells(1), plan_id="b2")
    assert labels(out) == [("ridge n=50", "b2", False), ("lasso n=50 (earlier)", None, True)]
    with reading(out) as client:
        assert [run.info.run_id for run in live_runs(client)] == ids


def test_a_figure_goes_when_the_report_no_longer_has_it(out):
    (figure := out / "report" / "figures" / "paths.svg").parent.mkdir(parents=True)
    figure.write_text("<svg/>")
    sync(out, cells(2))
    assert len(list(out.glob("mlflow-artifacts/**/paths.svg"))) == 2
    figure.unlink()
    sync(out, cells(2), plan_id="b2")
    assert list(out.glob("mlflow-artifacts/**/paths.svg")) == []
    with reading(out) as client:
        assert "paths.svg" not in client.get_experiment_by_name("sweep").tags[NOTE_TAG]
