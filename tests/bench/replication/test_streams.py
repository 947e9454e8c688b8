"""The random numbers depend on the seed, their purpose and the replication, and on nothing else."""

import numpy as np
import pytest
from support import computed, simulate

from shrinklab.bench.analysis.cell_results import read_cell
from shrinklab.bench.analysis.pairs import Pairs
from shrinklab.bench.planning.library import Library
from shrinklab.bench.planning.sweep import plan_sweep
from shrinklab.bench.replication.prepared import PreparedSetting
from shrinklab.bench.replication.streams import Purpose, stream

# If these change, every new run draws differently: raise plan.STREAMS, and say so in the changelog.
GOLDEN = {
    "design=collinear": (-0.9884255572, 0.05157884924, -399.9369993),
    "design=orthogonal": (-0.8656556369, -0.5364282311, -297.3436357),
    "design=independent design.noise=t": (-0.9884255572, -0.5269704789, 1386.316118),
    "design=grouped design.fixed_x=true": (-0.6398701137, -0.18609126, -3256.476655),
    "design=gaussian_classes": (-1.988425557, 0.9258019612, 2642.0),
    "design=heavy_tailed_classes": (-2.213368212, -0.2022883631, 10280.0),
    "design=outliers": (-1.988425557, -0.3216136222, 10775.0),
    "design=separable": (-1.908877549, 0.9258019612, 2642.0),
    "design=binary_features": (0.0, 1.0, 61996.0),
    "design=logistic_model": (-0.9884255572, 0.4592658252, 40117.0),
}
PURPOSES = {
    "FIXED": 267510,
    "DATA": 452559,
    "FOLDS": 377434,
    "VALIDATION": 42217,
    "TEST": 913694,
    "METHOD": 422467,
    "PILOT": 458507,
    "GLOBALS": 558763,
    "SHARED": 449727,
    "POINTS": 580058,
    "MEASURE": 857275,
}


def drawn(*words, rep=3):
    plan, resources = plan_sweep((*words, "seed=7"), Library())
    [setting] = plan.settings
    return PreparedSetting(setting, resources.designs[setting.design.digest], resources.values).draw(Purpose.DATA, rep)


@pytest.mark.parametrize("words", GOLDEN)
def test_the_draws_are_pinned(words):
    data = drawn(*words.split())
    assert (data.X[0, 0], data.X[-1, -1], data.y @ np.arange(len(data.y))) == pytest.approx(GOLDEN[words], rel=1e-8)


def test_each_purpose_has_its_own_pinned_stream():
    assert {purpose.name: int(stream(7, purpose, 3).integers(10**6)) for purpose in Purpose} == PURPOSES


def test_seeds_and_replications_share_nothing():
    assert (
        len({risk for _, records in simulate("seed=1,2", "estimator=ols", "reps=8") for risk in records["risk"]}) == 16
    )


def test_settings_share_their_rows_and_their_noise():
    base = ["design=independent", "design.beta=[0]"]
    small, larger, wider = (drawn(*base, word) for word in ("design.n=30", "design.n=40", "design.p=50"))
    np.testing.assert_array_equal(small.X, larger.X[:30])
    np.testing.assert_array_equal(small.y, larger.y[:30])
    np.testing.assert_array_equal(small.y, wider.y[:30])


def test_twice_the_noise_gives_exactly_four_times_the_error():
    words = ["design=collinear", "design.fixed_x=true", "design.sigma=1,2", "estimator=ols", "reps=50"]
    (_, once), (_, twice) = simulate(*words)
    np.testing.assert_allclose(twice["coef_mse"], 4 * once["coef_mse"], rtol=1e-9)


def test_neighbouring_class_settings_agree_within_their_se_which_counts_the_points():
    plan, shelf = computed("design=unequal_covariance", "design.n=1000,1001,1002,1003", "estimator=lda", "reps=80")
    cells = [read_cell(shelf, setting, cell) for setting, cell in plan.cells()]
    risks = [cell.terms("risk").estimate() for cell in cells]
    assert np.ptp([risk.mean for risk in risks]) < risks[0].se and risks[0].units == 20
    assert Pairs.of(cells[0], cells[1], "risk").difference().se < risks[0].se / 5


@pytest.mark.parametrize("seed", [0, 7, 2**32 - 1, 2**32, 2**63 - 1])
def test_a_stream_and_its_children_are_those_of_numpys_spawn_key(seed):
    ours = stream(seed, Purpose.TEST, 12345)
    numpys = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(Purpose.TEST.value, 12345)))
    for one, other in zip((ours, *ours.spawn(2)), (numpys, *numpys.spawn(2)), strict=True):
        assert one.random(3).tolist() == other.random(3).tolist()
