number: 35
title: What one step of each search does
original: >-
  A stepwise search weighs every candidate, adds or deletes the best, and refits all coefficients. A streamwise one
  considers each feature once. A stagewise step is much cheaper, as it regresses the residual on one feature and updates
  that coefficient alone.
statement: >-
  A stepwise step can take any remaining column, or delete any, and changes every active coefficient. Streamwise reads
  each column once and decides for good. A stagewise step is one simple regression, and changes one coefficient.
identity: shrinklab.bench.books.shrinkage.identities.subsets.search_step_mechanics
figure: shrinklab.bench.books.shrinkage.exhibits.subsets.search_step_mechanics
table: shrinklab.bench.books.shrinkage.exhibits.comparisons.search_strategies
