"""Blocks, a given covariance, binary columns, random coefficients, and the logistic model's prevalence and AUC."""

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, linalg, special, stats
from sklearn.metrics import roc_auc_score
from support import plan, simulate, write

from shrinklab.bench.common.errors import InputError
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.plan import matches, shown
from shrinklab.bench.planning.sweep import plan_sweep
from shrinklab.bench.replication.prepared import PreparedSetting
from shrinklab.bench.replication.streams import Purpose
from shrinklab.estimators.core.fits import LinearFit
from shrinklab.simulations.design import SharedPoints

SIGMA = np.array([[4.0, 1.0, -0.5], [1.0, 1.0, 0.25], [-0.5, 0.25, 2.0]])
TYPED = "design.covariance=[[4,1,-0.5],[1,1,0.25],[-0.5,0.25,2]]"
LOGISTIC = "design=logistic_model"


def prepared(words):
    planned, resources = plan_sweep(words.split(), Library())
    [setting] = planned.settings
    return PreparedSetting(setting, resources.designs[setting.design.digest], resources.values)


def covariance_of(design):
    root = design.rows.root(np.eye(design.p))
    return root @ root.T


@pytest.mark.parametrize("name", ["blocks", "logistic_model"])
def test_blocks_cover_every_feature_and_the_last_takes_the_remainder(name):
    keys = "design.p=11 design.block_size=4 design.rho=0.7 design.per_block=2 design.s=5 design.strength=3"
    setting = prepared(f"design={name} design.n=50000 {keys}")
    wanted = linalg.block_diag(*(0.7 + 0.3 * np.eye(size) for size in (4, 4, 3)))
    np.testing.assert_allclose(covariance_of(setting.design), wanted, atol=1e-12)
    np.testing.assert_allclose(np.cov(setting.draw(Purpose.DATA).X.T), wanted, atol=0.025)
    assert setting.population.beta.tolist() == [3, 3, 0, 0, 3, 3, 0, 0, 3, 0, 0]


@pytest.mark.parametrize("design", ["", "design=covariance", "design=wide", LOGISTIC])
def test_a_given_covariance_decides_p_and_the_rows(design):
    setting = prepared(f"{design} {TYPED} design.n=100000")
    np.testing.assert_allclose(np.cov(setting.draw(Purpose.DATA).X.T), SIGMA, atol=0.06)
    assert setting.setting.keys(setting.setting.cells[0])["design.p"] == 3


def test_a_singular_covariance_gives_equal_columns():
    X = prepared("design.covariance=[[1,1,0],[1,1,0],[0,0,1]]").draw(Purpose.DATA).X
    np.testing.assert_allclose(X[:, 0], X[:, 1], atol=1e-12)


NAMED = pd.DataFrame(SIGMA, index=list("abc"), columns=list("abc"))
FILES = {
    "plain.csv": NAMED.to_csv(header=False, index=False),
    "named.csv": NAMED.to_csv(),
    "header.tsv": NAMED.to_csv(sep="\t", index=False),
    "row_names.csv": NAMED.to_csv(header=False),
    "counted.csv": pd.DataFrame(SIGMA).to_csv(),
    "counted_header.csv": pd.DataFrame(SIGMA).to_csv(index=False),
    "aligned.txt": NAMED.to_string(),
    "write.csv": '"","V1","V2","V3"\n"1",4,1,-0.5\n"2",1,1,0.25\n"3",-0.5,0.25,2\n',
    "write_table.txt": '"V1" "V2" "V3"\n"1" 4 1 -0.5\n"2" 1 1 0.25\n"3" -0.5 0.25 2\n',
    "savetxt.txt": "# a b c\n4e0 1e0 -5e-1\n1 1 .25\n-.5 .25 2\n\n",
}


def test_a_files_values_identify_the_design_however_they_are_saved(tmp_path):
    def identity(word):
        return plan(word).settings[0].design.digest

    write(tmp_path, FILES)
    np.save(tmp_path / "array.npy", SIGMA)
    for name in [*FILES, "array.npy"]:
        assert identity(f"design.covariance={tmp_path / name}") == identity(TYPED), name
    write(tmp_path, {"plain.csv": FILES["plain.csv"].replace("4.0", "5.00")})
    assert identity(f"design.covariance={tmp_path / 'plain.csv'}") != identity(TYPED)


