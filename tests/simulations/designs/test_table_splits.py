"""Every row is held out equally often, and rows that belong together stay on one side."""

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsRegressor

from shrinklab.simulations.designs.table import OwnTable
from shrinklab.simulations.designs.tables.splits import Splitter, find_copies, joined


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def design(tmp_path):
    def design(frame, **keys):
        frame.to_csv(tmp_path / "data.csv", index=False)
        return OwnTable(path=str(tmp_path / "data.csv"), target="y", **keys)

    return design


def noise(rng, rows):
    return pd.DataFrame(rng.normal(size=(rows, 3)), columns=["a", "b", "y"])


@pytest.mark.parametrize("grouped", [False, True])
def test_every_row_has_the_same_chance(rng, grouped):
    classes = np.repeat(np.arange(6), [45, 7, 3, 2, 2, 1])
    groups = joined(rng.permutation(np.repeat(np.arange(20), [1, 2, 3, 6] * 5))) if grouped else None
    splitter = Splitter(classes, groups, 0.25)
    held = np.array([splitter.test_rows(rng) for _ in range(4000)])
    np.testing.assert_allclose(held.mean(axis=0), 0.25, atol=0.035)
    assert splitter.n == 45 == pytest.approx((~held).sum(axis=1).mean(), abs=0.5)
    assert splitter.test_train_ratio == pytest.approx(1 / 3)
    if not grouped:
        assert set(held.sum(axis=1)) == {15} and set(held[:, :45].sum(axis=1)) == {11, 12}


@pytest.mark.parametrize("same_y", [True, False])
def test_copies_do_not_leak(design, rng, same_y):
    once = noise(rng, 200)
    again = once if same_y else once.assign(y=once.y + 0.01)
    table = design(pd.concat([once, again]).assign(id=range(400)))
    errors = []
    for _ in range(20):
        data = table.population(rng).draw(rng)
        X, y = data.held_out
        assert len(data.y) == table.n == 300 and set(np.unique(data.groups, return_counts=True)[1]) == {2}
        assert not np.isin(X[:, 0], data.X[:, 0]).any()
        errors.append(np.mean((KNeighborsRegressor(1).fit(data.X, data.y).predict(X) - y) ** 2))
    assert np.mean(errors) > 1


@pytest.mark.parametrize(("columns", "rows"), [(1, 50), (3, 40), (4, 500), (6, 300)])
def test_equal_rows_of_a_few_categories_are_not_copies(rng, columns, rows):
    features, y = list(rng.integers(3, size=(columns, rows))), rng.integers(2, size=rows)
    assert find_copies(features, y, "auto") is None
    assert find_copies(features, y, "together") is not None
    twice = find_copies([np.tile(column, 2) for column in features], np.tile(rng.normal(size=rows), 2), "auto")
    assert len(np.unique(twice)) > 0.7 * rows and (twice[:rows] == twice[rows:]).all()


def test_columns_that_describe_one_category_make_no_giant_groups(rng):
    site = rng.integers(5, size=300)
    assert find_copies(list(rng.normal(size=(6, 5))[:, site]), rng.integers(2, size=300), "auto") is None


def test_a_table_of_categories_appended_to_itself_is_paired(rng):
    *features, y = np.tile(rng.integers(2, size=(6, 400)), 2)
    assert set(np.bincount(find_copies(features, y, "auto"))) == {2}


def test_groups_that_share_a_row_are_joined():
    assert joined(np.array([5, 5, 2, 2, 0, 9]), None, np.array([0, 1, 1, 2, 2, 3])).tolist() == [0, 0, 0, 0, 0, 1]


def test_a_group_column(design, rng):
    who = np.repeat(np.arange(40), [2, 4] * 20)
    frame = noise(rng, 120).assign(a=who + 0.5, patient=who + 2**60)
    table = design(frame, group="Patient")
    data = table.population(rng).draw(rng)
    assert table.features == ("a", "b") and table.n == len(data.y) == 90
    assert not np.isin(data.held_out[0][:, 0], data.X[:, 0]).any()
    assert len(set(data.groups)) == len(set(zip(data.groups, data.X[:, 0], strict=True))) == 30
    assert table.identity == design(frame.assign(patient=[f"p{-k}" for k in who]), group="patient").identity
    alone = design(frame, drop=["patient"])
    assert table.identity != alone.identity and alone.population(rng).draw(rng).groups is None
    with pytest.raises(ValueError, match=r"Set design\.group"):
        design(frame.assign(patient=who))
    with pytest.raises(ValueError, match="one group"):
        design(frame.assign(patient=1), group="patient")
    with pytest.raises(ValueError, match=r"design\.group is the target"):
        design(frame, group="y")
