number: 23
title: The lasso can have many solutions
statement: >-
  When an active column is duplicated, the lasso has many solutions, all with the same fitted values and L1 norm. The
  cause is dependence among the active columns, not p > n.
status: conditional
holds: With p > n there can be several solutions, as when an active column appears twice.
fails: >-
  Having p > n is neither enough nor needed. With continuous features the solution is almost surely unique however wide
  the data, and a duplicate spoils uniqueness with p < n too.
identity: shrinklab.bench.books.shrinkage.identities.lasso.lasso_nonunique
