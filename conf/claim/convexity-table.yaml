number: 9
title: Which objectives are convex
original: >-
  Ridge's problem is strictly convex. The lasso's is convex, perhaps not strictly, so a local minimum is global. That of
  subset selection is not convex.
statement: >-
  For λ > 0 the ridge objective is strictly convex and the lasso objective convex, even with more columns than rows, so
  a local minimum is global. The L0 objective is not convex.
identity: shrinklab.bench.books.shrinkage.identities.shrinkage.convexity_table
figure: shrinklab.bench.books.shrinkage.exhibits.shrinkage.convexity_table