def test_in_a_study_a_matrix_is_one_value_and_a_list_of_them_a_sweep(tmp_path):
    write(
        tmp_path, {"one.yaml": "design.covariance: [[1, 0], [0, 1]]", "two.yaml": "design.covariance: [[[1]], [[2]]]"}
    )
    assert [one.shape[1] for one in plan(f"study={tmp_path / 'one.yaml'}").settings] == [2]
    assert [one.shape[1] for one in plan(f"study={tmp_path / 'two.yaml'}").settings] == [1, 1]
    with pytest.raises(InputError, match="is 2 × 2"):
        plan(f"study={tmp_path / 'one.yaml'}", "design.p=5")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("1,0\n0,1\n0,0\n", "is not square"),
        ("1,0,0\n0,1\n0,0,1\n", "row 2 has 2 value"),
        ("NA,0\n0,1\n", "no number in row 1, column 1"),
        ("a,b\n1,0\n,1\n", "no number in row 2, column 1"),
        ("1,2\n2,1\n", "not positive semi-definite"),
        ("1,0.5\n0.4,1\n", "not symmetric: row 1, column 2 is 0.5"),
        ("1,0\n0,-1\n", "variance of -1 in row 2"),
    ],
)
def test_a_bad_matrix_is_refused(tmp_path, text, message):
    write(tmp_path, {"sigma.csv": text})
    with pytest.raises(InputError, match=f"design.covariance=.*sigma.csv .*{message}"):
        plan(f"design.covariance={tmp_path / 'sigma.csv'}")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("design=covariance", "needs a value for design.covariance"),
        ("design.covariance=absent.csv", "is no file"),
        (f"design=collinear {TYPED} design.rho=0.3", "either design.rho or design.covariance"),
        (f"{TYPED} design.p=4", "design.covariance is 3 × 3"),
        (f"{LOGISTIC} {TYPED} design.block_size=2", "either design.block_size or design.covariance"),
        ("design=blocks design.per_block=6", "at most design.block_size"),
        ("design=blocks design.per_block=1", "room for 4 true features"),
        ("design=blocks design.per_block=2 design.beta=spaced", "places of its own"),
        (f"{LOGISTIC} design.per_block=2", "needs design.block_size"),
        (f"{LOGISTIC} design.block_size=5 design.rho=-0.5", "at least 0"),
        ("design.binary=21", "at most p"),
        ("design=orthogonal design.binary=1", "no longer orthogonal"),
        ("design=irrepresentable design.beta=random", "must come first"),
        (f"{LOGISTIC} design.epv=10 design.n=100", "either design.n or design.epv"),
        (f"{LOGISTIC} design.epv=0.01", "it gives n = 0"),
        (f"{LOGISTIC} design.auc=0.8 design.strength=2", "fixes the size of beta"),
        (f"{LOGISTIC} design.auc=0.8 design.s=0", "every coefficient is zero"),
        (f"{LOGISTIC} design.auc=0.4", "design.auc=0.4 is not valid"),
        (f"{LOGISTIC} design.prevalence=1", "design.prevalence=1 is not valid"),
        (f"{LOGISTIC} design.auc=0.9 design.prevalence=0.2 design.binary=1 design.s=1", r"at most 0\.812"),
    ],
)
def test_nonsense_is_refused_by_name(words, message):
    with pytest.raises(InputError, match=message):
        plan(*words.split())


def test_binary_columns_have_the_arcsine_covariance():
    found = covariance_of(prepared(f"{TYPED} design.binary=2").design)
    assert found[0].tolist() == pytest.approx([0.25, np.arcsin(0.5) / (2 * np.pi), -0.25 * stats.norm.pdf(0)])


@pytest.mark.parametrize(
    "words",
    [
        f"{TYPED} design.binary=2",
        "design.p=3 design.rho=-0.8 design.binary=3",
        "design=independent design.p=3 design.interaction=2 design.binary=1",
        "design=independent design.p=3 design.interaction=2 design.binary=2",
    ],
)
def test_risk_snr_and_rmse_are_exact_with_binary_columns(words):
    setting = prepared(f"{words} design.binary_rate=0.2 design.snr=2 design.n=400000")
    data, fit = setting.draw(Purpose.DATA), LinearFit(np.array([-1.0, 2.0, 0.5]), 0.3)
    scores, signal = setting.population.scorer(data, None, None)(fit), setting.population.signal(data.X)
    assert set(data.X[:, 0]) == {0, 1} and data.X[:, 0].mean() == pytest.approx(0.2, abs=0.003)
    assert np.square(scores["prediction_error"]).sum() == pytest.approx(
        np.mean((fit.predict(data.X) - signal) ** 2), 0.01
    )
    assert scores["test_rmse"] == pytest.approx(np.sqrt(np.mean((fit.predict(data.X) - data.y) ** 2)), 0.01)
    assert signal.var() / (data.y - signal).var() == pytest.approx(2, 0.02)


