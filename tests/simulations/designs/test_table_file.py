"""Tables saved in the ways people save them are read right, or refused with the cause and the key to set."""

import bz2
import datetime
import gzip
import io
import lzma
import re
import zipfile
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from shrinklab.simulations.designs.tables import cells as table_cells
from shrinklab.simulations.designs.tables.file import read_table

HEADER = "size,colour,price\n"
ROWS = "1.5,red,10.25\n2.25,blue,11.5\n-3,red,9\n4,green,1200.5\n0.1,blue,13\n"
CLEAN = HEADER + ROWS
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def each_line(template, content=CLEAN):
    return "".join(template.format(line, i=i or "") + "\n" for i, line in enumerate(content.splitlines()))


def column(*cells):
    """A table whose one feature, x, has these cells."""
    return "x,price\n" + "".join(f"{cell},{i * i}.5\n" for i, cell in enumerate(cells))


@pytest.fixture
def read(tmp_path):
    def read(content, target="price", name="data.csv", **keys):
        if isinstance(content, pa.Table):
            pq.write_table(content, path := tmp_path / "data.parquet")
        else:
            (path := tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, target, **keys)

    return read


SAME = {
    "clean": (CLEAN, {}),
    "semicolons": (CLEAN.replace(",", ";"), {}),
    "tabs": (CLEAN.replace(",", "\t"), {"name": "DATA.TSV"}),
    "tabs by name": (CLEAN.replace(",", "\t"), {"sep": "tab"}),
    "bars": (CLEAN.replace(",", "|"), {"name": "data.txt"}),
    "spaces": (CLEAN.replace(",", "   "), {"sep": " "}),
    "spaces, found": (CLEAN.replace(",", " "), {"name": "houses.data"}),
    "aligned columns": (each_line("  {} ").replace(",", "    "), {"name": "houses.dat"}),
    "tabs and spaces": (HEADER.replace(",", "\t") + re.sub(r",(\w+),", r'  "\1"\t', ROWS), {}),
    "aligned tabs with row numbers": (each_line("{i},{}").replace(",", "\t  "), {}),
    "gzip": (gzip.compress(CLEAN.encode()), {"name": "data.csv.gz"}),
    "bzip2": (bz2.compress(CLEAN.encode()), {"name": "data.bz2"}),
    "xz": (lzma.compress(CLEAN.encode()), {"name": "data.data.xz"}),
    "BOM and CRLF": ("\ufeff" + CLEAN.replace("\n", "\r\n"), {}),
    "CR": (CLEAN.replace("\n", "\r"), {}),
    "no last line end": (CLEAN.strip(), {}),
    "UTF-16": (CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
    "blank rows": ("\n" + each_line("{}\n"), {}),
    "bare separators": (",,\n" + each_line("{}\n,,\n , \n,,,,"), {}),
    "empty columns": (each_line(",{},,"), {}),
    "spare separators in rows": (HEADER + each_line("{},", ROWS), {}),
    "spare separators in the header": (each_line("{},,", HEADER) + ROWS, {}),
    "padding": (each_line(" {}\xa0").replace(",", " , "), {}),
    "quotes": (each_line('"{}"').replace(",", '","'), {}),
    "padded quotes": (each_line('"{}"').replace(",", '" , "'), {}),
    "target's case": (CLEAN, {"target": "PRICE"}),
    "minus sign": (CLEAN.replace("-", "−"), {}),
    "title": ('Price, "by size\n\n' + CLEAN, {"skip_rows": 2}),
    "decimal commas": (EUROPEAN, {"decimal": ","}),
    "thousands points": (EUROPEAN.replace("1200", "1.200"), {"decimal": ",", "thousands": "."}),
    "thousands spaces": (CLEAN.replace("1200", "1\u202f200"), {"thousands": " "}),
    "thousands commas": (CLEAN.replace("1200.5", '"1,200.5"'), {"thousands": ","}),
    "pandas index": (each_line("{i},{}"), {}),
    "pandas index saved twice": ("Unnamed: 0" + each_line("{i},{}"), {}),
    "R row names": ('"size","colour","price"\n' + each_line('"car{i}",{}', ROWS), {}),
    "total in a column of numbers": (CLEAN.replace("-3", "Subtotal,,21.75\n-3"), {}),
    "repeated header": (CLEAN.replace("-3", HEADER + "-3"), {}),
    "labelled total": (CLEAN + "Total,,1244.25\n", {}),
    "unlabelled total": (CLEAN + "4.85,all,1244.25\n", {}),
    "dropped cells of two lines": (each_line('{},"a\nb"'), {"drop": ["a b"]}),
}


@pytest.mark.parametrize(("content", "keys"), SAME.values(), ids=SAME)
def test_gives_the_clean_result(read, content, keys):
    table = read(content, **keys)
    assert table.features == ("size", "colour=green", "colour=red")
    assert table.X.tolist() == [[1.5, 0, 1], [2.25, 0, 0], [-3, 0, 1], [4, 1, 0], [0.1, 0, 0]]
    assert table.y.tolist() == [10.25, 11.5, 9, 1200.5, 13]
    assert table.X.flags.c_contiguous and table.X.dtype == table.y.dtype == np.float64 and table.classes == ()


REFUSED = {
    "title": ("Price\n\n" + CLEAN, {}, "header is on line 3.*design.skip_rows=2"),
    "title that names the target": ("Price, 2024\n" + EUROPEAN, {}, "design.skip_rows=1"),
    "decimal comma": (EUROPEAN, {}, "line 2, column 'size': '1,5'.*design.decimal=','"),
    "unquoted decimal comma": (CLEAN.replace("2.25", "2,25"), {}, "line 3 has 4 cell"),
    "ambiguous comma": (column('"1,234"', 5), {}, "decimal=','\" if it means 1.234.*thousands=','\" if it means 1234"),
    "point among commas": (EUROPEAN.replace("1200,5", "1.200"), {"decimal": ","}, "line 5.*design.thousands='.'"),
    "wrong grouping": (column('"1,5"', 5), {"thousands": ","}, "'1,5' is not a number"),
    "stray cell": (column(1, 2, "oops").replace("\n2", "\n\n2"), {}, r"line 5, column 'x': 'oops'.*design.text=\[x\]"),
    "many stray cells": (column(1, 2, "low", "low", "low"), {}, "'low' is not a number"),
    "stray target": (CLEAN.replace("11.5", "tbd"), {}, "line 3, column 'price': 'tbd'"),
    "currency": (column("$1", "$2", "$1"), {}, r"'\$1' is not a number"),
    "currency code": (column("USD 1", "USD 2", "USD 1"), {}, "'USD 1' is not a number"),
    "percent": (column("1%", "2 %", "1%"), {}, "'1%' is not a number"),
    "infinity": (column(1, "-Inf", 3), {}, "line 3.*is infinite"),
    "overflow": (column(1, "1e999", 3), {}, "line 3.*is infinite"),
    "dates": (column("2024-01-02", "2024-01-02", "2024-01-03"), {}, r"is a date.*design.drop=\[x\]"),
    "identifiers": (column(*"abcdef"), {}, r"6 different values in 6 rows.*design.drop=\[x\]"),
    "label's case": (column("Yes", "no", "yes"), {}, r"'Yes' \(line 2\) and 'yes' \(line 4\)"),
    "label's final stop": (column("red", "red.", "blue"), {}, "look like one label"),
    "label's width": (column("red", "ｒｅｄ", "blue"), {}, "look like one label"),
    "footer": (CLEAN + "Source: us\n", {}, "line 7 has 1 cell.*Source: us"),
    "open quote": ('price,x\n1,a\n2,"b\n3,a\n', {}, "line 3 opens a quote"),
    "stray quotes": ('price,x\n1,a\n2,"b\n3,"a\n4,a\n', {}, "line 3 opens a quote"),
    "duplicate names": ("x,x,price\n1,2,3\n", {}, "two columns are called 'x'"),
    "unnamed column": ("x,,price\n1,2,3\n", {}, "line 2 has '2' in a column with no name"),
    "unnamed measurements": (",x,price\n1.5,2,3\n2.5,2,4\n", {}, "'1.5' in a column with no name"),
    "mistyped target": (CLEAN, {"target": "prise"}, "design.target.*Did you mean 'price'"),
    "mistyped drop": (CLEAN, {"drop": ["color"]}, "design.drop.*Did you mean 'colour'"),
    "dropped target": (CLEAN, {"drop": ["price"]}, "design.drop holds the target"),
    "unknown separator": (CLEAN.replace(",", ":"), {}, "design.sep"),
    "empty": ("", {}, "is empty"),
    "no rows": (HEADER, {}, "no rows"),
    "no complete rows": ("x,z,price\n1,,3\n,2,4\n", {}, r"no rows are left.*x \(1\), z \(1\)"),
    "no features": (CLEAN, {"drop": ["size", "colour"]}, "no features are left"),
    "constant target": ("x,price\n1,3\n2,3\n", {}, "has one value"),
    "regression on labels": (CLEAN, {"target": "colour", "task": "regression"}, "holds labels"),
    "a class per row": (CLEAN, {"task": "classes"}, "too many classes"),
    "encoding": (column("é", "a").encode("cp1252"), {}, "design.encoding"),
    "UTF-16 with no BOM": (CLEAN.encode("utf-16-le"), {}, "design.encoding"),
    "workbook": (b"PK\3\4", {"name": "data.xlsx"}, "Save the table as CSV"),
    "cut-off gzip": (gzip.compress(CLEAN.encode())[:30], {"name": "data.gz"}, "cannot be read"),
    "not a zip": (CLEAN, {"name": "data.zip"}, "cannot be read"),
    "old workbook": (CLEAN, {"name": "data.xls"}, "must end in one of"),
    "sheet of a CSV": (CLEAN, {"sheet": "a"}, "design.sheet does not apply"),
    "not Parquet": (CLEAN, {"name": "data.parquet"}, "cannot be read"),
    "nested": (pa.table({"x": [[1], [2]], "price": [1, 2]}), {}, r"design.drop=\[x\]"),
    "timestamps": (pa.table({"x": [datetime.datetime(2024, 1, 2)], "price": [1]}), {}, "row 1.*is a date"),
}


@pytest.mark.parametrize(("content", "keys", "message"), REFUSED.values(), ids=REFUSED)
def test_names_the_cause(read, content, keys, message):
    with pytest.raises(ValueError, match=message):
        read(content, **keys)


@pytest.mark.parametrize(
    ("key", "value"),
    [("sep", ";;"), ("decimal", "x"), ("thousands", "."), ("skip_rows", -1), ("encoding", "nope"), ("task", "sort")],
)
def test_names_a_bad_key(read, key, value):
    with pytest.raises(ValueError, match=f"design.{key}="):
        read(CLEAN, **{key: value})


def test_needs_a_file(tmp_path):
    with pytest.raises(ValueError, match="is a folder"):
        read_table(tmp_path, "y")
    with pytest.raises(ValueError, match="no such file"):
        read_table(tmp_path / "absent.csv", "y")


def test_size_limits(read, monkeypatch):
    monkeypatch.setattr(table_cells, "MAX_BYTES", 100)
    with pytest.raises(ValueError, match=r"5 rows and 3 columns.*over the limit.*'colour' has 3 labels"):
        read(CLEAN)
    with pytest.raises(ValueError, match=r"the file is.*over the limit"):
        read(CLEAN + ROWS)


def test_drops_and_counts_missing_rows(read):
    table = read(column(1, "", "NA", "n/a", "NaN", "null", "None", "?", 2) + "3,\n")
    assert table.X.tolist() == [[1], [2]] and table.y.tolist() == [0, 1]
    assert table.notes[0].startswith("Dropped 8 of 10 rows for missing values in x (7), price (1). design.missing=keep")


def test_none_is_a_label_and_na_can_be(read):
    content = column("EU", "NA", "None", "EU", "", "None")
    table = read(content)
    assert table.features == ("x=None",) and table.X[:, 0].tolist() == [0, 1, 0, 1]
    assert "If 'NA' is a real label in 'x', set \"design.text=[x]\"" in table.notes[0]
    assert read(content, text=["x"]).features == ("x=NA", "x=None")


def test_labels(read):
    assert read(column(1, 2, "3+", 1), text=["X"]).features == ("x=2", "x=3+")
    assert read(column("1st", "2nd", "1st")).features == ("x=2nd",)
    flags = read(column("TRUE", "False", "true"))
    assert flags.features == ("x=true",) and flags.X[:, 0].tolist() == [1, 0, 1]


def test_a_level_seen_only_in_dropped_rows_makes_no_indicator(read):
    assert read(CLEAN + "1,amber,\n").features == ("size", "colour=green", "colour=red")


def test_classes(read):
    table = read(CLEAN, "colour")
    assert table.classes == ("blue", "green", "red") and table.y.tolist() == [2, 0, 2, 1, 0]
    assert table.y.dtype == np.int64
    two = column(10, 2, 10.0)
    table = read(two, "x")
    assert table.classes == ("2", "10") and table.y.tolist() == [1, 0, 1] and "taken as classes" in table.notes[0]
    assert read(two, "x", task="regression").y.tolist() == [10, 2, 10]
    assert read(column(3, 1, 2, 1), "x", task="classes").y.tolist() == [2, 0, 1, 0]


@pytest.mark.parametrize(
    ("content", "target", "note"),
    [
        ("x;price\n1.234;1\n987;2\n12.500;4\n", "price", "if the point marks thousands"),
        (column(*[1, 2, 3] * 5), "x", "design.task=classes"),
        (CLEAN + "Total,,1244.25\n", "price", "Left out line 7"),
    ],
)
def test_doubts_are_noted(read, content, target, note):
    assert note in read(content, target).notes[0]


def test_csv_and_parquet_agree_to_the_bit(read):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "double": rng.normal(size=6) * 10.0 ** rng.integers(-200, 200, 6),
            "single": rng.normal(size=6).astype(np.float32),
            "count": pd.array([3, 1, 4, 1, 5, None], dtype="Int64"),
            "money": [Decimal(cents) / 100 for cents in (1, 7, 29, 57, 113, 5)],
            "flag": [True, False] * 3,
            "grade": pd.Categorical(list("bacbac"), categories=list("zcba")),
            "price": rng.normal(size=6),
        },
        index=[9, 4, 7, 1, 2, 0],
    )
    text, stored = read(frame.to_csv()), read(pa.Table.from_pandas(frame))
    assert text.features == stored.features == ("double", "single", "count", "money", "flag=true", "grade=b", "grade=c")
    assert text.X.tobytes() == stored.X.tobytes() and text.y.tobytes() == stored.y.tobytes()
    assert text.X[:, 0].tolist() == frame["double"].tolist()[:5]


