"""A config or override that Hydra accepts means the same here, or is refused by name."""

import json
import random
import re

import hydra
import pytest
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException
from support import ROOT, plan, write

from shrinklab.bench.common.errors import InputError, unknown
from shrinklab.bench.planning.overrides import parse_overrides

PLUG_IN = """
class Model:
    def __init__(self, a=None, b=None, deep=None, flag=True, text="t"): ...
    def fit(self, X, y): ...
    def predict(self, X): ...

def annotated(flag: bool = True, text: str = ""):
    return Model()
"""
MINE = "_target_: models.Model\na: 1\ndeep: {x: 1, on_: true, more: {y: 2, z: [3, 4]}}\n"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"conf/estimator/mine.yaml": MINE, "conf/estimator/annotated.yaml": "_target_: models.annotated"}
    write(tmp_path, {"models.py": PLUG_IN} | files)


def values(planned, key):
    if key in ("name", "title"):
        return [getattr(planned, key)]
    found = [
        setting.keys(cell) | {"reps": setting.reps} | {f"estimator.{k}": v for k, v in cell.estimator.keys.items()}
        for setting, cell in planned.cells()
    ]
    return list({repr(keys.get(key)): keys.get(key) for keys in found}.values())


DEEP = {"x": 1, "on_": True, "more": {"y": 2, "z": [3, 4]}}
GLOBAL = "# @package _global_\n"
S, D, E = "study/s.yaml", "design/d.yaml", "estimator/e.yaml"
LASSO_CV = "_target_: sklearn.linear_model.LassoCV"
SAME = {
    "package of a study": ({S: "# @package design\nn: 31"}, "study=s", "design.n", [31]),
    "package after a BOM": ({S: "\ufeff# @package design\nn: 31"}, "study=s", "design.n", [31]),
    "global option": ({"design/wide.yaml": GLOBAL + "design: {n: 31}"}, "design=wide", "design.n", [31]),
    "package in an option": (
        {E: "defaults: [mine, part]", "estimator/part.yaml": "# @package estimator.deep\nx: 5"},
        "estimator=e",
        "estimator.deep",
        [DEEP | {"x": 5}],
    ),
    "merged files": ({E: "defaults: [mine]\ndeep: {x: 5}"}, "estimator=e", "estimator.deep", [DEEP | {"x": 5}]),
    "merged layers": (
        {S: "estimator: {name: mine, deep: {x: 5, w: 0}}"},
        "study=s estimator.deep={x:6},{x:7}",
        "estimator.deep",
        [DEEP | {"x": 6, "w": 0}, DEEP | {"x": 7, "w": 0}],
    ),
    "list entry": ({}, "estimator=mine estimator.deep.more.z[1]=9", "estimator.deep.more.z.1", [9]),
    "sorted range": ({}, "design.n=sort(range(50,200,50),reverse=true)", "design.n", [150, 100, 50]),
    "sorted decimals": ({}, "design.rho=sort(range(0.1,0.4,0.1),reverse=true)", "design.rho", [0.3, 0.2, 0.1]),
    "sorted upwards": ({}, "design.rho=sort(range(0.6,0,-0.2))", "design.rho", [0.2, 0.4, 0.6]),
    "shuffled": ({}, "design.n=shuffle(range(30,60,10))", "design.n", [30, 40, 50]),
    "tagged": ({}, "design.n=tag(a,choice(30,40))", "design.n", [30, 40]),
    "missing, then given": ({S: "design: {n: '???'}"}, "study=s design.n=31", "design.n", [31]),
    "missing over a value": ({E: "defaults: [mine]\na: ???"}, "estimator=e", "estimator.a", [1]),
    "no, typed": ({}, "estimator=mine estimator.flag=no,yes", "estimator.flag", [False, True]),
    "off, annotated": ({}, "estimator=annotated estimator.flag=off", "estimator.flag", [False]),
    "off, built in": ({}, "estimator=ridge estimator.standardize=off", "estimator.standardize", [False]),
    "no, nested": ({}, "estimator=mine estimator.deep.on_=no", "estimator.deep.on_", [False]),
    "no, in a file": ({E: MINE + "b: {k: [no, 'no']}"}, "estimator=e", "estimator.b", [{"k": [False, "no"]}]),
    "no, for text": ({E: MINE + "text: no"}, "estimator=e", "estimator.text", ["no"]),
    "no, for annotated text": ({E: "defaults: [annotated]\ntext: no"}, "estimator=e", "estimator.text", ["no"]),
    "numbers": (
        {E: MINE + "b: [0x1F, 1_0.5, 1:30, !!str 5, 010]"},
        "estimator=e",
        "estimator.b",
        [[31, 10.5, 90, "5", 10]],
    ),
    "name": ({}, "name=${design.name}-${design.n}-${seed} seed=3", "name", ["collinear-100-3"]),
    "name in a study": ({S: "name: r${reps}"}, "study=s reps=7", "name", ["r7"]),
    "escapes": ({}, r"name='it\'s'", "name", ["it's"]),
    "title": ({}, "title=n=${design.n}", "title", ["n=100"]),
    "LaTeX": ({}, "title=${x}$", "title", ["${x}$"]),
    "reps": ({}, "design.n=31 reps=${design.n}", "reps", [31]),
    "yml": ({"design/d.yml": "defaults: [b]", "design/b.yml": "defaults: [wide]"}, "design=d", "design.p", [200]),
    "on a changed built-in": ({D: "defaults: [wide]", "design/wide.yaml": "p: 77"}, "design=d", "design.p", [77]),
    "option with its self first": (
        {S: "defaults: [{/design: d}]", D: "defaults: [_self_, wide]"},
        "study=s",
        "design",
        ["d"],
    ),
    "defaults by path": (
        {"../s.yaml": "defaults: [s]", S: "reps: 7"},
        "study=s.yaml",
        "reps",
        [7],
    ),
    "defaults beside a path": (
        {"../x/s.yaml": "defaults: [b]", "../x/b.yml": "reps: 7"},
        "study=x/s.yaml",
        "reps",
        [7],
    ),
    "defaults at the top": ({S: "defaults: [/base]", "base.yaml": "reps: 7"}, "study=s", "reps", [7]),
    "optional": ({S: "defaults: [{optional /design: absent}]\nreps: 7"}, "study=s", "reps", [7]),
    "override": ({S: GLOBAL + "defaults: [{override /design: wide}]"}, "study=s", "design", ["wide"]),
    "override of a base": (
        {S: "defaults: [b, {override /design: wide}]", "study/b.yaml": "defaults: [{/design: grouped}]"},
        "study=s",
        "design",
        ["wide"],
    ),
    "sub-folder": ({"design/my/d.yaml": "defaults: [wide]"}, "design=my/d", "design.p", [200]),
    "glob and sub-folders": ({"design/wi/de.yaml": "defaults: [wide]"}, "design=glob(wi*)", "design", ["wide"]),
    "deleted key": ({}, "estimator=mine ~estimator.a", "estimator.a", [None]),
    "deleted run key": ({S: "reps: 7"}, "study=s ~reps", "reps", [200]),
    "deleted group": ({S: "design: wide"}, "study=s ~design", "design", ["collinear"]),
    "no, for a nested target": (
        {E: MINE + "b: {_target_: models.annotated}"},
        "estimator=e estimator.b.flag=no",
        "estimator.b.flag",
        [False],
    ),
    "nested whole numbers": (
        {E: MINE + "b: {_target_: sklearn.ensemble.BaggingRegressor}"},
        "estimator=e estimator.b.n_estimators=logrange(2,20,3)",
        "estimator.b.n_estimators",
        [2, 6, 20],
    ),
    "list that only a list suits": (
        {E: LASSO_CV, S: "estimator: {name: e, alphas: [0.1, 0.5]}"},
        "study=s",
        "estimator.alphas",
        [[0.1, 0.5]],
    ),
    "list that no list suits": (
        {E: LASSO_CV, S: "estimator: {name: e, n_jobs: [1, 2]}"},
        "study=s",
        "estimator.n_jobs",
        [1, 2],
    ),
    "seed in an estimator": ({E: MINE + "b: ${seed}"}, "estimator=e seed=3,4", "estimator.b", [3, 4]),
    "seed in a design": ({}, "design.n=${seed} seed=30,40", "design.n", [30, 40]),
    "usual design's key": ({E: MINE + "b: ${design.n}"}, "estimator=e design.n=31", "estimator.b", [31]),
    "entry of a study's list": ({S: "design: {beta: [1, 2]}"}, "study=s design.beta.0=3", "design.beta.0", [3.0]),
    "derived n": ({}, "design=logistic_model design.epv=4 estimator=mine estimator.b=${design.n}", "estimator.b", [80]),
    "mapping for a group": ({}, "design={n:55}", "design.n", [55]),
    "deleted rival": ({D: "defaults: [collinear]\nsnr: 4"}, "design=d ~design.snr", "design.snr", [None]),
}


