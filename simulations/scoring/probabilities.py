"""The AUC and calibration of a two-class score, on weighted rows at which the probability of class 1 is known.

A held-out row's probability is its label.
"""

import math

import numpy as np

from shrinklab.simulations.design import Array, Scores

from .calibration import intercept_for, logit, slope_for


def auc(scores: Array, truth: Array, weights: Array, is_sample: bool) -> float | None:
    """The chance that a row of class 1 outscores one of class 0, with half for a tie. None if a class is absent.

    No row of a sample is compared with itself.
    """
    order = np.argsort(scores)
    scores, ones = scores[order], (weights * truth)[order]
    zeros = weights[order] - ones
    with_itself = float(ones @ zeros) if is_sample else 0.0
    if not (differs := scores[1:] != scores[:-1]).all():
        starts = np.flatnonzero(np.append(True, differs))
        ones, zeros = np.add.reduceat(ones, starts), np.add.reduceat(zeros, starts)
    below = np.cumsum(zeros)
    pairs = float(ones.sum() * below[-1]) - with_itself
    if not pairs > 0:
        return None
    return 0.5 if len(ones) == 1 else (float(ones @ (below - zeros / 2)) - with_itself / 2) / pairs


def calibration(log_odds: Array, truth: Array, weights: Array) -> Scores:
    """The intercept and the slope, where they are finite. Log-odds that are constant or separate have no slope."""
    ones, zeros = log_odds[truth > 0], log_odds[truth < 1]
    prevalence = float(truth @ weights)
    if not (len(ones) and len(zeros) and 0 < prevalence < 1 and np.isfinite(log_odds).all()):
        return {}
    centre = float(log_odds @ weights)
    centred = log_odds - centre
    scores: Scores = {"calibration_intercept": intercept_for(prevalence, centred, weights, centre) - centre}
    sd = math.sqrt(centred**2 @ weights)
    if ones.min() < zeros.max() and zeros.min() < ones.max() and sd > 1e-12 * max(abs(centre), 1):
        standard = centred / sd
        moment = float(standard @ (weights * truth))
        start = logit(prevalence), moment / (prevalence * (1 - prevalence))
        scores["calibration_slope"] = slope_for(prevalence, moment, standard, weights, start) / sd
    return scores


def constant_rule(prevalence: float, log_odds: float) -> Scores:
    """The measures of a rule that gives every row the same log-odds."""
    fitted = (1 + math.tanh(log_odds / 2)) / 2
    scores: Scores = {"auc": 0.5, "brier": (fitted - prevalence) ** 2 + prevalence * (1 - prevalence)}
    if math.isfinite(log_odds):
        scores["calibration_intercept"] = logit(prevalence) - log_odds
    return scores
