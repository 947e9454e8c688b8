"""3.4 Subset selection and the L0 penalty."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from shrinklab import estimators
from shrinklab.bench.books.shrinkage.routes import probes, searches
from shrinklab.bench.books.shrinkage.routes.brute_force import (
    all_rss,
    all_subsets,
    best_of_each_size,
    refit,
    subset_number,
)
from shrinklab.bench.books.shrinkage.routes.fitted import NAMES, search_path, slopes, streamwise_path
from shrinklab.bench.books.shrinkage.routes.formulas import log_normal, residuals, rss
from shrinklab.bench.books.shrinkage.routes.properties import refit_gap
from shrinklab.bench.books.shrinkage.routes.regression_data import (
    ALTERNATING,
    LAM,
    REG,
    SEARCH_DESIGNS,
    alternating,
    features,
    linear,
    reg,
    rescale_first,
)
from shrinklab.bench.claims.outcome import DIRECT
from shrinklab.bench.claims.recorder import Recorder, distance, excess
from shrinklab.estimators.core.arrays import Array


def l0_fixed_cost(rng: Generator, log: Recorder) -> None:
    log.settings(REG, "λ = 10.")
    for X, y in log.each(reg(rng)):
        for q, gaps in ((0, log.rule), (1, log.control)):
            w = slopes(X, y, LAM, q)
            gaps.gap(f"{NAMES[q]}: slopes against least squares on their support", refit_gap(X, y, w))
        w = slopes(X, y, LAM, 0)
        kept = w != 0
        change = rss(X, y, refit(X, y, kept ^ np.eye(len(w), dtype=bool))) - rss(X, y, w)
        cheapest_drop, best_gain = change[kept].min(initial=LAM), (-change[~kept]).max(initial=0)
        log.rule.gap("Shortfall below λ of the rise in RSS from dropping a column", excess(LAM, cheapest_drop))
        log.rule.gap("Excess over λ of the fall in RSS from adding a column", excess(best_gain, LAM))


def l0_information_criteria(rng: Generator, log: Recorder) -> None:
    log.settings(
        "n = 50 and 500, p = 10, independent normal features, β = (1, 1, 1, 0, …) and σ = 1.",
        "σ̂² is that of the full model.",
    )
    beta, k = np.repeat([1.0, 0.0], [3, 7]), all_subsets(10).sum(axis=1)
    for n, count in ((50, 1000), (500, 500)):
        for X, y in log.each(linear(rng, n, beta, 0.0, count, standardised=False)):
            RSS = all_rss(X, y)
            variance = RSS[-1] / (n - len(beta) - 1)
            deviance = n * math.log(2 * math.pi * variance) + RSS / variance
            for name, cost in (("AIC", 2.0), ("BIC", math.log(n))):
                l0 = subset_number(slopes(X, y, cost * variance, 0) != 0)
                log.rule.true(f"L0 chooses the subset that {name} does", l0 == np.argmin(deviance + cost * k))
                if name == "AIC":
                    log.rule.true("L0 chooses the subset that Cp does", l0 == np.argmin((RSS + 2 * k * variance) / n))
                agrees = l0 == np.argmin(n * np.log(RSS / n) + cost * k)
                figures = log.limit if n == 50 else log.facts
                figures.add(f"Share of samples where the software form of {name} differs, n = {n}", not agrees)
                if n == 50:
                    log.control.true(f"L0 chooses the subset that the n·ln(RSS/n) form of {name} does", agrees)


def _heuristic_paths(X: Array, y: Array) -> Iterator[tuple[str, Array]]:
    yield "forward stepwise", search_path(estimators.Stepwise, X, y)
    yield "backward stepwise", search_path(estimators.Stepwise, X, y, direction="backward")
    yield "swapping", search_path(estimators.SwapSubset, X, y)
    yield "streamwise", streamwise_path(X, y, math.log(len(y)))
    yield "stagewise", search_path(estimators.Stagewise, X, y, max_steps=30)


def best_subset_global(rng: Generator, log: Recorder) -> None:
    log.settings(
        ALTERNATING,
        "For the count: n = 50, p = 8, correlation 0.8^|i−j|, and each subset in turn as a noiseless truth.",
    )
    for design, rho in SEARCH_DESIGNS.items():
        for X, y in log.each(alternating(rng, rho, 100)):
            least = rss(X, y, search_path(estimators.BestSubset, X, y))
            log.rule.same("Best subset's RSS by size against enumeration", least, rss(X, y, best_of_each_size(X, y)))
            for name, path in _heuristic_paths(X, y):
                theirs, ours = rss(X, y, path), least[np.count_nonzero(path, axis=1)]
                log.rule.gap(f"Excess of best subset's RSS over {name} at the same size", excess(ours, theirs))
                if name == "forward stepwise":
                    loss = excess(theirs, ours)
                    log.facts.add(
                        f"Share of samples where forward stepwise loses at some size, {design}", loss > DIRECT
                    )
                    if rho is not None:
                        log.control.gap(f"Excess of forward stepwise's RSS over best subset, {design}", loss)
    for X in (features(rng, 50, 8, 0.8) for _ in range(2)):
        for gaps, name, search in (
            (log.rule, "best subset", estimators.BestSubset),
            (log.control, "forward stepwise", estimators.Stepwise),
        ):
            found = probes.subsets_found(partial(search_path, search), X)
            gaps.same(f"Subsets that {name} finds when each is the truth, against 2^p", found, 2 ** X.shape[1])
            log.facts.add(f"Subsets, of 256, that {name} finds when each is the truth", found)


def _leftover_correlation(X: Array, y: Array, path: Array) -> float:
    """The largest cosine between a step's residual and one of its active columns."""
    r = residuals(X, y, path)
    cosines = r @ X / np.outer(np.linalg.norm(r, axis=1), np.linalg.norm(X, axis=0))
    return float(np.abs(cosines * (path != 0)).max())


