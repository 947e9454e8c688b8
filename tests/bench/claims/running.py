"""Running the command in this process, on claims that cost little."""

import contextlib
import io
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pandas as pd
import yaml

from shrinklab.bench.cli.main import execute
from shrinklab.bench.planning import plugins
from shrinklab.bench.tracking import logger

STUDY = {
    "design": "independent",
    "design.n": [30, 60, 120],
    "design.s": 2,
    "estimator": ["ols", "lasso"],
    "criterion": "bic",
}
OLS_IS_WORSE = {"test": "difference", "measure": "risk", "of": {"estimator": "ols"}, "against": {"estimator": "lasso"}}
TRUE, FALSE = OLS_IS_WORSE | {"above": 0}, OLS_IS_WORSE | {"below": 0}


def write_claims(folder, **claims):
    (folder / "conf" / "claim").mkdir(parents=True)
    for name, keys in claims.items():
        content = {"statement": "Least squares is worse.", "study": STUDY, "rule": TRUE} | keys
        (folder / "conf" / "claim" / f"{name}.yaml").write_text(yaml.safe_dump(content))


def shrinklab(folder, *words):
    """MLflow is left out."""
    out, err = io.StringIO(), io.StringIO()
    with (
        contextlib.chdir(folder),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        mock.patch.object(logger, "Tracker"),
        mock.patch.object(logger.RunLogger, "finish"),
        mock.patch.dict("os.environ", COLUMNS="80"),
    ):
        status = execute([*words, *(["--jobs=1"] if words[0] == "reproduce" else [])])
    plugins.forget()
    return SimpleNamespace(status=status, out=out.getvalue(), err=err.getvalue())


def report_folder(folder):
    """The chapter's, or else that of the part of it that was run."""
    return min(
        (Path(folder) / "results" / "reports").glob("chapter*"), default=Path(folder) / "results/reports/chapter"
    )


def verdicts(folder):
    return pd.read_csv(report_folder(folder) / "claims.csv", dtype={"section": str}).set_index("id", drop=False)


def claim_text(folder, claim):
    """The claim's own section of the Markdown report."""
    return (report_folder(folder) / "report.md").read_text().split(f'<a id="claim-{claim}"></a>')[1].split("<a id=")[0]
