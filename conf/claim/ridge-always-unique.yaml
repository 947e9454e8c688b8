number: 12
title: Ridge always has one solution
statement: >-
  Any λ > 0 lifts every eigenvalue of XᵀX + λI to at least λ, so ridge has a single solution even with a duplicated
  column or more columns than rows.
identity: shrinklab.bench.books.shrinkage.identities.ridge.ridge_always_unique