@pytest.mark.parametrize("writer", ["pandas", "arrow"])
def test_a_categorical_of_integers_gives_indicators(read, writer):
    zone, price = [3, 1, 2, 1, None, 3], [1.5, 2, 4, 8, 9, 3]
    if writer == "pandas":
        stored = pa.Table.from_pandas(pd.DataFrame({"zone": pd.Categorical(zone), "price": price}))
    else:
        stored = pa.table({"zone": pa.array(zone).dictionary_encode(), "price": price})
    table = read(stored)
    assert table.features == ("zone=2", "zone=3") and table.X.tolist() == [[0, 1], [0, 0], [1, 0], [0, 0], [0, 1]]
    assert read(stored, "zone").classes == ("1", "2", "3")
    assert read(stored, "zone", task="regression").y.tolist() == [3, 1, 2, 1, 3]


@pytest.mark.parametrize("content", [ROWS, "\n" + ROWS, each_line('"{}"', ROWS).replace(",", '";"')])
def test_a_file_without_a_header(read, content):
    table = read(content, "3", header=False)
    assert table.features == ("1", "2=green", "2=red") and table.y.tolist() == [10.25, 11.5, 9, 1200.5, 13]
    for target in ("3", "price", "10.25", "red", "9"):
        with pytest.raises(ValueError, match=r"design\.header=false"):
            read(content, target)


