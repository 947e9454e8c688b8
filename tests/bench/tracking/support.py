"""Records to log, and ways to log them and read them back, in this process or in another."""

import math
import os
import re
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from shrinklab.bench.tracking.destination import Destination
from shrinklab.bench.tracking.records import CellRecord, View
from shrinklab.bench.tracking.tracker import Tracker

VIEW = View(
    params=("design", "estimator", "criterion", "design.n"), measures=("risk", "bias2", "variance"), plan_id="a1"
)
COLOURS = {"ridge": "#0072b2", "lasso": "#d55e00", "forward": "#009e73"}
PAGE = "<h1>Which method wins</h1>"


def cell(index, digest="first"):
    method = list(COLOURS)[index % 3]
    n = 50 * (1 + index // 3)
    bias2, variance = (1 + index % 3) / 8, 16 / n
    path_bias2 = [(1 + index) * 2.0**-step for step in range(8)]
    path_variance = [step / 4 for step in range(8)]
    axis = {"path_size": list(range(8))} if method == "forward" else {"path_lam": [10.0 ** (3 - k) for k in range(8)]}
    return CellRecord(
        identity=f"cell-{index}",
        digest=digest,
        name=f"{method} n={n}",
        colour=COLOURS[method],
        params={"design": "collinear", "estimator": method, "criterion": "cv", "design.n": str(n)},
        metrics={
            "reps": 500,
            "n_failed": 0,
            "design.n": n,
            "risk": bias2 + variance,
            "risk_se": 0.01,
            "bias2": bias2,
            "variance": variance,
            "exact_recovery": (index % 3) / 4,
            "fdr": math.nan,
        },
        tags={"numpy": "2.0"},
        config=f"design:\n  n: {n}\n",
        curve={
            **axis,
            "path_bias2": path_bias2,
            "path_variance": path_variance,
            "path_risk": [a + b for a, b in zip(path_bias2, path_variance, strict=True)],
        },
    )


def cells(count, digest="first"):
    return [cell(index, digest) for index in range(count)]


def write_report(out, page=PAGE):
    report = Path(out) / "report"
    report.mkdir(parents=True, exist_ok=True)
    (report / "index.html").write_text(page)
    (report / "summary.csv").write_text("risk\n0.445\n")
    return report


def sync(out, records, name="sweep", state="state", warn=print, page=PAGE, plan_id=VIEW.plan_id):
    tracker = Tracker(Path(out), name, warn=warn)
    tracker.start()
    for record in records:
        tracker.log(record)
    return tracker.finish(replace(VIEW, plan_id=plan_id), write_report(out, page), state)


def reading(out):
    """A client for wherever `out`'s runs go, as a context manager."""
    destination = Destination(out)
    destination.configure()
    return destination.client(print)


def live_runs(client, name="sweep"):
    """The experiment's runs, in the order of their identities."""
    runs = client.search_runs([client.get_experiment_by_name(name).experiment_id])
    return sorted(runs, key=lambda run: run.data.tags.get("shrinklab.identity", "~"))


def artifact(client, run, name, folder):
    return Path(client.download_artifacts(run.info.run_id, name, str(folder))).read_text()


def outline(out, name="sweep"):
    with reading(out) as client:
        runs = live_runs(client, name)
    return [(run.data.tags["shrinklab.identity"], run.data.tags["shrinklab.digest"], run.info.status) for run in runs]


def finished(count, digest="first"):
    """The `outline` of an experiment that holds just `cells(count, digest)`."""
    return sorted((f"cell-{index}", digest, "FINISHED") for index in range(count))


def python(code, *arguments, **environment):
    """Start `code` in a new interpreter that has this module's names."""
    return subprocess.Popen(
        [sys.executable, "-c", f"import sys\nfrom bench.tracking.support import *\n{code}", *map(str, arguments)],
        env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[2]), **environment},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def start_ui(out):
    return python("from shrinklab.bench.tracking.ui import serve\nsys.exit(serve(Path(sys.argv[1]), None, None))", out)


def chart(page, title):
    return page.get_by_test_id("experiment-view-compare-runs-card").filter(has=page.get_by_title(title, exact=True))


def printed_links(ui):
    """The addresses of the runs table and of the charts."""
    found = re.findall(r"http://\S+", ui.stdout.readline() + ui.stdout.readline())
    assert len(found) == 2, ui.stderr.read()
    return found
