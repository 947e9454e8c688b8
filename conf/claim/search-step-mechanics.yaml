number: 35
title: What one step of each search does
statement: >-
  A forward step scores every remaining column and refits, leaving the residual orthogonal to the active ones.
  Streamwise decides on each column once and for good, and a stagewise step changes one coefficient.
identity: shrinklab.bench.books.shrinkage.identities.subsets.search_step_mechanics
table: shrinklab.bench.books.shrinkage.exhibits.comparisons.search_strategies