def test_a_first_row_of_labels_that_recur_is_data(read):
    with pytest.raises(ValueError, match=r"looks like data.*design\.header=false"):
        read("a,x,yes\nb,x,no\na,z,yes\n", "yes")


def test_numbers_can_be_names_and_names_can_be_data(read):
    assert read("400,410,y\n1,2,3\n4,1,5\n2,2,9\n", "y").features == ("400", "410")
    assert read("400,410,420\n1,2,3\n4,1,5\n2,2,9\n", "420", header=True).features == ("400", "410")
    assert read("4,1,5\n1,2,3\n2,2,9\n", "3", header=False).y.tolist() == [5, 3, 9]


def test_lines_longer_than_any_cell_may_be(read):
    cell = "0." + "5" * 2000
    header = ",".join(f"x{j}" for j in range(100))
    table = read(f"{header},price\n" + "".join(f"{cell}," * 100 + f"{y}\n" for y in (1, 2, 4)))
    assert table.X.shape == (3, 100) and (float(cell) == table.X).all()


def test_a_zip_holds_one_table(tmp_path, read):
    with zipfile.ZipFile(path := tmp_path / "data.zip", "w") as archive:
        archive.writestr("folder/houses.csv", CLEAN)
        archive.writestr("__MACOSX/folder/._houses.csv", "")
    assert read_table(path, "price").X.tolist() == read(CLEAN).X.tolist()
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("more.csv", CLEAN)
    with pytest.raises(ValueError, match=r"holds 2 files \(folder/houses.csv, more.csv\)"):
        read_table(path, "price")


