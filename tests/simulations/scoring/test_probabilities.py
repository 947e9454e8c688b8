"""AUC, Brier score, calibration and selection, against scikit-learn on drawn labels and against closed forms."""

import numpy as np
import pytest
from scipy import integrate, optimize, special, stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from shrinklab.estimators.core.fits import LogitFit
from shrinklab.simulations.design import SharedPoints
from shrinklab.simulations.designs.mixtures import GaussianClasses, HeavyTailedClasses, UnequalCovariance
from shrinklab.simulations.designs.two_classes import BinaryFeatures, LogisticModel, Separable
from shrinklab.simulations.scoring.held_out import HeldOutScorer
from shrinklab.simulations.scoring.probabilities import auc
from shrinklab.simulations.scoring.selection import selection

N = 200_000
DESIGNS = {
    "logistic": LogisticModel(n=N, p=4, s=2, rho=0.5, prevalence=0.2),
    "logistic, partly binary": LogisticModel(n=N, p=4, s=3, rho=0.5, binary=2, prevalence=0.3),
    "logistic, enumerated": LogisticModel(n=N, p=4, s=3, binary=4, binary_rate=0.3),
    "gaussian": GaussianClasses(n=N, p=4, prior=0.3, rho=0.4),
    "unequal covariance": UnequalCovariance(n=N, p=4, prior=0.3),
    "t": HeavyTailedClasses(n=N, p=4, prior=0.6),
    "binary": BinaryFeatures(n=N, p=4, prior=0.4),
    "separable": Separable(n=N, p=4),
}
NAMES = {"auc", "brier", "calibration_slope", "calibration_intercept"}


def rule(slopes, intercept=0.0, calibrated=True):
    return LogitFit(np.array([np.zeros(len(slopes)), slopes]), np.array([0.0, intercept]), calibrated=calibrated)


def score(population, fit, seed=0):
    rng = np.random.default_rng(seed)
    return population.scorer(None, lambda: rng, SharedPoints(lambda: rng))(fit)


def on_labels(log_odds, y):
    slope = LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-12).fit(log_odds[:, None], y).coef_[0, 0]
    return {
        "auc": roc_auc_score(y, log_odds),
        "brier": np.mean((special.expit(log_odds) - y) ** 2),
        "calibration_slope": slope,
        "calibration_intercept": optimize.brentq(lambda c: np.mean(special.expit(c + log_odds) - y), -1e3, 1e3),
    }


@pytest.mark.parametrize("size", [1, 30])
@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_the_populations_values_are_those_of_a_large_sample(design, size):
    rng, slopes = np.random.default_rng(1), size * np.array([0.75, 0.5, 0.0, -0.5])
    population, fit = design.population(rng), rule(slopes, -0.25 * size)
    data = population.draw(rng)
    wanted, ours = on_labels(fit.scores(data.X)[1], data.y), [score(population, fit, seed) for seed in range(60)]
    margins = {"auc": 0.004, "brier": 0.004, "calibration_slope": 0.05 / size, "calibration_intercept": 0.025 * size}
    for name, margin in margins.items():
        assert np.mean([one[name] for one in ours]) == pytest.approx(wanted[name], abs=margin), name


@pytest.mark.parametrize("strength", [0.3, 2, 10])
@pytest.mark.parametrize("size", [0.01, 1, 50])
def test_a_multiple_of_the_true_log_odds_has_the_inverse_for_its_slope(strength, size):
    population = LogisticModel(p=2, beta=[strength], prevalence=0.1).population(None)
    a = population.intercept
    found = score(population, rule(size * population.beta, size * a))

    def mean(function):
        return integrate.quad(lambda u: function(a + strength * u) * stats.norm.pdf(u), -9, 9, points=[0], limit=200)[0]

    def brier(t):
        return (special.expit(size * t) - special.expit(t)) ** 2 + special.expit(t) * special.expit(-t)

    assert found["calibration_slope"] == pytest.approx(1 / size, rel=1e-6)
    assert found["brier"] == pytest.approx(mean(brier), abs=1e-6)
    assert mean(lambda t: special.expit(found["calibration_intercept"] + size * t)) == pytest.approx(0.1, abs=1e-6)


def test_gaussian_classes_have_the_binormal_auc():
    found = score(GaussianClasses(p=2, delta=2).population(None), rule([3.0, 4.0]))
    assert (found["auc"], found["calibration_slope"]) == pytest.approx((stats.norm.cdf(1.2 / 2**0.5), 1.2 / 5))


