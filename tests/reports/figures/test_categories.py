"""Maps and side-by-side figures, on shapes that would be slow to run."""

from reports import made_up
from shrinklab.reports.figures.grouped import dots_figure
from shrinklab.reports.figures.maps import winner_figure
from shrinklab.reports.model.document import Bars
from shrinklab.reports.model.summary import Summary


def test_a_fine_winner_map_tells_its_methods_apart_by_hatching():
    keys = {"design.s": list(range(1, 21)), "design.snr": [1, 2]}
    summary = Summary(made_up.sweep(estimators=["ridge", "lasso", "forward"], keys=keys))
    figure = winner_figure(summary, summary.rows, "risk", ["design.s"], ["design.snr"])
    hatches = {entry.label: entry.hatch for entry in figure.legend}
    drawn = [one.hatch for one in figure.panels[0].series if isinstance(one, Bars) and one.positions]
    starred = [hatches[summary.text["estimator"][row]] for row in summary.rows if summary.tied["risk"][row]]
    assert len(set(hatches.values())) == 3 and sorted(drawn) == sorted(starred)


def test_every_cell_is_a_dot_in_the_style_of_its_entry_in_the_legend():
    summary = Summary(made_up.GRID)
    figure = dots_figure(summary, summary.rows, "risk", ["estimator"])
    dots = [one for panel in figure.panels for one in panel.series]
    styles = {entry.label: (entry.colour, entry.marker) for entry in figure.legend}
    assert sorted(one.x[0] for one in dots) == sorted(summary.mean["risk"])
    assert len(set(styles.values())) == 2
    assert all((one.colour, one.marker) == styles[one.label] for one in dots if one.label)
