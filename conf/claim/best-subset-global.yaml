number: 34
title: Best subset is never beaten
original: Trying all 2^p subsets gives the global optimum, but is practical only for small p.
statement: >-
  Best subset finds each of the 2^p subsets when it is the truth, and no other search finds a lower RSS with the same
  number of variables.
identity: shrinklab.bench.books.shrinkage.identities.subsets.best_subset_global
figure: shrinklab.bench.books.shrinkage.exhibits.subsets.best_subset_global
