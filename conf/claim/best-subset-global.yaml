number: 34
title: Best subset is never beaten
statement: >-
  Exhaustive search ranges over all 2^p subsets, so no other search finds a lower RSS with the same number of variables.
identity: shrinklab.bench.books.shrinkage.identities.subsets.best_subset_global
