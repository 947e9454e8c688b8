"""`design=table`, from the file to the summary."""

import shlex

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import plan, shrinklab, simulate, summary, write

from shrinklab.bench.cli.main import execute
from shrinklab.bench.common.errors import InputError
from shrinklab.simulations.designs.table import OwnTable

TABLE = ["design=table", "design.path=data.csv", "design.target=price"]


@pytest.fixture(autouse=True)
def frame(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"area": rng.normal(80, 20, 120), "noise": rng.normal(size=120), "town": rng.choice(["a", "b"], 120)}
    )
    frame["price"] = 0.1 * frame.area + 3 * (frame.town == "b") + rng.normal(size=120)
    frame.to_csv("data.csv", index=False)
    return frame


def test_splits_give_test_error_selection_frequency_and_a_corrected_se(tmp_path, frame):
    pd.concat([frame, frame[:2].assign(area=np.nan)]).to_csv("data.csv", index=False)
    words = [*TABLE, "estimator=forward", "criterion=bic,oracle", "reps=30"]
    done = shrinklab(tmp_path, "run", *words)
    assert "2 " in next(line for line in done.stderr.splitlines() if "missing" in line) and "oracle" in done.stderr
    [row], errors = summary(tmp_path).to_dict("records"), simulate(*words)[0][1]["test_mse"]
    assert row["test_mse"] == pytest.approx(1, abs=0.35) and "risk" not in row
    assert row["test_mse_se"] == pytest.approx(stats.sem(errors) * (1 + 30 * 30 / 90) ** 0.5)
    selection = pd.read_csv(tmp_path / "results/reports/sweep/selection.csv").set_index("feature").frequency
    assert selection["area"] == selection["town=b"] == 1 and selection["noise"] < 0.5


def test_results_follow_the_values_and_not_the_file(frame):
    def key(*words):
        return plan(*words, "estimator=ols").settings[0].cells[0].key

    clean = key(*TABLE)
    frame.to_parquet("same.parquet")
    frame.to_csv("european.csv", index=False, sep=";", decimal=",", encoding="utf-8-sig", lineterminator="\r\n")
    assert key("design.path=same.parquet", "design.target=Price") == clean
    assert key("design.path=european.csv", "design.target=price", "design.decimal=,") == clean
    with pytest.raises(InputError, match=r"design\.decimal"):
        key("design.path=european.csv", "design.target=price")
    frame.assign(noise=frame.noise.shift(fill_value=0.0)).to_csv("data.csv", index=False)
    assert key(*TABLE) != clean


def test_a_simulated_y_on_the_real_x_brings_back_bias_and_variance():
    found = simulate(*TABLE, "design.beta=[0.1,0,3]", "design.sigma=2", "estimator=ols", "reps=600")[0][1].estimates
    assert (
        abs(found["variance"].mean - 4 * 4 / 120) < 4 * found["variance"].se
        and abs(found["bias2"].mean) < 4 * found["bias2"].se
    )
    assert found["false_positives"].mean == 1
    with pytest.raises(InputError, match=r"design\.beta"):
        plan(*TABLE, "design.snr=2")


def test_a_text_target_means_classes():
    [(_, records)] = simulate("design.path=data.csv", "design.target=town", "estimator=lda", "reps=20")
    assert records.estimates["accuracy"].mean == pytest.approx(stats.norm.cdf(1.5), abs=0.06)
    np.testing.assert_allclose(records["accuracy"], 1 - records["test_error"])


def test_lda_fits_collinear_columns_and_a_failure_names_its_column(frame):
    frame.assign(twice=2 * frame.area + 1, odd=frame.area.where(frame.town == "a", 0) ** 2).to_csv(
        "data.csv", index=False
    )
    (_, lda), (_, qda) = simulate("design.path=data.csv", "design.target=town", "estimator=lda,qda", "reps=3")
    assert set(lda["status"]) == {"ok"} and "column odd is constant" in qda["message"][0]


def test_the_majority_rule_errs_on_the_share_of_the_rest():
    labels = ["common"] * 180 + [f"rare {letter}" for letter in "abcdefghij"] * 2
    pd.DataFrame({"x": np.random.default_rng(0).normal(size=200), "price": labels}).to_csv("data.csv", index=False)
    population = OwnTable(path="data.csv", target="price").population(rng := np.random.default_rng())
    assert {np.mean(population.draw(rng).held_out[1] != 0) for _ in range(50)} == {0.1}


