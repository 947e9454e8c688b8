"""Bias², variance and risk at each value of a path's grid."""

from dataclasses import dataclass

from shrinklab.bench.replication.prepared import curve_reps
from shrinklab.bench.store.records import SUCCEEDED
from shrinklab.bench.store.store import Store

from . import marks
from .cell_results import CellResults, Incident, group_size_of
from .decomposition import decompose, dots
from .estimates import had_fixed_points, is_saturated
from .statistics import Estimate, Terms


@dataclass(frozen=True)
class CurveSummary:
    reps: int
    """Those that succeeded."""
    grid: list[float]
    points: list[dict[str, Estimate]]
    """None, if fewer than two did."""
    failed: Incident | None

    @property
    def marks(self) -> list[str]:
        """Of each point."""
        return [point["risk"].mark or point["variance"].mark for point in self.points]


def summarise_curve(store: Store, results: CellResults) -> CurveSummary:
    """`results` are those of any cell that has the curve."""
    setting, cell = results.setting, results.cell
    assert cell.curve
    stored = store.read(cell.curve, curve_reps(setting))
    records, failed = stored.succeeded, Incident.among(stored, ~stored.has_status(SUCCEEDED))
    if len(records) < 2:
        return CurveSummary(len(records), [], [], failed)
    mark = ""
    if failed and failed.count > marks.MOST_FAILED * len(stored):
        mark = marks.FAILED_FITS
    elif setting.heavy_tails and not results.is_robust:
        mark = marks.HEAVY_NOISE
    elif had_fixed_points(results):
        mark = marks.OLD_POINTS
    grid, points = records["grid"][0].tolist(), []
    reps, group_size = records["rep"], group_size_of(records)
    for index, errors in enumerate(records["errors"].reshape(len(records), len(grid), -1).transpose(1, 0, 2)):
        errors = errors.astype(float)
        reason = mark or (marks.SATURATED if is_saturated(results, records["grid"][:1, index]) else "")
        bias2, variance = decompose(errors, reps, group_size)
        risk = Terms(reps, dots(errors, errors), group_size).estimate()
        points.append({"bias2": bias2.marked(reason), "variance": variance.marked(reason), "risk": risk.marked(reason)})
    return CurveSummary(len(records), grid, points, failed)
