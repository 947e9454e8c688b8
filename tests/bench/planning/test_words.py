"""Words that add to a study, words that we print to be pasted, and values that are never printed."""

import re
import shlex
import subprocess
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from bench.claims.running import shrinklab
from support import plan, write

from shrinklab.bench import InputError
from shrinklab.bench.analysis.summary import summarise_plan
from shrinklab.bench.common.secrets import scrubbed
from shrinklab.bench.planning.overrides import parse_overrides
from shrinklab.bench.planning.plan import shown
from shrinklab.bench.planning.words import word
from shrinklab.bench.store.store import Store
from shrinklab.bench.tracking import logger
from shrinklab.simulations.designs.tables.problems import setting

FILES = {
    "conf/study/lists.yaml": "design: independent\ndesign.n: [50, 60]\nestimator: [ridge, lasso]\nmeasure: a",
    "conf/study/rows.yaml": """
together: [{design: independent, design.n: 50}, {design: collinear}]
methods: [{label: A, estimator: lasso, criterion: bic}, {label: B, estimator: ridge, criterion: gcv}]
""",
    "conf/measure/a.yaml": "_target_: mine.gap",
    "conf/measure/b.yaml": "_target_: mine.gap",
    "conf/estimator/bad.yaml": "_target_: mine.Bad",
    "mine.py": """
from sklearn.base import BaseEstimator, RegressorMixin

def gap(trial):
    return 1.0

class Bad(RegressorMixin, BaseEstimator):
    def __init__(self, text=""):
        self.text = text

    def fit(self, X, y):
        raise ValueError("no")

    def predict(self, X):
        return X[:, 0]
""",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    write(tmp_path, FILES)
    monkeypatch.chdir(tmp_path)


def values(planned, key):
    return list(dict.fromkeys(setting.keys(cell).get(key) for setting, cell in planned.cells()))


@pytest.mark.parametrize(
    ("words", "key", "expected"),
    [
        ("study=lists +estimator=forward,lasso", "estimator", ["ridge", "lasso", "forward"]),
        ("study=lists +estimator=glob(forw*)", "estimator", ["ridge", "lasso", "forward"]),
        ("study=lists ++estimator=forward", "estimator", ["forward"]),
        ("study=lists +design=collinear", "design", ["independent", "collinear"]),
        ("study=lists +criterion=bic", "criterion", ["cv", "bic"]),
        ("study=lists +design.p=7", "design.p", [7]),
        ("study=rows +estimator=forward", "estimator", ["lasso", "ridge", "forward"]),
        ("study=rows +estimator=forward", "criterion", ["bic", "gcv", "cv"]),
        ("study=rows +estimator=forward", "method", ["A", "B", None]),
        ("study=rows +design=wide", "design", ["independent", "collinear", "wide"]),
        ("+estimator=forward", "estimator", ["ols", "ridge", "lasso", "forward"]),
    ],
)
def test_a_plus_adds(words, key, expected):
    planned = plan(*words.split())
    assert (values(planned, key), planned.notes) == (expected, ())


def test_a_plus_adds_a_measure():
    assert [part.name for part in plan("study=lists", "+measure=b").settings[0].measures] == ["a", "b"]


@pytest.mark.parametrize(("study", "key", "value"), [("rows", "+criterion", "aic"), ("lists", "+design.n", "70")])
def test_a_plus_with_no_meaning_is_refused_by_name(study, key, value):
    with pytest.raises(InputError, match=re.escape(key)):
        plan(f"study={study}", f"{key}={value}")


def pasted(text):
    """The words that a shell makes of this."""
    shell = subprocess.run(["sh", "-c", f"printf '%s\\0' {text}"], capture_output=True, text=True, check=True)
    return shell.stdout.split("\0")[:-1]


@pytest.mark.parametrize(
    "value",
    [
        "$(echo x)",
        "`echo x`",
        "a b",
        'it\'s "so"',
        "a,b",
        "a\\",
        "",
        "1e3",
        "f(x)",
        "${oc.env:A}",
        "结果",
        [1, "a b"],
        0.5,
    ],
)
def test_a_word_survives_the_shell_and_the_grammar(value):
    [read] = parse_overrides(pasted(word("design.key", value)))["design.key"].values
    assert shown(read) == shown(value)


def test_printed_commands_work_when_pasted(tmp_path):
    where = ("name=a=$(echo b)", "--out=-my `echo results`")
    done = shrinklab(tmp_path, "run", "estimator=bad", "estimator.text='$(echo x)','a, b'", "reps=2", "-j1", *where)
    hints = re.findall(r"  shrinklab (replay .*)", done.err)
    listed = shrinklab(tmp_path, "replay", where[1]).err.splitlines()[1:]
    assert len(hints) == len(listed) == 2
    for command in (*hints, *(f"replay {shlex.quote(where[1])} {keys}" for keys in listed)):
        with mock.patch("faulthandler.enable"):
            assert "ValueError: no" in shrinklab(tmp_path, *pasted(command)).err
    assert pasted(re.search(r"Next: +shrinklab (.*)", done.out)[1]) == ["ui", "a=$(echo b)", where[1]]


def test_a_name_cannot_look_like_a_flag():
    with pytest.raises(InputError, match="dash"):
        plan("name=-x")


def test_advice_about_a_column_is_safe_to_paste():
    name = "$(echo x) it's"
    assert parse_overrides(pasted(setting("drop", name)))["design.drop"].values == [[name]]


def test_a_note_does_not_show_a_value_from_the_environment(tmp_path, monkeypatch):
    pd.DataFrame({"x": np.sin(range(40)), "hiv": [0, 1] * 20}).to_csv(tmp_path / "t.csv", index=False)
    monkeypatch.setenv("COLUMN", "hiv")
    planned = plan("design.path=t.csv", "design.target=${oc.env:COLUMN}")
    assert "***" in str(planned.notes) and "hiv" not in repr(planned)


def test_a_short_value_is_hidden_only_where_it_stands_alone():
    assert scrubbed("5 of 150, 0.5 and 5.", ["5"]) == "*** of 150, 0.5 and ***."
    assert scrubbed("private/t.csv: no such file", ["./private/t.csv"]) == "***: no such file"


def test_a_variable_named_by_another_key_is_refused():
    with pytest.raises(InputError, match="variable's name"):
        plan("estimator=bad", "estimator.text=${oc.env:${design.beta}}")


def test_cells_that_differ_only_in_the_environment_are_separate_runs(tmp_path, monkeypatch):
    def records(value):
        monkeypatch.setenv("WORD", value)
        monkeypatch.setenv("OTHER", "hidden-other")
        planned = plan("estimator=bad,ols", "estimator.text=${oc.env:WORD},${oc.env:OTHER}")
        with mock.patch.object(logger, "Tracker") as tracker:
            runs = logger.RunLogger(tmp_path, "sweep")
            runs.start()
            runs.add(planned, summarise_plan(planned, Store(tmp_path)))
        return [call.args[0] for call in tracker().log.call_args_list]

    first, second = records("hidden-one"), records("hidden-two")
    for part in ("identity", "name", "params"):
        assert len({repr(getattr(record, part)) for record in first}) == 3
        assert [getattr(a, part) == getattr(b, part) for a, b in zip(first, second, strict=True)] == [False, True, True]
    assert "hidden-" not in repr(first) and "environment" not in first[2].params
