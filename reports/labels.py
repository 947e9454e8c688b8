"""Readable names, better directions and colours. Imports nothing heavy."""

import re
import zlib
from collections.abc import Iterable, Mapping

_MEASURES = {
    "risk": "Risk",
    "bias2": "Bias²",
    "variance": "Variance",
    "coef_mse": "Coefficient MSE",
    "coef_bias2": "Coefficient bias²",
    "coef_variance": "Coefficient variance",
    "relative_risk": "Relative risk",
    "pve": "Variance explained",
    "exact_recovery": "Exact recovery",
    "sign_recovery": "Sign recovery",
    "path_recovery": "Recovery on the path",
    "false_positives": "False positives",
    "false_negatives": "False negatives",
    "fdr": "False discovery rate",
    "size": "Model size",
    "accuracy": "Accuracy",
    "bayes_error": "Bayes error",
    "excess_error": "Excess error",
    "log_loss": "Log loss",
    "no_mle": "Share with no MLE",
    "coverage": "Interval coverage",
    "test_error": "Test error",
    "test_mse": "Test MSE",
    "capped": "Share at the df cap",
    "lam": "Chosen penalty λ",
    "seconds": "Seconds per fit",
}

# Those that a study asks for. Like a user's own, they are shown among the main measures.
_ADDED = {
    "has_zero": "Share with an exact zero",
    "group_kept": "Group members kept",
    "group_one_kept": "Share keeping just one",
    "group_first_leads": "Share led by the first member",
    "inflation": "Inflation of the slopes",
    "pooled_variance": "Pooled variance (divisor n − K)",
    "pooled_variance_n": "Pooled variance (divisor n)",
    "risk_below": "Share with risk below the level",
    "steps": "Steps to least squares",
    "lasso_gap": "Gap from the lasso path",
    "monotone": "Share of monotone paths",
    "gap_if_monotone": "Gap on monotone paths",
    "gap_otherwise": "Gap on other paths",
    **{
        f"{direction}_{part}": f"{name} in the {direction}est direction"
        for direction in ("strong", "weak")
        for part, name in (("mse", "MSE"), ("bias2", "Bias²"), ("variance", "Variance"))
    },
}

HIDDEN_MEASURES = frozenset({"fold_overlap"})
CLASS_MEASURES = frozenset({"accuracy", "bayes_error", "excess_error", "log_loss", "no_mle", "test_error"})
RATES = frozenset(
    {"exact_recovery", "sign_recovery", "path_recovery", "fdr", "no_mle", "capped"}
    | {"has_zero", "group_one_kept", "group_first_leads", "risk_below", "monotone"}
)
"""Measures that are drawn on the whole scale from 0 to 1."""

BETTER: Mapping[str, int] = {
    **dict.fromkeys(("risk", "coef_mse", "relative_risk", "false_positives", "false_negatives", "fdr"), -1),
    **dict.fromkeys(("excess_error", "log_loss", "test_error", "test_mse"), -1),
    **dict.fromkeys(("pve", "exact_recovery", "sign_recovery", "path_recovery", "accuracy"), +1),
}
"""−1 where lower is better, +1 where higher is. A measure with no meaningful best is absent."""

_MAIN_REGRESSION = ("test_mse", "risk", "bias2", "variance", "exact_recovery", "size")
_MAIN_CLASSES = ("test_error", "accuracy", "excess_error", "bayes_error", "log_loss", "no_mle")
_MAIN_MIXED = ("test_mse", "test_error", "risk", "accuracy", "bias2", "variance", "exact_recovery", "bayes_error")

# By the key's last part: its meaning, and its symbol if it has one.
_KEYS = {
    "n": ("Sample size", "n"),
    "p": ("Number of features", "p"),
    "s": ("Number of true features", "s"),
    "rho": ("Correlation", "ρ"),
    "beta": ("Coefficients", "β"),
    "sigma": ("Noise SD", "σ"),
    "snr": ("Signal-to-noise ratio", ""),
    "noise": ("Noise law", ""),
    "fixed_x": ("Fixed X", ""),
    "delta": ("Class distance", "Δ"),
    "nu": ("Degrees of freedom", "ν"),
    "prior": ("Class prior", ""),
    "classes": ("Classes", "K"),
    "path": ("Data file", ""),
    "target": ("Target column", ""),
    "standardize": ("Standardised", ""),
    "lam": ("Penalty", "λ"),
    "size": ("Model size", ""),
    "l1_ratio": ("L1 share", ""),
    "strength": ("Effect size", ""),
    "norm2": ("Signal", "‖β‖²"),
    "interaction": ("Interaction", ""),
    "unit_norm": ("Unit-norm columns", ""),
    "balanced": ("Fixed class sizes", ""),
    "ratio": ("Covariance ratio", ""),
    "share": ("Share contaminated", ""),
    "kind": ("Contamination", ""),
    "rates0": ("Rates in class 0", ""),
    "rates1": ("Rates in class 1", ""),
    "l2": ("L2 penalty", "λ₂"),
    "gamma": ("Weight", "γ"),
    "epsilon": ("Step size", "ε"),
    "step": ("Step length", ""),
    "degree": ("Degree of the terms", ""),
    "n_lams": ("Penalties tried", ""),
    "max_size": ("Largest model", ""),
    "max_steps": ("Most steps", ""),
    "max_df": ("Cap on df", ""),
    "fit_intercept": ("Intercept", ""),
    "first": ("Offered first", ""),
    "last": ("Offered last", ""),
    "fraction": ("Budget share", ""),
    "power": ("Power of n in λ", ""),
    "case": ("Setting", ""),
    "reps": ("Replications", ""),
    "n_failed": ("Failed fits", ""),
    "criterion.sigma": ("Noise estimate", ""),
}

