number: 15
title: Ridge shrinks but never zeroes
original: Ridge shrinks all the coefficients together, and makes none of them exactly zero.
statement: >-
  As λ rises the norm of the ridge solution falls, and for continuous data no coefficient is exactly zero. A single
  coefficient may still grow.
status: conditional
holds: >-
  The coefficient vector as a whole shrinks at every step, and with probability one none of its entries is zero at a
  given λ.
fails: >-
  Not every coefficient shrinks. With correlated features ridge moves weight from one to another, so a coefficient can
  end up larger than under least squares.
identity: shrinklab.bench.books.shrinkage.identities.ridge.ridge_no_zeros
figure: shrinklab.bench.books.shrinkage.exhibits.ridge.ridge_no_zeros
