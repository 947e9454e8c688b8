"""What Windows needs, as far as it can be tried anywhere: no fork, and no UTF-8 locale."""

from support import NO_MLFLOW, shrinklab, summary, write

NO_FORK = """
import os
from sklearn.linear_model import LinearRegression
from shrinklab.bench.execution import child

child._START_METHOD = "loky"
IMPORTED_IN = os.getpid()

class Crashing(LinearRegression):
    def fit(self, X, y):
        assert os.getpid() == IMPORTED_IN
        if X[0, 0] == CRASH_AT:
            os._exit(3)
        return super().fit(X, y)
"""


def test_a_crash_costs_only_its_fit_where_there_is_no_fork(tmp_path):
    words = ["run", "reps=6", "curves=false", "--jobs=1"]
    shrinklab(tmp_path, *words, "estimator=ols", "name=plain")
    shrinklab(tmp_path, "replay", "plain", "--rep", "2", "--save", "bad.csv")
    first_value = (tmp_path / "bad.csv").read_text().splitlines()[1].partition(",")[0]
    files = {"mine.py": NO_FORK.replace("CRASH_AT", first_value), "conf/estimator/mine.yaml": "_target_: mine.Crashing"}
    write(tmp_path, files)
    assert "exited with status 3" in shrinklab(tmp_path, *words, "estimator=mine,ols", "timeout=3600").stderr
    assert (
        summary(tmp_path).n_failed.tolist() == [1, 0]
        and summary(tmp_path).risk[1] == summary(tmp_path, "plain").risk[0]
    )


def test_tables_sent_to_a_file_are_utf8_whatever_the_locale(tmp_path):
    ascii_only = NO_MLFLOW | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "Bias²" in shrinklab(tmp_path, "run", "estimator=ols", "reps=3", "--jobs=1", env=ascii_only).stdout