_OPTIONS = {
    "collinear": "Collinear (AR)",
    "heavy_tailed_classes": "Heavy-tailed classes",
    "table": "Own data",
    "swap_subset": "Swap subset (approximate)",
    "forward": "Forward stepwise",
    "backward": "Backward stepwise",
    "logistic": "Logistic (L2)",
    "logistic_mle": "Logistic MLE",
    "cv_1se": "CV (1 SE)",
    "fixed": "Fixed λ",
    **{name: name.upper() for name in ("ols", "lars", "lda", "qda", "cv", "loo", "gcv", "aic", "bic", "ebic", "mdl")},
}

# From the palettes of Okabe and Ito and of Paul Tol. Methods that are usually compared are furthest apart.
_COLOURS = {
    "ols": "#555555",
    "ridge": "#0072B2",
    "lasso": "#D55E00",
    "elastic_net": "#CC79A7",
    "relaxed_lasso": "#882255",
    "adaptive_lasso": "#997700",
    "lars": "#EE8866",
    "best_subset": "#332288",
    "swap_subset": "#225522",
    "forward": "#009E73",
    "backward": "#E69F00",
    "streamwise": "#56B4E9",
    "stagewise": "#999933",
    "logistic": "#004488",
    "logistic_mle": "#33BBEE",
    "lda": "#EE7733",
    "qda": "#117733",
    "indicator_regression": "#AA4499",
}
_OWN_COLOURS = ("#000000", "#AA3377", "#44AA99", "#663333", "#EE3377", "#6699CC", "#666633", "#994455")


def _tidy(name: str) -> str:
    words = re.sub(r"[_\s]+", " ", name).strip() or name
    return words[0].upper() + words[1:] if re.match("[a-z]{2}", words) else words


def _key(key: str) -> tuple[str, str]:
    last = key.rpartition(".")[2]
    return _KEYS.get(key) or _KEYS.get(last) or (_tidy(last or key), "")


def measure_label(name: str) -> str:
    return _MEASURES.get(name) or _ADDED.get(name) or _tidy(name)


def key_label(key: str) -> str:
    """For an axis or a column: `design.n` is "Sample size n"."""
    return " ".join(_key(key)).strip()


def key_symbol(key: str) -> str:
    """The short form, to stand before an equals sign: `design.n` is "n"."""
    meaning, symbol = _key(key)
    return "SNR" if key == "design.snr" else symbol or meaning


def option_label(name: str) -> str:
    """For a design, estimator or criterion."""
    return _OPTIONS.get(name) or _tidy(name)


def main_measures(measures: Iterable[str]) -> tuple[str, ...]:
    """The four to six measures to show first, most important first. Up to two are a user's own."""
    present = [name for name in measures if name not in HIDDEN_MEASURES]
    classes, regression = CLASS_MEASURES.intersection(present), {"pve", "relative_risk", "test_mse"} & set(present)
    order = _MAIN_MIXED if classes and regression else _MAIN_CLASSES if classes else _MAIN_REGRESSION
    own = [name for name in present if name not in _MEASURES][:2]
    main = [name for name in order if name in present][: 6 - len(own)] + own
    spare = [name for name in dict.fromkeys([*_MEASURES, *present]) if name in present and name not in main]
    return tuple(main + spare[: max(0, 4 - len(main))])


def method_colour(estimator: str) -> str:
    """The estimator's colour in every figure, as hex."""
    return _COLOURS.get(estimator) or _OWN_COLOURS[zlib.crc32(estimator.encode(errors="replace")) % len(_OWN_COLOURS)]


def shade(colour: str, amount: float) -> str:
    """The colour moved towards white (`amount` up to 1) or black (down to −1)."""
    goal = 255 if amount > 0 else 0
    return "#" + bytes(round(part + (goal - part) * abs(amount)) for part in bytes.fromhex(colour[1:])).hex().upper()
