number: 34
title: No search beats best subset's RSS
original: Trying all 2^p subsets gives the global optimum, but is practical only for small p.
statement: >-
  Without noise, best subset finds whichever of the 2^p subsets is the truth. With noise, no other search finds a lower
  RSS with the same number of variables.
identity: shrinklab.bench.books.shrinkage.identities.subsets.best_subset_global
figure: shrinklab.bench.books.shrinkage.exhibits.subsets.best_subset_global
