"""Readable names for keys and options. Imports nothing heavy."""

import re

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
    "fixed_beta": ("Fixed β", ""),
    "per_block": ("Signals per block", ""),
    "binary": ("Binary features", ""),
    "binary_rate": ("Rate of ones", ""),
    "auc": ("True AUC", ""),
    "epv": ("Events per variable", "EPV"),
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


def tidy(name: str) -> str:
    """An identifier as words: `max_depth` is "Max depth"."""
    words = re.sub(r"[_\s]+", " ", name).strip() or name
    return words[0].upper() + words[1:] if re.match("[a-z]{2}", words) else words


def _key(key: str) -> tuple[str, str]:
    last = key.rpartition(".")[2]
    return _KEYS.get(key) or _KEYS.get(last) or (tidy(last or key), "")


def key_label(key: str) -> str:
    """For an axis or a column: `design.n` is "Sample size n"."""
    return " ".join(_key(key)).strip()


def key_symbol(key: str) -> str:
    """The short form, to stand before an equals sign: `design.n` is "n"."""
    meaning, symbol = _key(key)
    return "SNR" if key == "design.snr" else symbol or meaning


def option_label(name: str) -> str:
    """For a design, estimator or criterion."""
    return _OPTIONS.get(name) or tidy(name)
