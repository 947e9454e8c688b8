"""Figures for 3.4, subset selection and the L0 penalty."""

import math
from collections import defaultdict

import numpy as np
from numpy.random import Generator

from shrinklab import estimators
from shrinklab.bench.books.shrinkage.routes import searches
from shrinklab.bench.books.shrinkage.routes.brute_force import all_rss, all_subsets, refit
from shrinklab.bench.books.shrinkage.routes.fitted import search_path, slopes, slopes_along, streamwise_path
from shrinklab.bench.books.shrinkage.routes.formulas import penalty, rss
from shrinklab.bench.books.shrinkage.routes.regression_data import ar, rescale_first
from shrinklab.estimators.core.arrays import Array
from shrinklab.reports.model.colours import method_colour, shade
from shrinklab.reports.model.document import GREY, INK, Annotation, Axis, Bars, Dash, Figure, Panel, Reference, Series

from .common import COLOURS, PALE, floats, line, planted, points, points_at, subscripted, zero_line

_L0 = COLOURS[0]


def _sizes(p: int) -> Axis:
    return Axis("Number of features", ticks=floats(range(p + 1)))


def _with_gains(rng: Generator, n: int, gains: list[float], sigma: float) -> tuple[Array, Array]:
    """Uncorrelated features, each of which lowers the RSS by its gain times σ²."""
    return planted(rng, n, np.eye(len(gains)), sigma * np.sqrt(np.array(gains) / n), sigma)


def l0_fixed_cost(rng: Generator) -> Figure:
    n, p, lam = 60, 8, 10.0
    X, y = planted(rng, n, ar(p, 0.2), [0.8, -0.3, 0.65, 0.15, -0.6, 0.33, -0.2, 0.55])
    w = slopes(X, y, lam, 0)
    worth = np.abs(rss(X, y, refit(X, y, (w != 0) ^ np.eye(p, dtype=bool))) - rss(X, y, w))
    kept, left = np.flatnonzero(w), np.flatnonzero(w == 0)
    series = (
        Bars(floats(kept), floats(worth[kept]), label="Kept: rise in RSS if dropped", colour=_L0),
        Bars(floats(left), floats(worth[left]), label="Left out: fall in RSS if added", colour=PALE, hatch="////"),
        Reference("y", lam, f"The price, λ = {lam:g}", INK),
    )
    panel = Panel(series, Axis("Feature", categories=subscripted("x", p)), Axis("Worth in RSS"))
    caption = (
        f"One constructed sample with n = {n} and p = {p}. The {len(kept)} features that L0 keeps are each worth at "
        f"least {worth[kept].min():.1f}, and none of the others more than {worth[left].max():.1f}."
    )
    return Figure("l0-fixed-cost", "A feature stays if it is worth its price", (panel,), caption)


def l0_information_criteria(rng: Generator) -> Figure:
    n, p = 30, 10
    X, y = _with_gains(rng, n, [14, 9, 6, 3.0, 2.6, 1.75, 0.6, 0.3, 0.1, 0.05], sigma=2.0)
    least, k = rss(X, y, search_path(estimators.BestSubset, X, y)), np.arange(p + 1)
    variance = least[-1] / (n - p - 1)
    scores: dict[str, tuple[Array, str, Dash, str]] = {
        "Cp and AIC": (least / variance + 2 * k, _L0, "solid", "o"),
        "BIC": (least / variance + math.log(n) * k, shade(_L0, 0.4), "dashed", "s"),
        "AIC as n·ln(RSS/n) + 2k": (n * np.log(least / n) + 2 * k, GREY, "dotted", "^"),
    }
    curves: list[Series] = []
    for name, (score, colour, dash, marker) in scores.items():
        curves.append(line(k, score - score.min(), name, colour, dash, marker=marker))
        curves.append(points(score.argmin(), 0, "", colour, marker, size=8.0))

    lams = variance * np.linspace(0.02, 7, 70)
    kept = penalty(slopes_along(X, y, lams, 0), 0)
    stairs: list[Series] = [line(np.repeat(lams, 2)[1:], np.repeat(kept, 2)[:-1], "L0", INK, width=1.2)]
    for name, cost, text in (("Cp and AIC", 2.0, "λ = 2σ̂²"), ("BIC", math.log(n), "λ = σ̂²·ln n")):
        score, colour, _, marker = scores[name]
        stairs.append(points(cost * variance, score.argmin(), "", colour, marker, size=8.0))
        stairs.append(Annotation(float(cost * variance), float(score.argmin()) + 0.8, f"{name}: {text}"))
    panels = (
        Panel(tuple(curves), _sizes(p), Axis("Score above its minimum", limits=(-0.6, 9)), "What each criterion picks"),
        Panel(tuple(stairs), Axis("Penalty λ"), Axis("Features kept", limits=(0, None)), "What L0 picks at each λ"),
    )
    aic, bic, software = (score.argmin() for score, *_ in scores.values())
    caption = (
        f"One constructed sample with n = {n}, p = {p} and σ̂² = {variance:.0f}, where some features are borderline. "
        f"Cp and AIC keep {aic} and BIC {bic}, as L0 does at their λ; the form of AIC that most software uses keeps "
        f"{software}."
    )
    return Figure("l0-information-criteria", "Each criterion is one point on the L0 path", panels, caption)


