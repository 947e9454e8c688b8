"""Each method's colour, the same in every figure and in MLflow."""

import zlib

# From the palettes of Okabe and Ito and of Paul Tol. Methods that are usually compared are furthest apart.
_COLOURS = {
    "ols": "#555555",
    "ridge": "#0072B2",
    "lasso": "#D55E00",
    "elastic_net": "#CC79A7",
    "relaxed_lasso": "#882255",
    "adaptive_lasso": "#997700",
    "lars": "#EE8866",
    "scad": "#44AA99",
    "mcp": "#AA3377",
    "stability": "#DDAA33",
    "true_support": "#6699CC",
    "best_subset": "#332288",
    "swap_subset": "#225522",
    "forward": "#009E73",
    "backward": "#E69F00",
    "streamwise": "#56B4E9",
    "stagewise": "#999933",
    "logistic": "#004488",
    "logistic_mle": "#33BBEE",
    "logistic_lasso": "#CC3311",
    "firth": "#999933",
    "lda": "#EE7733",
    "qda": "#117733",
    "indicator_regression": "#AA4499",
}
_FALLBACK_COLOURS = ("#228833", "#9955DD", "#008899", "#884400", "#EE3377", "#7788EE", "#77AA00", "#BB5566")


def method_colour(estimator: str) -> str:
    """The estimator's colour in every figure, as hex."""
    return (
        _COLOURS.get(estimator)
        or _FALLBACK_COLOURS[zlib.crc32(estimator.encode(errors="replace")) % len(_FALLBACK_COLOURS)]
    )


def shade(colour: str, amount: float) -> str:
    """The colour moved towards white (`amount` up to 1) or black (down to −1)."""
    goal = 255 if amount > 0 else 0
    return "#" + bytes(round(part + (goal - part) * abs(amount)) for part in bytes.fromhex(colour[1:])).hex().upper()