@pytest.mark.parametrize(("name", "share"), [("logistic", 0.2), ("gaussian", 0.3), ("t", 0.6), ("binary", 0.4)])
def test_an_empty_model_has_no_slope(name, share):
    found = score(DESIGNS[name].population(None), rule(np.zeros(4), 1.0))
    assert found["auc"] == 0.5 and "calibration_slope" not in found and found["size"] == 0
    assert found["calibration_intercept"] == pytest.approx(special.logit(share) - 1, abs=1e-6)
    assert found["brier"] == pytest.approx(share * special.expit(-1) ** 2 + (1 - share) * special.expit(1) ** 2)


@pytest.mark.parametrize("name", ["logistic", "binary"])
def test_scores_that_are_no_probabilities_have_only_an_auc(name):
    population = DESIGNS[name].population(None)
    found = score(population, rule(np.ones(4), calibrated=False))
    assert found.keys() & NAMES == {"auc"} and found["auc"] == score(population, rule(np.ones(4)))["auc"]


def test_no_test_point_is_compared_with_itself():
    assert auc(np.array([0.0, 1.0]), np.array([0.2, 0.7]), np.full(2, 0.5), True) == pytest.approx(0.56 / (0.56 + 0.06))


@pytest.mark.parametrize("seed", range(12))
def test_held_out_rows_with_ties_and_wild_scores(seed):
    rng = np.random.default_rng(seed)
    X = np.round(rng.standard_t(1 + seed % 3, (60, 1)), 1)
    y = (rng.random(60) < special.expit(X[:, 0] - 1)).astype(int)
    found = HeldOutScorer(X, y, 2)(rule([0.1 + seed], 3.0))
    assert {name: found[name] for name in NAMES} == pytest.approx(on_labels((0.1 + seed) * X[:, 0] + 3, y), rel=1e-5)


@pytest.mark.parametrize(
    ("y", "intercept", "absent"),
    [
        ([0, 0, 1, 1], 0, {"calibration_slope"}),
        ([1, 0, 0, 0], 0, {"calibration_slope"}),
        ([0, 1, 0, 1], 0, {"calibration_slope"}),  # the classes meet only in a tie
        ([0, 1, 1, 0], 0, set()),
        ([0, 1, 1, 0], -np.inf, {"calibration_slope", "calibration_intercept"}),
        ([0, 0, 0, 0], 0, NAMES - {"brier"}),
    ],
)
def test_what_held_out_rows_cannot_give_is_absent(y, intercept, absent):
    found = HeldOutScorer(np.array([[0.0], [1], [1], [2]]), np.array(y), 2)(rule([1.0], intercept))
    assert NAMES - found.keys() == absent and np.isfinite(list(found.values())).all()


def test_three_classes_have_briers_own_score():
    rng = np.random.default_rng(2)
    population = GaussianClasses(n=N, p=2, classes=3).population(rng)
    data, fit = population.draw(rng), LogitFit(np.array([[-1.0, 0], [0, 0.5], [1, 0]]), np.zeros(3))
    wanted = np.square(special.softmax(fit.scores(data.X), axis=0).T - np.eye(3)[data.y]).sum(axis=1).mean()
    found = [score(population, fit, seed) for seed in range(30)]
    assert np.mean([one["brier"] for one in found]) == pytest.approx(wanted, abs=0.004)
    assert found[0].keys() & NAMES == {"brier"} and HeldOutScorer(data.X, data.y, 3)(fit)["brier"] == pytest.approx(
        wanted
    )


def test_a_feature_is_used_if_its_slopes_differ_between_classes():
    beta = np.array([[-1.0, -1, 0, 0], [0, 0, 0, 0], [1, 1, 0, 0]])
    found = selection(np.array([[0.0, 2, 0, 1], [0, 2, 1, 1], [1, 2, 0, 1]]), beta)
    counts = {"size": 2, "false_positives": 1, "false_negatives": 1, "exact_recovery": 0, "sign_recovery": 0}
    assert found == counts | {"fdr": 0.5, "tpr": 0.5, "ppv": 0.5}
    assert [selection(sign * beta + 3, beta)["sign_recovery"] for sign in (2, -1)] == [1, 0]


def test_an_empty_model_has_a_ppv_of_0_and_an_empty_truth_no_tpr():
    assert selection(np.zeros(3), np.ones(3))["ppv"] == 0
    assert "tpr" not in selection(np.ones(3), np.zeros(3))
