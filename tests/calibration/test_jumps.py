"""A quick slice of the search for jumps, and proof that the search can find one."""

import pytest
from calibration import jumps
from calibration.jumps import METHODS, Setting, Sweep

from shrinklab.estimators import criteria
from shrinklab.estimators.core.method import Method
from shrinklab.estimators.methods import lasso, stepwise

RULES = {name: rule for name, rule in jumps.CRITERIA.items() if name != "loo"}
CROWDED = Sweep(Setting(s=20), "p", [(35, 36), (46, 47, 48)], draws=5)


def faults(*arguments):
    return {step.fault for step in jumps.steps(*arguments)} - {""}


@pytest.mark.parametrize(
    "sweep",
    [
        CROWDED,
        Sweep(Setting(p=70, s=4), "sigma", [(1e-3, 3e-3)], draws=5),
        Sweep(Setting(p=40), "x_unit", [(1e-6, 1e6)], draws=1),
        Sweep(Setting(p=40), "y_unit", [(1e-6, 1e6)], draws=1),
    ],
    ids=str,
)
def test_the_defaults_have_no_jumps(sweep):
    assert [step for step in jumps.steps(sweep, METHODS, RULES) if step.fault] == []


def test_a_cap_that_starts_at_a_threshold_is_a_jump():
    def capped(tuning):
        choice = criteria.bic(tuning, sigma="profile")
        return choice._replace(capped=None)

    assert "jumps" in faults(CROWDED, {"forward": METHODS["forward"]}, {"capped": capped})


def test_a_short_path_and_a_dependence_on_units_are_found():
    assert faults(CROWDED, {"short": Method.of(stepwise.forward, max_size=3)}, {"aic": criteria.aic}) == {"ends short"}
    units = Sweep(Setting(), "x_unit", [(1, 1e6)], draws=1)
    assert faults(units, {"raw": Method.of(lasso.lasso, standardize=False)}, RULES) == {"depends on the units"}


def test_a_fault_is_printed_and_sets_the_status(capsys):
    assert jumps.main([CROWDED], lambda sweep: iter([jumps.Step("lasso bic, 35 to 36", 9.0, "jumps")])) == 1
    assert "| lasso bic, 35 to 36: jumps (×9.00) |" in capsys.readouterr().out