def test_a_class_of_one_row_is_held_out_like_any_other(frame):
    frame.assign(town=["c", *frame.town[1:]]).to_csv("data.csv", index=False)
    [(_, records)] = simulate("design.path=data.csv", "design.target=town", "estimator=lda", "reps=40")
    assert np.isfinite(records["test_error"]).all()


def test_splitting_stops_where_the_tables_size_sets_the_precision(tmp_path):
    words = [*TABLE, "estimator=ols", "reps=50", "precision.measure=test_mse", "precision.se=0.001"]
    assert "cannot make up" in shrinklab(tmp_path, "run", *words).stderr and summary(tmp_path).reps[0] == 200


def test_every_problem_comes_at_once_with_a_command_that_works(tmp_path, frame):
    messy = frame.assign(
        **{"sold on": "2024-01-02", "owner": [f"Ms {'x' * i}" for i in range(120)], "cost (€)": frame.price * 2},
        rooms=[-999, *np.arange(119) % 4],
    )
    (tmp_path / "my data.csv").write_text("Houses\n\n" + messy.to_csv(index=False, sep=";", decimal=","), "utf-8")
    words = ["design.path=my data.csv", "design.target=prise", "design.drop=[noise]", "estimator=ols", "reps=3"]
    message = shrinklab(tmp_path, "run", *words, "--jobs", "1", "--out", "my out", status=2).stderr
    for cause in ("line 3", "'prise'", "'area'", "'sold on'", "'owner'", "'cost (€)'", "'rooms'"):
        assert cause in message
    program, *pasted = shlex.split(message.splitlines()[-1])
    assert program == "shrinklab"
    shrinklab(tmp_path, *pasted)
    assert set(pd.read_csv(tmp_path / "my out/reports/sweep/selection.csv").feature) == {"area", "town=b"}


NAMES = ["a b", "a,b", "x[1]", "f(x)", "it's", 'say "so"', "2024", "007", "1.50", "1e3", "日期", "null", "None", "true"]
NAMES += ["inf", "$(echo x)", "${a}", "a\\", "a\\'b", "\\${b}", "a=b", "#", "a!", "1_000", "-x", "{a:b}", "*"]


def pasted_plan(capsys, *words):
    assert execute(["run", *words]) == 2
    return plan(*shlex.split(capsys.readouterr().err.splitlines()[-1])[2:])


@pytest.mark.parametrize("names", [NAMES, *([name] for name in NAMES)], ids=["all", *NAMES])
def test_the_advised_drop_works_as_typed(frame, capsys, names):
    frame.assign(**dict.fromkeys(names, "2024-01-02")).to_csv("data.csv", index=False)
    assert pasted_plan(capsys, *TABLE, "estimator=ols").settings[0].features == ("area", "noise", "town=b")


def test_a_headerless_sheet_among_several_takes_one_command(frame, capsys):
    with pd.ExcelWriter("data.xlsx") as book:
        pd.DataFrame({"About": ["Houses"]}).to_excel(book, sheet_name="Read me")
        frame.to_excel(book, sheet_name="Sales, 2024", index=False, header=False)
    assert pasted_plan(capsys, "design.path=data.xlsx", "design.target=price").settings[0].features == ("1", "2", "3=b")


IMPUTING = {
    "conf/estimator/imputed.yaml": """
_target_: sklearn.pipeline.make_pipeline
_args_: [{_target_: sklearn.impute.SimpleImputer}, {_target_: sklearn.linear_model.LinearRegression}]
""",
    "conf/estimator/boosted.yaml": "_target_: sklearn.ensemble.HistGradientBoostingRegressor\nmax_iter: 10",
}


@pytest.mark.parametrize("gaps", [1, 20])
def test_missing_values_reach_an_estimator_that_accepts_them(tmp_path, frame, gaps):
    write(tmp_path, IMPUTING)
    frame.assign(noise=frame.noise.mask(frame.index < gaps)).to_csv("data.csv", index=False)
    words = [*TABLE, "estimator=imputed,boosted,ols", "reps=12"]
    assert "design.missing=keep" in plan(*words).notes[0]
    kept = plan(*words, "design.missing=keep")
    assert kept.settings[0].shape == (90, 3) and "estimator=ols with design.missing=keep" in kept.notes[-1]
    (_, imputed), (_, boosted) = simulate(*words, "design.missing=keep")
    assert imputed["test_mse"].mean() == pytest.approx(1, abs=0.35) and np.isfinite(boosted["test_mse"]).all()
    with pytest.raises(InputError, match=r"design\.missing=drop"):
        plan(*words, "design.missing=keep", "design.beta=first")
