"""Exact error rates, log losses and Bayes errors against large labelled samples."""

import numpy as np
import pytest
from scipy import special, stats

from shrinklab.estimators import QDA
from shrinklab.estimators.core.fits import LogitFit
from shrinklab.simulations.design import SharedPoints
from shrinklab.simulations.designs.mixtures import GaussianClasses, HeavyTailedClasses, Outliers, UnequalCovariance
from shrinklab.simulations.designs.two_classes import BinaryFeatures, LogisticModel, Separable

N = 200_000
DESIGNS = {
    "gaussian": GaussianClasses(n=N, rho=0.6, prior=0.3),
    "three classes": GaussianClasses(n=N, classes=3, prior=[0.2, 0.3, 0.5]),
    "t": HeavyTailedClasses(n=N, nu=4.0, rho=-0.4),
    "t, unequal priors": HeavyTailedClasses(n=N, nu=3.0, prior=0.15),
    "unequal covariance": UnequalCovariance(n=N, ratio=3.0),
    "separable": Separable(n=N, prior=0.4),
    "binary": BinaryFeatures(n=N, rates0=[0.1, 0.3], rates1=[0.8, 0.6]),
    "many binary": BinaryFeatures(n=N, p=16, rates0=0.4, rates1=0.6),
    "logistic": LogisticModel(n=N, p=5, s=2, rho=0.5),
}


def scorer(population, rng):
    return population.scorer(None, lambda: rng, SharedPoints(lambda: rng))


def mean_scores(population, fit, name):
    """Over many test samples, for the designs that need one."""
    values = [scorer(population, np.random.default_rng(seed))(fit)[name] for seed in range(60)]
    return np.mean(values), stats.sem(values)


def agree(exact, sample):
    return abs(exact[0] - sample.mean()) < 4 * np.hypot(exact[1], stats.sem(sample)) + 3e-4


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
@pytest.mark.parametrize("rule", ["linear", "quadratic"])
def test_accuracy_and_log_loss_agree_with_a_large_sample(design, rule):
    rng = np.random.default_rng(1)
    population = design.population(rng)
    data, K = population.draw(rng), population.classes
    if rule == "linear":
        coef = 0.3 * rng.normal(size=(K, design.p)) + np.outer(np.arange(K), np.eye(1, design.p))
        fit = LogitFit(coef, 0.3 * rng.normal(size=K))
    else:
        fit = QDA(shrinkage=0.3).fit(data.X[:300], data.y[:300])._fit
    scores = fit.scores(data.X)
    assert agree(mean_scores(population, fit, "accuracy"), scores.argmax(axis=0) == data.y)
    assert agree(mean_scores(population, fit, "log_loss"), -special.log_softmax(scores, axis=0)[data.y, np.arange(N)])


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_bayes_error_is_the_mean_doubt(design):
    rng = np.random.default_rng(2)
    population = design.population(rng)
    fit = LogitFit(np.zeros((population.classes, design.p)), np.zeros(population.classes))
    assert agree(mean_scores(population, fit, "bayes_error"), 1 - population.points(rng, N)[1].max(axis=0))


@pytest.mark.parametrize("name", ["gaussian", "three classes", "t", "t, unequal priors", "unequal covariance"])
def test_posterior_is_bayes_rule_on_scipys_densities(name):
    design, rng = DESIGNS[name], np.random.default_rng(3)
    scale = design.rho ** np.abs(np.subtract.outer(np.arange(5), np.arange(5)))
    X, truth = design.population(rng).points(rng, 50)
    joint = []
    for k, (prior, variance) in enumerate(zip(design.priors, design.variances, strict=True)):
        mean = design.delta * (k - (design.classes - 1) / 2) * scale[0]
        law = (
            stats.multivariate_t(mean, scale, df=design.nu)
            if design.tail
            else stats.multivariate_normal(mean, variance * scale)
        )
        joint.append(prior * law.pdf(X))
    np.testing.assert_allclose(truth, joint / np.sum(joint, axis=0), rtol=1e-9)


def test_bayes_error_by_quadrature_matches_the_noncentral_chi_square():
    p, delta, c = 10, 2.0, 2.0
    centre = -delta / (c - 1)  # of the ball in which class 0 is likelier, measured from that class's mean
    radius2 = c / (c - 1) * (p * np.log(c) + delta**2 / (c - 1))
    exact = (stats.ncx2.sf(radius2, p, centre**2) + stats.ncx2.cdf(radius2 / c, p, (delta - centre) ** 2 / c)) / 2
    assert UnequalCovariance(p=p, delta=delta, ratio=c).population(None).bayes_error == pytest.approx(exact, abs=5e-5)


@pytest.mark.parametrize("name", ["gaussian", "binary", "logistic"])
def test_the_true_rule_has_no_risk_and_no_excess_error(name):
    design, rng = DESIGNS[name], np.random.default_rng(4)
    population = design.population(rng)
    X, truth = population.points(rng, 1)
    intercept = np.log(truth[1, 0] / truth[0, 0]) - X[0] @ population.beta
    scores = scorer(population, rng)(LogitFit(np.outer([0, 1], population.beta), np.array([0, intercept])))
    assert np.abs(scores["prediction_error"]).max() < 1e-9 and not scores["coef_error"].any()
    assert abs(scores["excess_error"]) < 1e-6


@pytest.mark.parametrize("name", ["gaussian", "separable", "logistic"])
def test_a_rule_without_slopes_errs_on_the_class_it_never_predicts(name):
    design = DESIGNS[name]
    prior = 0.5 if name == "logistic" else design.prior
    population = design.population(np.random.default_rng(5))
    assert [population.linear_error(b, np.zeros(5)) for b in (-1, 1)] == pytest.approx([prior, 1 - prior])


def test_separable_has_an_empty_band():
    rng = np.random.default_rng(6)
    data = Separable(n=N, margin=0.5).population(rng).draw(rng)
    assert 0.25 <= np.min((2 * data.y - 1) * data.X[:, 0]) < 0.251


@pytest.mark.parametrize(
    ("kind", "shift"), [("far", (1.1, 1)), ("wrong_side", (-1, 0)), ("sideways", (0, 1)), ("flipped", (0, 0))]
)
def test_outliers_touch_only_the_training_rows(kind, shift):
    rng = np.random.default_rng(7)
    population = Outliers(n=N, share=0.1, kind=kind).population(rng)
    data = population.draw(rng)
    np.testing.assert_allclose(data.X[:, :2].mean(axis=0), np.clip(shift, -1, 1), atol=0.03)
    np.testing.assert_allclose(population.points(rng, N)[0].mean(axis=0), 0, atol=0.02)
    if kind == "flipped":
        assert data.X[data.y == 1, 0].mean() == pytest.approx(0.8, abs=0.02)


def test_balanced_fixes_the_class_sizes():
    rng = np.random.default_rng(8)
    assert np.bincount(GaussianClasses(n=15, classes=3, balanced=True).population(rng).draw(rng).y).tolist() == [
        5,
        5,
        5,
    ]
