from shrinklab.reports.model.colours import method_colour, shade


def test_colours_are_fixed():
    assert method_colour("ridge") == "#0072B2"
    assert method_colour("forest") not in {method_colour(name) for name in ("ridge", "lasso", "ols")}
    assert shade("#0072B2", 1) == "#FFFFFF"