def best_subset_global(rng: Generator) -> Figure:
    n, p = 60, 7
    correlation = np.eye(p)
    correlation[2, :2] = correlation[:2, 2] = 0.56
    X, y = planted(rng, n, correlation, [1.0, 1.0, 0.0, 0.3, 0.25, 0.2, 0.1], sigma=0.6)
    sizes, k = all_subsets(p).sum(axis=1), np.arange(p + 1)
    best, forward = (rss(X, y, search_path(search, X, y)) for search in (estimators.BestSubset, estimators.Stepwise))
    jitter = rng.uniform(-0.16, 0.16, len(sizes)) * (sizes % p > 0)
    series = (
        line(sizes + jitter, all_rss(X, y), "A subset", PALE, marker=".", width=0.0),
        line(k, forward, "Forward stepwise", method_colour("forward"), "dashed", marker="s"),
        line(k, best, "Best subset", _L0, marker="o", width=2.0),
    )
    worst = (forward - best).argmax()
    caption = (
        f"All {len(sizes)} subsets of one constructed sample with n = {n} and p = {p}, in which a decoy resembles the "
        f"two strongest features. Stepwise takes it first, and at size {worst} has an RSS of {forward[worst]:.0f} "
        f"against {best[worst]:.0f}."
    )
    panel = Panel(series, _sizes(p), Axis("RSS", limits=(0, None)))
    return Figure("best-subset-global", "No subset lies below the best of its size", (panel,), caption)


def search_step_mechanics(rng: Generator) -> Figure:
    n, p, lam = 60, 5, 10.0
    X, y = planted(rng, n, (np.eye(p) + 1) / 2, [1.4, -0.3, 2.2, 0.35, -1.6])
    paths = {
        "forward": search_path(estimators.Stepwise, X, y),
        "streamwise": streamwise_path(X, y, lam),
        "stagewise": search_path(estimators.Stagewise, X, y, max_steps=p),
    }
    series: list[Series] = []
    cells = defaultdict(list)
    for block, (name, path) in enumerate(paths.items()):
        left = block * (p + 1)
        series.append(Annotation(left + (p - 1) / 2, 0, name.capitalize(), shade(method_colour(name), -0.35), "above"))
        for step, j in np.ndindex(p, p):
            before, after = path[step : step + 2, j]
            if after == 0:
                state = "Rejected for good" if name == "streamwise" and j == step else "Zero"
            elif before == 0:
                state = "Enters"
            else:
                state = "Unchanged" if math.isclose(before, after) else "Changes"
            cells[state].append((left + step, j + 1))
    styles = {
        "Enters": ("*", 10.0, False),
        "Changes": ("o", 6.5, False),
        "Unchanged": ("o", 6.5, True),
        "Rejected for good": ("x", 6.0, False),
        "Zero": (".", 1.5, False),
    }
    for state, (marker, size, hollow) in styles.items():
        if cells[state]:
            series.append(points_at(cells[state], state, INK, marker, size=size, hollow=hollow))
    series += [Reference("x", block * (p + 1) - 1, colour=PALE, dash="solid") for block in (1, 2)]
    steps = Axis("Step", categories=((*map(str, range(1, p + 1)), "") * len(paths))[:-1])
    panel = Panel(tuple(series), steps, Axis(categories=("", *subscripted("w", p))), is_map=True)
    caption = (
        f"The first {p} steps of each search on one constructed sample with n = {n} and {p} correlated features. "
        f"Streamwise meets the features in order, and admits one if it lowers the RSS by more than {lam:g}."
    )
    return Figure("search-step-mechanics", "Which coefficients each step touches", (panel,), caption)


