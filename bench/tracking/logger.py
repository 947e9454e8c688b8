"""Summaries as MLflow runs. MLflow is not even imported while there may be nothing to tell it."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Self

import yaml

from shrinklab.bench.analysis.marks import marks_text
from shrinklab.bench.analysis.summary import CellSummary
from shrinklab.bench.common.console import Progress, say
from shrinklab.bench.execution.command import may_fork
from shrinklab.bench.measures import in_order, measure_named
from shrinklab.bench.planning.plan import NONE, Plan, digest, shown
from shrinklab.reports.model.colours import method_colour
from shrinklab.reports.model.measure import main_measures
from shrinklab.reports.model.text import MARKED

from .destination import Destination
from .records import CellRecord, View
from .tracker import Tracker
from .tracker_process import TrackerProcess


class RunLogger:
    """Holds summaries back until there is news, and then hands them to a Tracker."""

    def __init__(self, out: Path, name: str) -> None:
        self._tracker = (TrackerProcess if may_fork() and Destination(out).is_local else Tracker)(out, name, warn=say)
        self._waiting: deque[Callable[[], CellRecord]] = deque()
        self._started = False
        self._digests: list[str] = []
        self._measures: set[str] = set()
        self._hidden: tuple[str, ...] = ()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is not None:
            self._tracker.stop()

    def start(self) -> None:
        """There will be something new: get MLflow ready while the workers compute."""
        self._started = True
        self._tracker.start()
        self._send()

    def add(self, plan: Plan, summaries: Iterable[CellSummary], claim: str = "") -> None:
        for summary in summaries:
            extra = {"claim": claim} if claim else {}
            if hidden := [
                part.environment for part in summary.setting.parts(summary.cell).values() if part.environment
            ]:
                extra["environment"], self._hidden = digest(hidden)[:8], ("environment",)
            identity, content = digest(summary.keys, extra), _content(plan, summary)
            self._waiting.append(partial(_record, plan, summary, extra, identity, content))
            self._digests.append(digest(identity, content))
            self._measures.update(summary.estimates, summary.theory)
        self._send()

    def _send(self) -> None:
        while self._started and self._waiting:
            self._tracker.log(self._waiting.popleft()())

    @property
    def state(self) -> str:
        """A digest of every number added."""
        return digest(sorted(self._digests))

    def finish(self, params: Sequence[str], report: Path, plan_id: str) -> None:
        """Bring MLflow up to date, or say why that cannot be done."""
        state = digest(self.state, plan_id)
        if not self._started and self._tracker.is_current(state):
            return
        self.start()
        with Progress("Logging to MLflow", len(self._digests)) as progress:

            def show(waiting: int) -> None:
                progress.advance(computed=progress.total - waiting - progress.computed)

            measures = main_measures(map(measure_named, in_order(self._measures)))
            view = View((*params, *self._hidden), measures, plan_id)
            self._tracker.finish(view, report, state, show)


def _content(plan: Plan, summary: CellSummary) -> str:
    curve_reps = summary.curve.reps if summary.curve else 0
    numbers = summary.numbers, summary.marks, summary.setting.reps
    return digest(summary.cell.key, numbers, summary.cell.curve, curve_reps, plan.swept)


def _curve_marks(summary: CellSummary) -> dict[str, str]:
    """By the steps of the curve's series that they concern."""
    marks = summary.curve.marks if summary.curve else []
    steps = {reason: [str(step) for step, mark in enumerate(marks) if mark == reason] for reason in marks if reason}
    return {"path_risk" + ("" if len(at) == len(marks) else f"[{','.join(at)}]"): why for why, at in steps.items()}


def _record(plan: Plan, summary: CellSummary, extra: dict[str, str], identity: str, content: str) -> CellRecord:
    setting, cell = summary.setting, summary.cell
    keys = setting.keys(cell)
    swept = {key: keys[key] for key in plan.swept if key in keys}
    method = cell.label or "/".join(name for name in (keys["estimator"], keys["criterion"]) if name != NONE)
    details = [f"{key.rpartition('.')[2]}={shown(value)}" for key, value in swept.items() if key != "method"]
    succeeded = summary.reps - summary.n_failed
    shortfall = {"partial": f"{succeeded} of {setting.reps} replications"} if succeeded < setting.reps else {}
    marks = summary.marks | _curve_marks(summary)
    main = main_measures(map(measure_named, in_order(summary.estimates)))
    method += (" (partial)" if shortfall else "") + (f" {MARKED}" if marks.keys() & set(main) else "")
    doubts = shortfall | ({"marks": marks_text(marks)} if marks else {})
    config = {
        group: {"name": one.name, "_target_": one.target, **one.keys} for group, one in setting.parts(cell).items()
    }
    series = {}
    if (curve := summary.curve) and curve.points:
        series[f"path_{cell.axis}"] = curve.grid
        series |= {f"path_{name}": [point[name].mean for point in curve.points] for name in curve.points[0]}
    return CellRecord(
        identity=identity,
        digest=content,
        name=" ".join([method, keys["design"], *details, *extra.values()]),
        colour=method_colour(cell.estimator.name),
        params={key: shown(value) for key, value in keys.items()} | {"reps": str(setting.reps), **extra},
        metrics={key: value for key, value in swept.items() if type(value) in (int, float)} | summary.numbers,
        tags={f"version.{name}": version for name, version in plan.versions.items()} | {"cell": cell.key, **doubts},
        config=yaml.safe_dump(
            config | {"seed": setting.seed, "reps": setting.reps}, allow_unicode=True, sort_keys=False
        ),
        curve=series,
    )
