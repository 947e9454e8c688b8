number: 24
title: The lasso keeps at most n variables
statement: >-
  With continuous features and p > n, the lasso's largest support along its whole path is n, or n − 1 with an intercept.
status: conditional
holds: >-
  The bound holds, and is reached, wherever the solution is unique and is computed exactly. An intercept lowers it by
  one.
fails: >-
  With duplicate columns only some of the solutions obey it. A solver that stops early can also return more than n
  non-zeros.
identity: shrinklab.bench.books.shrinkage.identities.lasso.lasso_at_most_n