def stagewise_is_l2_boosting(rng: Generator) -> Figure:
    n, p, steps = 60, 4, 14
    X, y = planted(rng, n, ar(p, 0.5), [2.6, -1.6, 1.4, -0.7])
    X = rescale_first(X)
    stagewise = search_path(estimators.Stagewise, X, y, max_steps=steps) * X.std(axis=0)
    boosted, k = searches.boosting(X, y, steps).path * X.std(axis=0), np.arange(steps + 1)
    series: list[Series] = [zero_line()]
    for j, name in enumerate(subscripted("w", p)):
        series.append(line(k, stagewise[:, j], "Stagewise", method_colour("stagewise"), width=2.0))
        series.append(points(k, boosted[:, j], "L2 boosting", INK, size=4.5, hollow=True))
        series.append(Annotation(steps + 0.2, float(stagewise[-1, j]), name))
    panel = Panel(
        tuple(series), Axis("Step", limits=(-0.5, steps + 1.8), ticks=floats(k[::2])), Axis("Coefficient × SD")
    )
    caption = (
        f"One constructed sample with n = {n} and {p} correlated features, the first in units "
        f"{X[:, 1].std() / X[:, 0].std():.0f} times as large as the rest. Each step moves one coefficient, and both "
        "methods move the same one equally far."
    )
    return Figure("stagewise-is-l2-boosting", "Two algorithms take the same steps", (panel,), caption)


def mdl_equals_bic(rng: Generator) -> Figure:
    n, p, sigma = 60, 8, 2.0
    X, y = _with_gains(rng, n, [36, 22, 7, 6, 1.5, 0.8, 0.3, 0.1], sigma)
    least, k = rss(X, y, search_path(estimators.BestSubset, X, y)), np.arange(p + 1)
    data, values = (least - least[-1]) / (2 * sigma**2 * math.log(2)), k * math.log2(n) / 2
    codes = {"BIC: λ = σ²·ln n": 0.0, "With names: λ = σ²(ln n + 2·ln p)": math.log2(p)}
    panels, chosen = [], []
    for title, name_bits in codes.items():
        names, lam = k * name_bits, sigma**2 * (math.log(n) + 2 * math.log(2) * name_bits)
        size = np.count_nonzero(slopes(X, y, lam, 0))
        total = (data + values + names)[size]
        series = (
            Bars(floats(k), floats(values), label="Coefficients", colour=_L0),
            Bars(
                floats(k), floats(names), floats(values), label="Features' names", colour=shade(_L0, 0.6), hatch="////"
            ),
            Bars(floats(k), floats(data), floats(values + names), label="Residuals", colour=PALE),
            Reference("y", float(total), "Shortest", INK, "dotted"),
            points(size, total + 4, "L0's choice", INK, "v", size=7.0),
        )
        panels.append(Panel(series, _sizes(p), Axis("Description length in bits", limits=(0, 58)), title))
        chosen.append(size)
    caption = (
        f"One constructed sample with n = {n}, p = {p} and σ = {sigma:g}; the residuals' bits are counted beyond the "
        f"full model's. The shortest description has {chosen[0]} features, or {chosen[1]} when each must also be named."
    )
    return Figure("mdl-equals-bic", "L0 chooses the shortest description", tuple(panels), caption)
