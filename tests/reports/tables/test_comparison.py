import pandas as pd
from reports.made_up import GRID

from shrinklab.reports.render.table_parts import cell_text
from shrinklab.reports.tables.comparison import comparison_table


def test_a_comparison_shows_each_interval_with_its_marks():
    frame = pd.DataFrame({"row": [1, 2, 3], "reference_row": 0, "pairs": [500, 500, 480], "se": 0.01})
    frame["difference"] = [-0.1, 0.01, 0.2]
    frame = frame.assign(low=frame["difference"] - 0.02, high=frame["difference"] + 0.02)
    frame = frame.assign(reading=["better", "unclear", "worse"], marks=["", "a few draws carry the mean", ""])
    table = comparison_table(frame, GRID, "risk", 2)
    assert table.title == "Risk against OLS"
    assert [[cell_text(cell) for cell in row[5:]] for row in table.rows] == [
        ["–", "–", "–", "reference", "–"],
        ["-0.10 (0.01)", "-0.12", "-0.08", "better", "500"],
        ["0.01 (0.01)‡", "-0.01 ‡", "0.03 ‡", "unclear", "500"],
        ["0.20 (0.01)†", "0.18", "0.22", "worse", "480"],
    ]
    assert [row[4].tied for row in table.rows] == GRID.tied["risk"][:4].tolist()