def truths(words, count):
    setting = prepared(f"design.beta=random {words}")
    draws = [setting.draw(Purpose.DATA, rep) for rep in range(count)]
    return [setting.population.scorer(data, None, SharedPoints(None)) for data in draws]


def test_random_coefficients_are_standard_normal_at_random_places():
    betas = np.array([scorer.beta for scorer in truths("design.strength=2", 400)])
    assert set(np.count_nonzero(betas, axis=1)) == {5} and stats.kstest(betas[betas != 0] / 2, "norm").pvalue > 0.01
    assert stats.chisquare(np.count_nonzero(betas, axis=0)).pvalue > 0.01


def test_fixed_beta_draws_them_once_for_each_seed():
    (a, b), (c, _) = (truths(f"design.fixed_beta=true seed={seed}", 2) for seed in (1, 2))
    assert (a.beta == b.beta).all() and (a.beta != c.beta).any()


@pytest.mark.parametrize("extra", ["", "design.fixed_x=true", "design.fixed_x=true design.fixed_beta=true"])
def test_random_coefficients_leave_x_and_the_noise_as_they_were(extra):
    random, null = (prepared(f"design.beta={beta} {extra}") for beta in ("random", "[0]"))
    data, noise = random.draw(Purpose.DATA, 3), null.draw(Purpose.DATA, 3)
    np.testing.assert_array_equal(data.X, noise.X)
    np.testing.assert_allclose(data.y - data.X @ random.population.scorer(data, None, None).beta, noise.y, atol=1e-12)


def test_each_draw_has_its_snr_and_a_validation_set_from_its_own_truth():
    words = "design=independent design.beta=random design.snr=4 estimator=ols,lasso criterion=validation reps=200"
    (_, ols), (_, lasso) = simulate(*words.split())
    found = ols.estimates["relative_risk"]
    assert found.mean == pytest.approx((1.01 * 98 / 78 - 1) / 4, abs=3 * found.se) and "bias2" not in ols.estimates
    assert lasso.estimates["relative_risk"].mean < found.mean


def test_the_clinical_studys_model():
    for prevalence, published in {0.25: (-1.329, 0.367), 0.125: (-2.289, 0.357)}.items():
        keys = f"design.p=8 design.beta=dense design.auc=0.75 design.prevalence={prevalence} design.epv=10"
        setting = prepared(f"{LOGISTIC} {keys}")
        a, beta = setting.population.intercept, setting.population.beta
        assert (a, beta[0]) == pytest.approx(published, abs=0.003) and setting.setting.shape == (80 / prevalence, 8)
        u = np.linspace(-9, 9, 20001)
        events = stats.norm.pdf(u) * special.expit(a + np.linalg.norm(beta) * u)
        below = integrate.cumulative_trapezoid(stats.norm.pdf(u) - events, u, initial=0)
        share, pairs = integrate.trapezoid([events, events * below], u)
        assert (share, pairs / (share * (1 - share))) == pytest.approx((prevalence, 0.75), abs=1e-6)


@pytest.mark.parametrize(
    "words",
    [
        "design.binary=10",
        "design.binary=3 design.binary_rate=0.1 design.rho=0.6",
        f"{TYPED} design.binary=1",
        "design.beta=random design.block_size=5 design.rho=0.5",
        "design.beta=random design.binary=6",
    ],
)
def test_prevalence_and_auc_hold_in_each_draw(words):
    setting = prepared(f"{LOGISTIC} design.n=200000 design.prevalence=0.2 design.auc=0.8 {words}")
    for rep in range(2):
        data = setting.draw(Purpose.DATA, rep)
        beta = setting.population.scorer(data, None, None).beta
        assert (data.y.mean(), roc_auc_score(data.y, data.X @ beta)) == pytest.approx((0.2, 0.8), abs=0.004)


def test_the_model_does_not_depend_on_the_seed():
    a, b = (prepared(f"{LOGISTIC} design.auc=0.8 design.binary=3 seed={seed}").population for seed in (1, 2))
    assert a.intercept == b.intercept and (a.beta == b.beta).all()


def test_a_large_matrix_has_a_short_name_that_selects_it():
    matrices = [np.eye(30).tolist(), (2 * np.eye(30)).tolist()]
    names = [shown(matrix) for matrix in matrices]
    assert all(name.startswith("matrix-30x30-") and len(name) < 20 for name in names)
    assert [matches({"key": matrix}, {"key": names[0]}) for matrix in matrices] == [True, False]
