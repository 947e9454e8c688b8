number: 24
title: The lasso keeps at most n variables
original: When p > n, where its solution may not be unique, the lasso selects at most n features.
statement: >-
  With continuous features and p > n, the lasso's largest support along its whole path is n, or n − 1 with an intercept.
status: conditional
holds: Wherever the solution is unique, as it is for continuous features. An intercept lowers the bound by one.
fails: >-
  Where the solution is not unique, as with duplicate columns. Some solution then obeys the bound, but others need not.
identity: shrinklab.bench.books.shrinkage.identities.lasso.lasso_at_most_n
figure: shrinklab.bench.books.shrinkage.exhibits.lasso.lasso_at_most_n
