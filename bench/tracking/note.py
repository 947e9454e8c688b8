"""The experiment's description, which MLflow shows above the runs."""

from collections.abc import Mapping

from .artifacts import OVERVIEW_FIGURE, PATHS_FIGURE, REPORT_PAGE
from .limits import RUNS_PER_REQUEST
from .view import ALL_SWEEPS_KEY, links

NOTE_TAG = "mlflow.note.content"

_OPENING = "[Compare the runs]"
_ARTIFACTS = {REPORT_PAGE: "Report", OVERVIEW_FIGURE: "Overview figure", PATHS_FIGURE: "Paths figure"}


def note(experiment_id: str, holders: Mapping[str, str], latest: int, earlier: int, written: str) -> str:
    """Our line of links, then whatever the user has `written` there.

    `holders` gives a run that has each artifact. `latest` counts the runs of the latest plan, and `earlier` the others.
    """
    table, charts = links(experiment_id)
    parts = [f"{_OPENING}({table})", f"[Charts]({charts})"]
    for name, label in _ARTIFACTS.items():
        if run := holders.get(name):
            artifact = f"#/experiments/{experiment_id}/runs/{run}/artifacts/{name}"
            parts.append(f"[{label}]({artifact}?workflowType=machine_learning)")
    if earlier:
        parts.append(f"[All sweeps]({links(experiment_id, ALL_SWEEPS_KEY)[0]}) ({earlier:,} more)")
    if latest > RUNS_PER_REQUEST.default:
        parts.append(f"**This sweep has {latest:,} runs; charts show only those loaded** (counted under the list)")
    elif latest + earlier > RUNS_PER_REQUEST.default:
        parts.append("Charts show only the runs loaded (counted under the list)")
    theirs = "\n".join(other for other in written.splitlines() if not other.startswith(_OPENING))
    return f"{' · '.join(parts)}\n\n{theirs.strip()}".strip()
