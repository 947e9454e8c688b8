number: 12
title: Ridge always has one solution
original: >-
  For λ > 0 the matrix XᵀX + λI has an inverse, so ridge has one solution even with highly collinear features or p > n.
statement: >-
  Any λ > 0 lifts every eigenvalue of XᵀX + λI to at least λ, so ridge has a single solution even with a duplicated
  column or more columns than rows.
identity: shrinklab.bench.books.shrinkage.identities.ridge.ridge_always_unique
figure: shrinklab.bench.books.shrinkage.exhibits.ridge.ridge_always_unique
