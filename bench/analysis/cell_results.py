"""All that is stored of one cell: its fits, with the added measures beside them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from shrinklab.bench.measures import BOOKKEEPING, Summary, from_vector, measure_named, summary_in
from shrinklab.bench.planning.plan import Cell, Setting
from shrinklab.bench.store.records import SUCCEEDED, Records
from shrinklab.bench.store.store import Store
from shrinklab.bench.store.vectors import Column, lengths_of, placed

from .decomposition import decomposition_terms
from .distribution import summary_terms
from .statistics import Terms, is_rate

ABOUT_A_FIT = ("rep", "status", "message")


@dataclass(frozen=True)
class Incident:
    """How many replications failed or warned, and the first of them."""

    count: int
    rep: int
    message: str

    @classmethod
    def among(cls, records: Records, rows: np.ndarray) -> Incident | None:
        if not rows.any():
            return None
        first = int(rows.argmax())
        return cls(int(rows.sum()), int(records["rep"][first]), records["message"][first])


@dataclass(frozen=True)
class CellResults:
    setting: Setting
    cell: Cell
    records: Records
    """Every stored replication, failed ones included."""
    group_sizes: Mapping[str, int] = field(default_factory=dict)
    """For each column that was taken on shared points, how many replications share them."""
    failed_measures: Mapping[str, Incident] = field(default_factory=dict)
    """By the added measure's name. Only fits that succeeded count."""
    lost: Mapping[str, int] = field(default_factory=dict)
    """For each column of an added measure, the fits that succeeded and lack it through a failure or an interruption."""
    is_robust: bool = False
    """Whether the method was seen to resist an outlier. It is tried only under heavy-tailed noise."""

    @cached_property
    def succeeded(self) -> Records:
        return self.records.succeeded

    @cached_property
    def sources(self) -> dict[str, str]:
        """Each measure that the cell has, and the column that it comes from."""
        found = {}
        for name, column in self.succeeded.columns.items():
            if column.ndim == 1 and name not in ABOUT_A_FIT and not np.isnan(column).all():
                found[name] = name
            elif column.ndim == 2 and name.endswith("_error"):
                lengths = lengths_of(column)
                if np.count_nonzero(lengths) > 1 and (lengths[lengths > 0] == column.shape[1]).all():  # of one length
                    found |= {from_vector(name, part): name for part in ("bias2", "variance")}
        return found

    def summary(self, name: str) -> Summary | None:
        """What a name such as `risk_median` asks for, if this cell has that measure for each replication."""
        found = None if name in self.sources else summary_in(name)
        return found if found and self.sources.get(found.measure) == found.measure else None

    def has(self, name: str) -> bool:
        return name in self.sources or self.summary(name) is not None

    def column(self, measure: str, reps: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """`source`, in memory."""
        reps, values = self.source(measure, reps)
        return reps, np.asarray(values)

    def source(self, measure: str, reps: np.ndarray | None = None) -> tuple[np.ndarray, Column]:
        """The replications that have a measure, or else those given; and its source's values in them."""
        if summary := self.summary(measure):
            measure = summary.measure
        if measure not in self.sources:
            return np.zeros(0, int), np.zeros(0)
        every, values = self.succeeded["rep"], self.succeeded.columns[self.sources[measure]]
        if reps is not None:
            return reps, values if len(reps) == len(every) else values[every.searchsorted(reps)]
        present = ~np.isnan(values) if values.ndim == 1 else lengths_of(values) > 0
        return (every, values) if present.all() else (every[present], values[present])

    def terms(self, name: str, reps: np.ndarray | None = None) -> Terms:
        """Over the fits that have the measure, or over some of them."""
        if summary := self.summary(name):
            return summary_terms(self.terms(summary.measure, reps), summary.level)
        measure, source = measure_named(name), self.sources.get(name, name)
        group_size = self.group_sizes.get(source, 1)
        if source != name:
            reps, errors = self.source(name, reps)
            bias2, variance = decomposition_terms(errors, reps, group_size)
            return Terms(reps, variance if name == from_vector(source, "variance") else bias2, group_size)
        reps, values = self.column(name, reps)
        is_tested = measure.better or measure.ideal is not None or not measure.scoring
        ratio = self.setting.test_train_ratio if is_tested else 0.0  # the others describe the fits to this table
        if measure.se == "count" or name in ("fdr", "tpr", "ppv"):
            is_discrete = not self._keeps_every_feature
        else:
            is_discrete = measure.is_share or (not measure.scoring and is_rate(values))
        rows = self.setting.shape[0] * (1 + ratio) if ratio and measure.se == "error_rate" else 0.0
        return Terms(reps, values, group_size, ratio, is_discrete, rows)

    @cached_property
    def _keeps_every_feature(self) -> bool:
        return "size" in self.sources and bool((self.succeeded["size"] == self.setting.shape[1]).all())

    def share(self, flag: str) -> float:
        """Of the fits that succeeded, those that have this flag set."""
        return float(np.nansum(self.succeeded[flag])) / len(self.succeeded) if flag in self.sources else 0.0

    def with_mle(self) -> CellResults:
        """Without the fits that stand in for an MLE."""
        return replace(self, records=self.records.take(self.records["status"] != "no_mle"))


def read_cell(store: Store, setting: Setting, cell: Cell) -> CellResults:
    """On exactly the setting's first `reps` replications."""
    fits = store.read(cell.key, setting.reps)
    columns, good = _measured(fits), fits["rep"][fits.has_status(SUCCEEDED)]
    on_points = [name for name in columns if "prediction_error" in (name, measure_named(name).vector)]
    group_sizes, failures, lost = dict.fromkeys(on_points, group_size_of(fits)), {}, {}
    for part, key in zip(setting.measures, cell.measure_keys, strict=False):  # format 1 kept them with the fits
        added = store.read(key, setting.reps)
        added = added.take(np.isin(added["rep"], good))
        if failure := Incident.among(added, ~added.has_status(SUCCEEDED)):
            failures[part.name] = failure
        added = added.succeeded
        for name, values in _measured(added).items():
            if name in ABOUT_A_FIT:
                continue
            if name in columns:
                clash = f"Another measure yields {name} too. Rename one of them."
                failures[part.name] = Incident(len(added), int(added["rep"][0]) if len(added) else 0, clash)
                continue
            columns[name] = placed(values, added["rep"], among=fits["rep"])
            group_sizes[name], lost[name] = group_size_of(added), len(good) - len(added)
    is_robust = "robust" in fits and (fits["robust"] == 1).sum() > (fits["robust"] == 0).sum()
    return CellResults(setting, cell, Records(columns), group_sizes, failures, lost, bool(is_robust))


def group_size_of(records: Records) -> int:
    return int(np.fmax.reduce(records["group_size"], initial=1)) if "group_size" in records else 1


def _measured(records: Records) -> dict[str, Column]:
    return {name: column for name, column in records.columns.items() if name not in BOOKKEEPING}