@pytest.mark.parametrize("case", SAME)
def test_hydras_meaning_is_kept(tmp_path, case):
    files, words, key, expected = SAME[case]
    write(tmp_path / "conf", files)
    group, *path = key.split(".")
    found = values(plan(*words.split()), ".".join([group, *path[:1]]))
    for step in path[1:]:
        found = [value[int(step) if step.isdecimal() else step] for value in found]
    assert repr(found) == repr(expected)


REFUSED = {
    "package elsewhere": ({D: "# @package other\nn: 5"}, "design=d", "@package other"),
    "global keys in an option": ({D: GLOBAL + "reps: 5"}, "design=d", "'reps' outside"),
    "moved option": ({S: "defaults: [{/design@other: wide}]"}, "study=s", "design/wide@other"),
    "merged options": ({S: "defaults: [{/estimator: [ridge, lasso]}]"}, "study=s", "one estimator"),
    "overwritten key": ({S: "defaults: [_self_, {/design: wide}]\ndesign: {n: 31}"}, "study=s", "design.n"),
    "circle": ({D: "defaults: [d]"}, "design=d", "d.yaml"),
    "lossy sort": ({}, "seed=sort(range(1,10,4),reverse=true)", "sort would change"),
    "shuffled list": ({}, "design.beta=shuffle([1,2])", "shuffled"),
    "missing key": ({E: MINE + "b: {k: '???'}"}, "estimator=e", "needs a value for estimator.b.k"),
    "missing text": ({}, "estimator=mine estimator.text=???", "needs a value for estimator.text"),
    "missing name": ({S: "name: ???"}, "study=s", "name is .* needs a value"),
    "missing group": ({S: "design: ???"}, "study=s", "design is .* needs a value"),
    "swept in a name": ({}, "design.n=30,40 name=${design.n}", "one value in the whole run"),
    "tied in a name": ({S: "design.n: 9\ntogether: {design.n: [30, 40]}"}, "study=s name=${design.n}", "one value"),
    "deleted typo": ({}, "~design.rh0", "design.rh0"),
    "deleted by value": ({}, "~design.n=100", "'~design.n'"),
    "merged into a reference": ({E: MINE + "b: ${.deep}"}, "estimator=e estimator.b={x:2}", "estimator.b: keys"),
    "list or sweep": ({E: LASSO_CV, S: "estimator: {name: e, alphas: [2, 10]}"}, "study=s", r"\[\[2,10\]\]"),
    "entry of a number": ({}, "design.n.0=3", "design.n .* no list or mapping"),
    "target": ({}, "estimator=ridge estimator._target_=a.b", "only in an option's file"),
    "swept mappings": ({}, "design={n:50},{n:60}", "mappings cannot be swept"),
    "mapping and key": ({}, "design={n:50} design.n=60", "design.n is given twice"),
    "run key in an option": ({E: MINE + "b: ${reps}"}, "estimator=e", "can refer to these: estimator, design, seed"),
    "beyond a list": ({}, "estimator=mine estimator.deep.more.z.2=1", "position"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_the_rest_is_refused_by_name(tmp_path, case):
    files, words, message = REFUSED[case]
    write(tmp_path / "conf", files)
    with pytest.raises(InputError, match=message):
        plan(*words.split())


def test_a_mapping_sets_a_runs_keys():
    assert plan("table={digits:2}").layout.digits == 2


def test_a_title_never_shows_the_environment(monkeypatch):
    monkeypatch.setenv("TOKEN", "hunter2")
    assert plan("title=${oc.env:TOKEN}").title == "${oc.env:TOKEN}"
    with pytest.raises(InputError, match=r"estimator\.text") as error:
        plan("estimator=mine", "estimator.text=${oc.env:TOKEN}", "title=${estimator.text}")
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize("word", ["xgboost", "random_forest", "svm", "knn", "pcr"])
def test_no_unrelated_word_is_offered(word):
    with pytest.raises(InputError) as error:
        plan(f"estimator={word}")
    assert "Did you mean" not in str(error.value)


def test_a_slip_of_case_is_offered_its_word():
    assert "Did you mean 'C'" in str(unknown("key", "c", ["C", "tol"]))


def test_nothing_internal_to_hydra_is_used():
    assert not [path for path in (ROOT / "bench").rglob("*.py") if b"hydra._internal" in path.read_bytes()]


def test_generated_sweeps_give_hydras_values():
    from hydra.core.override_parser.overrides_parser import OverridesParser

    rng, parser, accepted = random.Random(0), OverridesParser.create(), 0
    for _ in range(200):
        start, step = rng.randrange(-5, 9), rng.choice([1, 1, 2, -1, -3, 0.5, -0.25])
        stop = start + step * rng.randrange(2, 5) + rng.choice([0, 0, 0, 0, 1 if step > 0 else -1])
        text = rng.choice([f"range({start},{stop},{step})", f"choice({stop},{start},{step})"])
        for _ in range(rng.randrange(3)):
            text = rng.choice(["sort({})", "sort({},reverse=true)", "shuffle({})", "float({})", "tag(a,{})"]).format(
                text
            )
        theirs = [float(value) for value in parser.parse_override(f"k={text}").sweep_iterator()]
        try:
            ours = list(parse_overrides([f"k={text}"])["k"].values)
        except InputError as error:
            assert text in str(error)
            continue
        accepted += 1
        assert sorted(ours) == sorted(theirs) if "shuffle" in text else ours == theirs, text
    assert accepted > 180


def some_value(rng, depth=0):
    if depth < 2 and rng.random() < 0.6 - 0.3 * depth:
        return {key: some_value(rng, depth + 1) for key in rng.sample("xyz", rng.randint(1, 2))}
    return rng.choice([1, 2, 0.5, "word", "<no>", "<on>", "<1e-3>", "<0x1F>", "no", None, True])


def some_keys(rng):
    keys = {key: some_value(rng) for key in rng.sample(["a", "b", "deep"], rng.randint(1, 3))}
    return keys | rng.choice([{}] * 8 + [{"b": "???"}, {"b": "${estimator.a}"}])


def as_file(content, package=None):
    """JSON is YAML. Words in angle brackets lose their quotes."""
    return (f"# @package {package}\n" if package else "") + re.sub('"<(.*?)>"', r"\1", json.dumps(content))


def some_defaults(rng, entries):
    place = rng.choice([len(entries), len(entries), 0, None])
    return entries if place is None else [*entries[:place], "_self_", *entries[place:]]


def some_config(rng):
    """Files for both, and overrides. Hydra's primary config chooses what we choose by default."""
    option = rng.choice(["e", "sub/e"])
    package = rng.choice([None, None, "estimator", "_global_", "estimator.deep"])
    part = some_keys(rng)
    entry = rng.choice(["part", "part", "part@_here_", "part@deep", "/estimator/part@_here_"])
    entry = "part" if package == "_global_" else entry
    base = {"_target_": "models.Model", "a": 0, "b": 0, "deep": {"x": 0}}
    choice = [{"override /estimator": option}] if rng.random() < 0.5 else []
    inner = ["t"] if rng.random() < 0.5 else []
    study = {"defaults": some_defaults(rng, inner) + choice, "estimator": some_keys(rng), "reps": rng.randint(2, 9)}
    files = {
        "estimator/base.yaml": as_file(base),
        "estimator/part.yaml": as_file({"estimator": part} if package == "_global_" else part, package),
        f"estimator/{option}.yaml": as_file({"defaults": some_defaults(rng, ["base", entry]), **some_keys(rng)}),
        "study/t.yaml": as_file(
            *rng.choice([({"estimator": some_keys(rng)}, "_global_"), (some_keys(rng), "estimator")])
        ),
        "study/s.yaml": as_file(study | {"name": rng.choice(["plain", "r${reps}"])}, "_global_"),
        "primary.yaml": "defaults: [{estimator: base}, {study: null}]",
    }
    words = [] if choice else [f"estimator={option}"]
    for key in rng.sample(["estimator.a", "estimator.b", "estimator.deep", "estimator.deep.x"], rng.randint(0, 2)):
        value = rng.choice(["3", "1e-3", "'a b'", "null", "{x:7}", "{y:{z:8}}", "[1,2]", "false"])
        words.append(rng.choice([f"{key}={value}", f"++{key}={value}", f"++{key}={value}", f"~{key}"]))
    return files, ["study=s", *words, *rng.choice([[], ["reps=11"]])]


@pytest.mark.filterwarnings("ignore:.*_self_")
@pytest.mark.parametrize("seed", range(4))
def test_generated_configs_give_what_hydra_composes(tmp_path, seed):
    rng, equal, refused = random.Random(seed), 0, 0
    for _ in range(25):
        files, words = some_config(rng)
        write(tmp_path / "conf", files)
        try:
            with hydra.initialize_config_dir(str(tmp_path / "conf"), version_base=None):
                theirs = OmegaConf.to_container(hydra.compose("primary", words), resolve=True, throw_on_missing=True)
        except HydraException, OmegaConfBaseException:
            continue
        try:
            planned = plan(*words)
        except InputError as error:
            assert re.search(r"estimator\.\w+|\w\.yaml", str(error)), (files, words)
            refused += 1
            continue
        [(setting, cell)] = planned.cells()
        estimator = {"_target_": cell.estimator.target, **cell.estimator.keys}
        ours = {"estimator": estimator, "reps": setting.reps, "name": planned.name}
        assert json.dumps(ours, sort_keys=True) == json.dumps(theirs, sort_keys=True), (files, words)
        equal += 1
    assert equal >= 12 and equal >= 3 * refused


def test_a_list_for_a_nested_list_is_one_value(tmp_path):
    search = "_target_: sklearn.model_selection.GridSearchCV\nestimator: {_target_: sklearn.linear_model.Ridge}\n"
    files = {
        "conf/estimator/search.yaml": search + "param_grid: {alpha: [1, 2]}",
        "conf/study/mine.yaml": "estimator: search\nestimator.param_grid.alpha: [3, 4]",
    }
    write(tmp_path, files)
    [(setting, cell)] = plan("study=mine").cells()
    assert setting.keys(cell)["estimator.param_grid.alpha"] == [3, 4]
