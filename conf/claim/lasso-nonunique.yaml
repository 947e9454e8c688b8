number: 23
title: The lasso can have many solutions
original: When p > n, the lasso's solution may not be unique.
statement: >-
  With p > n and an active column duplicated, the lasso has many solutions, all with the same fitted values and L1 norm.
stops: >-
  The chapter's “may” is needed. With continuous features the solution is almost surely unique, however wide the data.
identity: shrinklab.bench.books.shrinkage.identities.lasso.lasso_nonunique
figure: shrinklab.bench.books.shrinkage.exhibits.lasso.lasso_nonunique
