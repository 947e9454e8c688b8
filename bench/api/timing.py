"""Timing our fits beside the peers."""

from collections.abc import Sequence

import pandas as pd
from threadpoolctl import threadpool_limits

from shrinklab.bench.benchmark.cases import CASES
from shrinklab.bench.benchmark.fits import installed_libraries, time_case
from shrinklab.bench.benchmark.work import WORK
from shrinklab.bench.common.errors import unknown


def time_fits(work: Sequence[str] = (), *, python: Sequence[str] = (), seed: int = 0) -> pd.DataFrame:
    """Time our classes beside the peers that are installed, on one thread, as `shrinklab benchmark` does.

    Parameters
    ----------
    work : sequence of str, or str
        Such as "lasso" or "lda"; by default all.
    python : sequence of str
        Other interpreters that have peers.
    seed : int
        Of the data.

    Returns
    -------
    pandas.DataFrame
        A row for each case: `work`, `n`, `p`, our `seconds`, the fastest `peer`, the `ratio` of its time to ours at
        equal accuracy, and the peers whose objective we are `worse_than`.

    Examples
    --------
    >>> from shrinklab.bench import InputError, time_fits
    >>> try:
    ...     time_fits("laso")
    ... except InputError as error:
    ...     print(str(error)[:47])
    Unknown benchmark 'laso'. Did you mean 'lasso'?
    """
    wanted = [work] if isinstance(work, str) else list(work or WORK)
    for word in set(wanted) - WORK.keys():
        raise unknown("benchmark", word, WORK)
    libraries = installed_libraries(python)
    with threadpool_limits(1):
        timings = [time_case(case, libraries, seed) for case in CASES if case.work in wanted]
    rows = (
        (
            one.case.title,
            one.case.n,
            one.case.p,
            one.seconds,
            one.as_accurate["peer"] if one.as_accurate else None,
            one.ratio,
            one.worse_than,
        )
        for one in timings
    )
    return pd.DataFrame(rows, columns=["work", "n", "p", "seconds", "peer", "ratio", "worse_than"])
