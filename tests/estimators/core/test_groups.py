"""Groups stay together, and nothing that is passed to `fit` is ignored."""

import numpy as np
import pytest
from estimators.support import classes, close, each, fitted, regression
from sklearn.model_selection import KFold, LeaveOneGroupOut

from shrinklab import estimators as sl
from shrinklab.estimators.core.tuning import Problem
from shrinklab.estimators.criteria.crowding import noise_variance

X, Y = regression()
GROUPS = np.arange(60) % 7


def held_out(problem, count):
    return [np.flatnonzero(np.isin(problem.X[:, 0], fold.X[:, 0])) for fold in problem.folds(problem.sample(), count)]


@pytest.mark.parametrize("groups", [None, np.arange(60)])
def test_rows_that_stand_alone_are_dealt_like_cards(groups):
    rows = np.random.default_rng(0).permutation(60)
    assert [fold.tolist() for fold in held_out(Problem(X, Y, groups=groups), 4)] == [
        sorted(rows[k::4]) for k in range(4)
    ]


@pytest.mark.parametrize("count", [2, 5, 7, 10])
def test_folds_keep_groups_whole(count):
    folds = held_out(Problem(X, Y, groups=np.array(list("abcdefg"))[GROUPS]), count)
    assert len(folds) == min(count, 7) and sorted(np.concatenate(folds)) == list(range(60))
    assert sum(len(set(GROUPS[fold])) for fold in folds) == 7


def test_folds_of_groups_are_shuffled_and_balanced_by_class():
    groups = np.arange(60) // 2
    y = (groups < 5).astype(int)
    seen = set()
    for seed in range(3):
        folds = held_out(Problem(X, y, 2, lambda seed=seed: np.random.default_rng(seed), groups=groups), 5)
        assert [np.bincount(y[fold]).tolist() for fold in folds] == [[10, 2]] * 5
        seen.add(tuple(folds[0]))
    assert len(seen) == 3


@each([sl.Ridge(), sl.Lasso()])
def test_loo_leaves_out_a_group(model):
    by_splitter = type(model)(folds=LeaveOneGroupOut()).fit(X, Y, groups=GROUPS)
    close(type(model)(criterion="loo").fit(X, Y, groups=GROUPS).path_.scores, by_splitter.path_.scores)


def test_copies_of_a_row_do_not_hide_the_noise():
    rows, y = regression(n=50, p=200)
    twice = np.tile(np.arange(50), 2)
    together, apart = Problem(rows[twice], y[twice], groups=twice), Problem(rows[twice], y[twice])
    assert noise_variance(together, together.sample()) > 10 * noise_variance(apart, apart.sample())


def test_groups_are_given_by_keyword():
    X, y = regression()
    with pytest.raises(TypeError, match="positional"):
        sl.Lasso().fit(X, y, None, np.arange(len(y)) % 5)


@each(
    [
        sl.Lasso(lam=1),
        sl.Stepwise(size=2),
        sl.Lasso(criterion="bic", sigma=1),
        sl.Lasso(folds=KFold(3)),
        sl.Lasso(folds=[(np.arange(30), np.arange(30, 60))]),
        sl.Streamwise(rule="alpha_investing"),
    ]
)
def test_groups_that_would_not_be_used_are_refused(model):
    with pytest.raises(ValueError, match="groups would not be used"):
        model.fit(X, Y, groups=GROUPS)


@each([sl.Lasso(), sl.Lasso(criterion="bic"), sl.Lasso(criterion="validation", lam=1), sl.LDA()])
def test_a_second_data_set_that_would_not_be_used_is_refused(model):
    rows, y = classes()
    with pytest.raises(ValueError, match="X_val and y_val would not be used"):
        model.fit(rows, y, X_val=rows, y_val=y)
    with pytest.raises(ValueError, match="both X_val and y_val"):
        model.fit(rows, y, y_val=y)
    fitted(model, rows, y)


@pytest.mark.parametrize(("groups", "message"), [(GROUPS[:9], "one label for each row"), (0 * GROUPS, "one group")])
@pytest.mark.parametrize("criterion", ["cv", "loo", "bic"])
def test_unusable_groups(groups, message, criterion):
    with pytest.raises(sl.FitError, match=message):
        sl.Ridge(criterion=criterion).fit(X, Y, groups=groups)
