import shutil
from types import SimpleNamespace

import pytest
from bench.claims.running import FALSE, TRUE, shrinklab, write_claims

CLAIMS = "ridge-no-zeros,ridge-svd-shrinkage,lasso-corner-sparsity,mine,reversed,bounded,doubtful"


@pytest.fixture(scope="session")
def reproduced(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chapter")
    sides = {"status": "conditional", "holds": "On weekdays.", "fails": "On Sundays.", "control": FALSE}
    write_claims(
        folder,
        mine={"title": "<script>*x*</script>", "show": {"measures": ["test_mse"]}},
        reversed={"rule": FALSE},
        bounded=sides | {"counter": TRUE},
        doubtful=sides | {"counter": FALSE},
    )
    done = shrinklab(folder, "reproduce", CLAIMS, "reps=120", "seed=3", "criterion.sigma=known", "name=chapter")
    assert done.status == 0, done.err
    return SimpleNamespace(folder=folder, out=done.out)


@pytest.fixture
def copied(reproduced, tmp_path):
    return shutil.copytree(reproduced.folder, tmp_path / "copy")
