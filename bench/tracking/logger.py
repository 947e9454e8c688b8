"""Summaries as MLflow runs. MLflow is not even imported while there may be nothing to tell it."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Self

import yaml

from shrinklab.bench.analysis.summary import CellSummary
from shrinklab.bench.common.console import Progress, say
from shrinklab.bench.measures import in_order
from shrinklab.bench.planning.plan import NONE, Plan, digest, shown
from shrinklab.reports.model.colours import method_colour
from shrinklab.reports.model.measure import main_measures

from .records import CellRecord, View
from .tracker import Tracker


class Viewer:
    def __init__(self, out: Path, name: str) -> None:
        self._tracker = Tracker(out, name, warn=say)
        self._waiting: deque[tuple[Plan, CellSummary, Mapping[str, str], str, str]] = deque()
        self._awake = False
        self._digests: list[str] = []
        self._measures: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is not None:
            self._tracker.stop()

    def wake(self) -> None:
        """There will be something new: get MLflow ready while the workers compute."""
        self._awake = True
        self._tracker.start()
        self._send()

    def add(self, plan: Plan, summaries: Iterable[CellSummary], extra: Mapping[str, str] | None = None) -> None:
        for summary in summaries:
            identity, content = _identity(summary, extra or {}), _content(plan, summary)
            self._waiting.append((plan, summary, extra or {}, identity, content))
            self._digests.append(digest(identity, content))
            self._measures.update(summary.estimates)
        self._send()

    def _send(self) -> None:
        while self._awake and self._waiting:
            self._tracker.log(_record(*self._waiting.popleft()))

    @property
    def state(self) -> str:
        """A digest of every number added."""
        return digest(sorted(self._digests))

    def finish(self, params: Sequence[str], report: Path, plan_id: str) -> None:
        """Bring MLflow up to date, or say why that cannot be done."""
        state = digest(self.state, plan_id)
        if not self._awake and self._tracker.is_current(state):
            return
        self.wake()
        with Progress("Logging to MLflow", len(self._digests)) as progress:

            def show(waiting: int) -> None:
                progress.advance(computed=progress.total - waiting - progress.computed)

            view = View(tuple(params), main_measures(in_order(self._measures)))
            self._tracker.finish(view, report, state, show)


def _identity(summary: CellSummary, extra: Mapping[str, str]) -> str:
    return digest(summary.setting.keys(summary.cell), extra)


def _content(plan: Plan, summary: CellSummary) -> str:
    return digest(
        summary.cell.key, summary.numbers, summary.setting.reps, summary.cell.curve, summary.curve_reps, plan.swept
    )


def _record(plan: Plan, summary: CellSummary, extra: Mapping[str, str], identity: str, content: str) -> CellRecord:
    setting, cell = summary.setting, summary.cell
    keys = setting.keys(cell)
    swept = {key: keys[key] for key in plan.swept if key in keys}
    method = cell.label or "/".join(name for name in (keys["estimator"], keys["criterion"]) if name != NONE)
    details = [f"{key.rpartition('.')[2]}={shown(value)}" for key, value in swept.items() if key != "method"]
    succeeded = summary.reps - summary.n_failed
    partial = {"partial": f"{succeeded} of {setting.reps} replications"} if succeeded < setting.reps else {}
    parts = {"design": setting.design, "estimator": cell.estimator, "criterion": cell.criterion}
    config = {group: {"name": part.name, "_target_": part.target, **part.keys} for group, part in parts.items() if part}
    curve = {
        f"path_{cell.axis if name == 'value' else name}": values.tolist()
        for name, values in (summary.curve or {}).items()
    }
    return CellRecord(
        identity=identity,
        digest=content,
        name=" ".join([method, *["(partial)"] * bool(partial), keys["design"], *details, *extra.values()]),
        colour=method_colour(cell.estimator.name),
        params={key: shown(value) for key, value in keys.items()} | {"reps": str(setting.reps), **extra},
        metrics={key: value for key, value in swept.items() if type(value) in (int, float)} | summary.numbers,
        tags={f"version.{name}": version for name, version in plan.versions.items()} | {"cell": cell.key, **partial},
        config=yaml.safe_dump(
            config | {"seed": setting.seed, "reps": setting.reps}, allow_unicode=True, sort_keys=False
        ),
        curve={name: values for name, values in curve.items() if not name.endswith("_se")},
    )
