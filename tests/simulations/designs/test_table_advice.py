"""The keys that a refusal advises give the table that was meant, or none are advised."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

from shrinklab.simulations.designs.tables.file import read_table
from shrinklab.simulations.designs.tables.problems import TableError


@pytest.fixture
def frame():
    values = np.random.default_rng(0).normal(size=(40, 3)).round(3)
    return pd.DataFrame(values, columns=["a", "b", "y"]).assign(g=np.repeat(["u", "v"], 20))


def refusal(path, target, **keys):
    with pytest.raises(TableError) as caught:
        read_table(path, target, **keys)
    return str(caught.value), caught.value.advised


def test_a_header_of_numbers_is_never_turned_into_a_row(tmp_path, frame):
    frame.set_axis(["400", "410", "2021", "kind"], axis=1).to_csv(path := tmp_path / "t.csv", index=False)
    assert len(read_table(path, "kind").y) == 40
    for target in ("2021", "4"):
        message, advised = refusal(path, target)
        assert "design.header=true" in message and not advised


def test_decimal_commas_between_spaces_are_no_separators(tmp_path, frame):
    frame.to_csv(path := tmp_path / "t.txt", index=False, header=False, sep=" ", decimal=",")
    assert refusal(path, "3")[1].keys() == {"design.header", "design.decimal"}
    np.testing.assert_array_equal(read_table(path, "3", header=False, decimal=",").y, frame.y)


@pytest.mark.parametrize("style", ["write.table", "to_string", "savetxt"])
def test_a_header_that_is_one_cell_short_or_long(tmp_path, frame, style):
    numbers = frame[["a", "b", "y"]]
    texts = {
        "write.table": numbers.to_csv(sep="\t", index_label=False),
        "to_string": numbers.to_string(),
        "savetxt": "# " + numbers.to_csv(sep=" ", index=False),
    }
    (path := tmp_path / "t.txt").write_text(texts[style])
    np.testing.assert_array_equal(read_table(path, "y").X, frame[["a", "b"]])


def test_a_spreadsheets_errors_are_no_labels(tmp_path, frame):
    frame.assign(g=["#REF!", "#DIV/0!", *frame.g[2:]]).to_csv(path := tmp_path / "t.csv", index=False)
    assert read_table(path, "y").X.shape == (38, 3)


def workbook(folder, frame, edit):
    frame.to_excel(path := folder / "t.xlsx", index=False)
    book = openpyxl.load_workbook(path)
    edit(book.active)
    book.save(path)
    return path


def test_a_merged_cell_counts_in_each_of_its_rows(tmp_path, frame):
    path = workbook(tmp_path, frame, lambda sheet: [sheet.merge_cells(span) for span in ("D2:D21", "D22:D41")])
    np.testing.assert_array_equal(read_table(path, "y").X[:, 2], frame.g == "v")


@pytest.mark.parametrize(("place", "text", "cause"), [("A44", "Source: a book", "a note"), ("B3", "=A3*2", "formula")])
def test_a_footnote_or_an_unworked_formula_is_named_and_costs_no_column(tmp_path, frame, place, text, cause):
    message, advised = refusal(workbook(tmp_path, frame, lambda sheet: sheet.__setitem__(place, text)), "y")
    assert cause in message and not advised


def test_a_title_above_a_table_with_no_header_is_skipped_by_the_advice(tmp_path, frame):
    (path := tmp_path / "t.csv").write_text("Results of the survey\n\n" + frame.to_csv(index=False, header=False))
    _, advised = refusal(path, "3", header=False)
    assert advised == {"design.skip_rows": "design.skip_rows=2"}
    np.testing.assert_array_equal(read_table(path, "3", header=False, skip_rows=2).y, frame.y)
