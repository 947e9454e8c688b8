"""The measured tables say what the chapter's do."""

import dataclasses
import json

import numpy as np
import pytest
from bench.books.shrinkage.support import chapter_tables


@pytest.fixture(scope="module")
def tables():
    return {table.name: table for table in chapter_tables(0)}


def column(table, name):
    return [row[table.columns.index(name)] for row in table.rows]


def test_the_tables_are_plain_rectangular_and_repeatable(tables):
    assert list(tables) == ["penalties", "orthonormal", "searches", "classifiers"]
    for table in tables.values():
        assert {len(row) for row in table.rows} == {len(table.columns)}
        assert {type(cell) for row in table.rows for cell in row} <= {str, int, float}
        json.dumps(dataclasses.asdict(table), allow_nan=False)
    assert chapter_tables(0) == tuple(tables.values())


def test_the_three_penalties(tables):
    table = tables["penalties"]
    assert column(table, "Penalty") == ["Ridge", "Lasso", "L0"]
    assert column(table, "Shrinks") == ["yes", "yes", "no"]
    assert column(table, "Selects") == ["no", "yes", "yes"]
    assert column(table, "Convex") == ["yes, strictly", "yes", "no"]
    assert column(table, "Scale-invariant") == ["no", "no", "yes"]


def test_the_orthonormal_solutions(tables):
    values = np.array(tables["orthonormal"].rows)
    np.testing.assert_allclose(values[:, 1::2], values[:, 2::2], atol=1e-12)
    np.testing.assert_allclose(values[0], [-4, -4 / 5.5, -4 / 5.5, -1.75, -1.75, -4, -4])


def test_the_four_searches(tables):
    table = tables["searches"]
    assert column(table, "Models scored") == [1024, 55, 10, 300]
    assert column(table, "Depends on order") == ["no", "no", "yes", "no"]
    best, *greedy = column(table, "Mean RSS above it (%)")
    assert best == 0 < min(greedy)
    *refitting, stagewise = column(table, "Most slopes changed in a step")
    assert stagewise == 1 < min(refitting)


def test_each_classifier_has_a_setting_that_suits_it(tables):
    parameters, linear, finite, *errors = (row[1:4] for row in tables["classifiers"].rows)
    assert (parameters, linear, finite) == ((6, 6, 21), ("yes", "yes", "no"), ("no", "yes", "yes"))
    assert np.argmin(errors, axis=1).tolist() == [1, 2, 0]
