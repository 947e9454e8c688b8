"""Totals and row numbers are not data, and ordinary rows and columns are."""

import numpy as np
import pandas as pd
import pytest

from shrinklab.simulations.designs.tables.file import read_table
from shrinklab.simulations.designs.tables.totals import find_totals

NUMBERS = ["a", "b", "y"]


@pytest.fixture
def frame():
    values = np.random.default_rng(0).normal(50, 15, size=(60, 3)).round(2)
    return pd.DataFrame(values, columns=NUMBERS).assign(region=np.repeat(list("pqrstu"), 10))


@pytest.fixture
def read(tmp_path):
    def read(frame, **keys):
        frame.to_csv(tmp_path / "data.csv", index=False)
        return read_table(tmp_path / "data.csv", "y", **keys)

    return read


def summary(rows, how, label):
    return pd.DataFrame([rows[NUMBERS].agg(how).round(2)]).assign(region=label or rows.region.iloc[0])


def by_region(frame, *hows, label):
    for _, rows in frame.groupby("region"):
        yield from (rows, *(summary(rows, how, label) for how in hows))


LAYOUTS = {
    "subtotals": lambda f, label: by_region(f, "sum", label=label),
    "subtotals above": lambda f, label: [
        part for _, rows in f.groupby("region") for part in (summary(rows, "sum", label), rows)
    ],
    "means": lambda f, label: by_region(f, "mean", label=label),
    "sums and means": lambda f, label: by_region(f, "sum", "mean", label=label),
    "and a grand total": lambda f, label: [*by_region(f, "sum", label=label), summary(f, "sum", label)],
    "one run": lambda f, label: [f[:30], summary(f[20:30], "sum", label), f[30:]],
    "a mean at the end": lambda f, label: [f, summary(f, "mean", label)],
    "a total at the top": lambda f, label: [summary(f, "sum", label), f],
    "a total in the middle": lambda f, label: [f[:25], summary(f, "sum", label), f[25:]],
}


@pytest.mark.parametrize("label", [None, "Region total"])
@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_summaries_are_left_out(read, frame, layout, label):
    table = read(pd.concat(layout(frame, label)))
    assert table.y.tolist() == frame.y.tolist() and "totals or means" in table.notes[0]


def test_a_label_that_the_numbers_do_not_bear_out_is_refused(read, frame):
    frame.loc[20, "region"] = "Subtotal"
    with pytest.raises(ValueError, match=r"line 22 may hold totals.*design\.totals=drop"):
        read(frame)
    assert len(read(frame, totals="drop").y) == 59 and len(read(frame, totals="keep").y) == 60


def test_average_can_be_a_level(read, frame):
    assert len(read(frame.assign(region=["poor", "average", "above average"] * 20)).y) == 60


ORDINARY = {
    "rounded": lambda rng, shape: rng.normal(size=shape).round(1),
    "counts": lambda rng, shape: rng.poisson(rng.lognormal(1, 1, (shape[0], 1)), shape),
    "skewed": lambda rng, shape: rng.lognormal(3, 1.5, shape).round(),
    "walks": lambda rng, shape: rng.normal(size=shape).cumsum(axis=0).round(1),
    "collinear": lambda rng, shape: rng.lognormal(2, 1, (shape[0], 1)).round() * np.arange(1, shape[1] + 1),
    "copies": lambda rng, shape: np.repeat(rng.normal(size=shape), 3, axis=0),
}


@pytest.mark.parametrize("draw", ORDINARY.values(), ids=ORDINARY)
def test_ordinary_rows_raise_no_alarm(draw):
    rng = np.random.default_rng(0)
    for shape in [(rows, columns) for rows in (15, 60, 400) for columns in (1, 2, 3, 6, 12)]:
        values = draw(rng, shape).astype(float)
        assert not np.any(find_totals(list(values.T), np.zeros(len(values), bool)))


SPARSE = np.cumsum(np.random.default_rng(0).integers(1, 900, 60))


@pytest.mark.parametrize(
    ("name", "values"),
    [("k", range(60)), ("k", range(1060, 1000, -1)), ("k", np.arange(60) * 4 // 3), ("houseID", SPARSE)],
)
def test_row_numbers_are_left_out(read, frame, name, values):
    frame = frame.sort_values("y").assign(**{name: values})
    table = read(frame)
    assert name not in table.features and f"design.keep=[{name}]" in table.notes[0]
    assert name in read(frame, keep=[name]).features


@pytest.mark.parametrize("values", [SPARSE, np.arange(60) * 7 % 60, np.arange(60) % 30])
def test_possible_row_numbers_are_refused(read, frame, values):
    with pytest.raises(ValueError, match=r"'k' may just number the rows.*design\.keep"):
        read(frame.sort_values("y").assign(k=values))


@pytest.mark.parametrize(
    ("name", "values"), [("k", SPARSE), ("k", np.arange(60) / 7), ("k", np.arange(60) // 2), ("year", range(60))]
)
def test_a_feature_that_sorts_the_file_survives(read, frame, name, values):
    assert name in read(frame.assign(**{name: values})).features


def test_the_target_under_another_name_is_refused(read, frame):
    for leaky in (frame.assign(k=frame.y * 1.8 + 32), frame.assign(y=frame.a > 50, k=1 * (frame.a <= 50))):
        with pytest.raises(ValueError, match="'k' is the target"):
            read(leaky)
        assert "k" in read(leaky, keep=["k"]).features


def test_a_rounded_mean_of_unrounded_rows_is_found():
    values = np.random.default_rng(0).normal(500, 100, size=(200, 2))
    values = np.vstack([values, values.mean(axis=0).round(3)])
    assert np.flatnonzero(find_totals(list(values.T), np.zeros(201, bool))[0]).tolist() == [200]


def test_a_code_for_missing_values_is_refused(read, frame):
    frame.loc[5, "a"] = 99
    assert len(read(frame).y) == 60
    frame.loc[5, "a"] = -999
    with pytest.raises(ValueError, match="line 7, column 'a': -999 is far"):
        read(frame)
    assert read(frame, keep=["a"]).X[5, 0] == -999