def test_a_workbook(tmp_path, read):
    frame, path = pd.read_csv(io.StringIO(CLEAN)), tmp_path / "data.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame().to_excel(book, sheet_name="Blank")
        frame.to_excel(book, sheet_name="2024", index=False, startrow=2, startcol=1)
    assert read_table(path, "price").X.tolist() == read(CLEAN).X.tolist()
    with pd.ExcelWriter(path, mode="a") as book:
        frame.assign(size=[1, 2, "oops", 4, 5]).to_excel(book, sheet_name="Other one", index=False, startrow=1)
    with pytest.raises(ValueError, match=r"several sheets.*design.sheet.*'2024', 'Other one'"):
        read_table(path, "price")
    assert read_table(path, "price", sheet="2024").y.tolist() == frame.price.tolist()
    with pytest.raises(ValueError, match="row 5, column 'size': 'oops'"):
        read_table(path, "price", sheet="other ONE")


def test_missing_features_can_be_kept(read):
    table = read(CLEAN + ",red,7\n2,,8\n3,red,\n", missing="keep")
    np.testing.assert_array_equal(table.X[4:], [[0.1, 0, 0], [np.nan, 0, 1], [2, np.nan, np.nan]])
    assert table.notes[:2] == (
        "Kept the missing values in size (1), colour (1).",
        "Dropped 1 of 8 rows for missing values in price (1).",
    )


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (EUROPEAN, ["\"design.decimal=','\""]),
        (column('"1,234"', 5), ["\"design.thousands=','\""]),
        ('a,b,price\n"1,5",2.5,1\n"2,5",3.5,2\n"4,5",1.5,7\n', ['"design.drop=[a]"']),
        (ROWS, ["design.target=3", "design.header=false"]),
        (CLEAN.replace("11.5", "tbd").replace("2.25", "oops"), []),
    ],
)
def test_the_advised_keys(read, content, words):
    with pytest.raises(ValueError, match=r"design\.") as caught:
        read(content)
    assert list(caught.value.advised.values()) == words