def search_step_mechanics(rng: Generator, log: Recorder) -> None:
    log.settings(REG, "Streamwise has λ = 10, and stagewise takes 30 full steps.")
    for X, y in log.each(reg(rng)):
        p = X.shape[1]
        forward = search_path(estimators.Stepwise, X, y)
        log.rule.same(
            "Stepwise: the path against a search that refits every candidate", forward, searches.forward(X, y).path
        )
        log.rule.same(
            "Stepwise: coefficients that step k changes against k", searches.changed(forward), 1 + np.arange(p)
        )
        backward = search_path(estimators.Stepwise, X, y, direction="backward")
        log.rule.same(
            "Stepwise, deleting: the path against a search that tries every deletion",
            backward,
            searches.backward(X, y).path,
        )

        stream, naive = streamwise_path(X, y, LAM), searches.streamwise(X, y, LAM)
        log.rule.same("Streamwise: the fit after each arrival against one test a column", stream, naive.path)
        columns = probes.CountedColumns(X)
        read_once = estimators.Streamwise(lam=LAM).fit_stream(columns, y).coef_
        log.rule.same("Streamwise: the fit to a stream against one test a column", read_once, naive.path[-1])
        log.rule.same("Streamwise: columns that it reads from the stream against p", columns.reads, p)
        decisions = np.tri(p, dtype=bool) & (stream[-1] != 0)
        log.rule.true("Streamwise: no decision is revoked", np.array_equal(stream[1:] != 0, decisions))

        stagewise = search_path(estimators.Stagewise, X, y, max_steps=30)
        simple = searches.boosting(X, y, 30).path
        log.rule.same("Stagewise: each step against regressing the residual on its best column", stagewise, simple)
        for name, path, refits, freezes in (
            ("Stepwise", forward, log.rule, log.control),
            ("Stagewise", stagewise, log.control, log.rule),
        ):
            refits.gap(f"{name}: cosine between the residual and an active column", _leftover_correlation(X, y, path))
            freezes.true(f"{name}: every step changes one coefficient", np.all(searches.changed(path) == 1))
    for X, _ in reg(rng, count=5):
        left = X.shape[1] - np.arange(X.shape[1])
        for gaps, name, search in (
            (log.rule, "Stepwise", partial(search_path, estimators.Stepwise)),
            (log.control, "Streamwise", partial(streamwise_path, lam=0.0)),
        ):
            offered = probes.candidates_seen(search, X)
            gaps.same(f"{name}: columns that step k takes when each is made the best, against p − k", offered, left)


