"""The reasons for which a number cannot be trusted. Such a number is marked wherever it is shown, and wins nothing."""

from collections.abc import Mapping

FEWEST_UNITS = 10
MOST_FAILED = 0.01
MOST_WITHOUT_MLE = 0.01
MOST_AT_PATH_END = 0.05
MOST_SATURATED = 0.01
MOST_UNDEFINED = 0.01
MOST_SLOPE = 2

FEW_REPLICATIONS = f"fewer than {FEWEST_UNITS} independent replications"
HEAVY_TAIL = "a few draws carry the mean"
HEAVY_NOISE = "the noise has tails too heavy for an SE of squared errors"
SATURATED = "least squares has nearly as many features as rows"
NEAR_SEPARATION = "nearly separated samples give the MLE a heavy tail"
FAILED_FITS = f"more than {MOST_FAILED:.0%} of the fits failed"
FAILED_MEASURE = f"the measure failed on more than {MOST_FAILED:.0%} of the fits"
PATH_END = f"more than {MOST_AT_PATH_END:.0%} of the choices lie at the end of a path that was cut short"
NO_MLE = "some fits stand in for an MLE that does not exist"
EXTREME_QUANTILE = "fewer than 5 replications lie beyond this quantile"
NOT_POSITIVE = "a ratio needs values that are not negative, and a reference that is clearly above zero"
SKEWED_SD = "an SD needs more replications, the more so as its values are skewed"
UNDEFINED = f"it is undefined for more than {MOST_UNDEFINED:.0%} of the fits, which are left out"
HUGE_SLOPES = "some fits have a large calibration slope, which has no bound as a model nears the empty one"
OLD_POINTS = "an earlier release left the evaluation points' noise out of the SE"
WITHOUT_MLE = f"more than {MOST_WITHOUT_MLE:.0%} of the fits have no MLE, and are left out"
NO_INTERVAL = "some fits give the coefficient no SE or interval, and are left out"
RARELY_SELECTED = f"fewer than {FEWEST_UNITS} fits select the coefficient, which says little of its spread"
SHARED_ROWS = "the splits share their rows, so the spread over them is not that over samples"
OF_THE_TAIL = (HEAVY_TAIL, HEAVY_NOISE, SATURATED, NEAR_SEPARATION)
"""With these a squared error may be far larger than it seems, but not smaller."""


def marks_text(marks: Mapping[str, str]) -> str:
    """The marks of a cell's measures on one line, as in "risk, variance: a few draws carry the mean"."""
    by_reason: dict[str, list[str]] = {}
    for measure, reason in marks.items():
        by_reason.setdefault(reason, []).append(measure)
    return "; ".join(f"{', '.join(measures)}: {reason}" for reason, measures in by_reason.items())
