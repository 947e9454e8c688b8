"""The built-in measures' names, and the order in which they are shown."""

from collections.abc import Iterable, Sequence

from .plan import Setting

_DECOMPOSED = ("risk", "bias2", "variance", "coef_mse", "coef_bias2", "coef_variance")
_SELECTION = ("exact_recovery", "sign_recovery", "path_recovery", "false_positives", "false_negatives", "fdr", "size")
_BY_TASK = {
    "regression": ("test_mse", *_DECOMPOSED, "relative_risk", "pve", *_SELECTION),
    "classes": (
        "test_error",
        "accuracy",
        "bayes_error",
        "excess_error",
        "log_loss",
        "no_mle",
        "coverage",
        *_DECOMPOSED,
    ),
}
_FOR_ALL = ("lam", "capped", "seconds")
BUILT_IN = tuple(dict.fromkeys((*_BY_TASK["regression"], *_BY_TASK["classes"], *_FOR_ALL)))


def expected_measures(settings: Sequence[Setting]) -> tuple[str, ...] | None:
    """The measures that these settings can yield, or None if added measures make that unknown until they run."""
    if any(setting.measures for setting in settings):
        return None
    names = set(_FOR_ALL)
    for task, split in {(setting.task, setting.overlap > 0) for setting in settings}:
        held_out = ("test_mse", "size") if task == "regression" else ("test_error", "accuracy", "log_loss", "no_mle")
        names.update(held_out if split else _BY_TASK[task])
    return in_order(names)


def in_order(names: Iterable[str]) -> tuple[str, ...]:
    """Built-in measures, then added ones, with the penalty and the time last."""
    present = set(names)
    leading = [name for name in BUILT_IN if name in present and name not in _FOR_ALL]
    return (*leading, *sorted(present.difference(BUILT_IN)), *(name for name in _FOR_ALL if name in present))