def stagewise_is_l2_boosting(rng: Generator, log: Recorder) -> None:
    log.settings(REG, "The first column is multiplied by 0.01. There are 30 full steps.")
    for X, y in log.each((rescale_first(X), y) for X, y in reg(rng)):
        sd = X.std(axis=0)  # so that the rescaled column's large slope does not hide the others
        stagewise = search_path(estimators.Stagewise, X, y, max_steps=30) * sd
        boosted, unnormalised = (searches.boosting(X, y, 30, wrong).path * sd for wrong in (False, True))
        log.rule.same("30 stagewise steps against boosting by the learner of least RSS", stagewise, boosted)
        log.control.same("30 stagewise steps against choosing by the unnormalised |xᵀr|", stagewise, unnormalised)


def _gap_up_to_constant(a: Array, b: Array) -> float:
    return distance(a - a[0], b - b[0])


def mdl_equals_bic(rng: Generator, log: Recorder) -> None:
    log.settings(REG, "σ = 2, and is known. All 256 subsets are scored.")
    n, p, sigma = 60, 8, 2.0  # σ = 1 would hide a misplaced σ²
    subsets, ln2 = all_subsets(p), math.log(2)
    k = subsets.sum(axis=1)
    bits_each = {"BIC": math.log2(n) / 2, "MDL": math.log2(n) / 2 + math.log2(p)}
    lams = {"BIC": sigma**2 * math.log(n), "MDL": sigma**2 * (math.log(n) + 2 * math.log(p))}
    for X, y in log.each(reg(rng, sigma=sigma)):
        data_nats, RSS = -log_normal(residuals(X, y, refit(X, y, subsets)), sigma), all_rss(X, y)
        bits = {name: data_nats / ln2 + each * k for name, each in bits_each.items()}
        for name, lam in lams.items():
            gap = _gap_up_to_constant(2 * sigma**2 * ln2 * bits[name], RSS + lam * k)
            log.rule.gap(f"{name}: 2σ²·ln 2 × length in bits against the L0 objective, up to a constant", gap)
            shortest = refit(X, y, subsets[bits[name].argmin()])
            chosen = estimators.BestSubset(criterion=name.lower(), sigma=sigma).fit(X, y).coef_
            log.rule.same(f"{name}: the shortest description against the criterion's fit", shortest, chosen)
            log.rule.same(f"{name}: the shortest description against the L0 fit", shortest, slopes(X, y, lam, 0))

        right, mixed = 2 * sigma**2 * ln2 * bits["MDL"], 2 * sigma**2 * (data_nats + bits_each["MDL"] * k)
        gap = _gap_up_to_constant(right, RSS + sigma**2 * (math.log(n) + math.log(p)) * k)
        log.control.gap("The length in bits against the L0 objective at λ = σ²(ln n + ln p)", gap)
        gap = _gap_up_to_constant(mixed, RSS + lams["MDL"] * k)
        log.control.gap("A length with the model in bits and the data in nats, against the L0 objective", gap)
        charged = np.polyfit(k, mixed - RSS, 1)[0]
        log.limit.add(
            "Cost of a variable under mixed units, as a multiple of the right λ", charged / lams["MDL"], above=1
        )
        log.facts.add("Share of samples where mixed units choose another subset", mixed.argmin() != right.argmin())
