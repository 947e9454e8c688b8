"""Every identity holds, every control misses, and the catalogue is complete."""

import dataclasses
import json
import math
import subprocess
import sys

import pytest
from bench.books.shrinkage.support import IDENTITIES, IDENTITY_PLAN, check

from shrinklab.bench.books import DEFAULT_BOOK
from shrinklab.bench.claims.planning import plan_book
from shrinklab.bench.common.errors import InputError
from shrinklab.bench.planning.library import Library

SECTIONS = {
    "3.1": {
        2: "intercept-unpenalised",
        3: "penalty-constraint-equivalence",
        4: "budget-decreases",
        5: "large-weights-amplify",
        7: "lambda-endpoints",
        8: "shrink-select-table",
        9: "convexity-table",
        10: "scale-invariance",
    },
    "3.2": {
        11: "ridge-closed-form",
        12: "ridge-always-unique",
        13: "ridge-svd-shrinkage",
        15: "ridge-no-zeros",
        19: "ridge-map",
    },
    "3.3": {
        20: "lasso-solvers-agree",
        22: "orthonormal-thresholds",
        23: "lasso-nonunique",
        24: "lasso-at-most-n",
        28: "lasso-map",
        29: "pipeline-standardises",
    },
    "3.4": {
        31: "l0-fixed-cost",
        32: "l0-information-criteria",
        34: "best-subset-global",
        35: "search-step-mechanics",
        40: "stagewise-is-l2-boosting",
        41: "mdl-equals-bic",
    },
    "3.5": {
        43: "logistic-loss-forms",
        44: "logistic-convex-irls",
        45: "log-odds-linear",
        46: "boundary-hyperplane",
        47: "generative-logistic-form",
        48: "separation-diverges",
        49: "logistic-l2-map",
    },
    "3.6": {52: "lda-linear-discriminant", 54: "qda-quadratic", 57: "lda-finite-when-separable"},
}
STATUSES = dict.fromkeys([3, 15, 24], "conditional")


def test_the_catalogue_has_35_identities_in_chapter_order():
    expected = [(section, number, id) for section, ids in SECTIONS.items() for number, id in ids.items()]
    assert len(expected) == 35
    sections = IDENTITY_PLAN.book.sections
    assert [(one.number, IDENTITIES[id].number, id) for one in sections for id in one.claims] == expected


@pytest.mark.parametrize("identity", IDENTITIES.values(), ids=list(IDENTITIES))
def test_a_qualified_claim_says_where_it_holds_and_where_it_fails(identity):
    assert identity.status == STATUSES.get(identity.number, "as stated")
    assert bool(identity.holds) == bool(identity.fails) == (identity.number in STATUSES)
    assert identity.title and identity.statement.endswith(".") and identity.original and not identity.implied


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("id", IDENTITIES)
def test_the_rule_holds_and_the_control_misses(id, seed):
    outcome = check(id, seed)
    assert outcome.verdict == "supported", outcome.rule
    assert outcome.control_verdict == "contradicted", outcome.control
    assert outcome.data_sets >= 10
    assert {gap.tolerance for gap in outcome.rule + outcome.control} <= {1e-8, 1e-6}

    assert bool(outcome.counter) == bool(outcome.premises) == (IDENTITIES[id].status != "as stated")
    assert bool(outcome.limit) == bool(IDENTITIES[id].stops) and outcome.settings
    assert all(figure.clears(4) for figure in outcome.counter + outcome.limit)
    assert all(premise.within for premise in outcome.premises)
    for entry in outcome.rule + outcome.control + outcome.counter + outcome.facts:
        assert type(entry.value) is float and math.isfinite(entry.value)
    json.dumps(dataclasses.asdict(outcome), allow_nan=False)


def test_an_outcome_depends_on_the_id_and_the_seed_alone():
    first = check("ridge-svd-shrinkage", 3)
    check("lasso-solvers-agree", 3)
    assert check("ridge-svd-shrinkage", 3) == first != check("ridge-svd-shrinkage", 4)


def test_an_unknown_id_is_answered_with_the_nearest():
    with pytest.raises(InputError, match="Did you mean 'ridge-map'"):
        plan_book(["ridge-mpa"], Library(), DEFAULT_BOOK)


def test_reading_the_catalogue_loads_no_heavy_library():
    script = "import sys; from shrinklab.bench.books.shrinkage.identities import lasso, logistic; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sklearn", "numba", "scipy.linalg", "scipy.optimize", "scipy.special", "scipy.stats"} & set(loaded)
