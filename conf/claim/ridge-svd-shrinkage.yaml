number: 13
title: Ridge shrinks weak directions most
original: >-
  For centred X, ridge scales each principal direction by d²/(d² + λ), and so shrinks most where the data vary least.
statement: >-
  Ridge multiplies the response's component along principal direction j by d_j²/(d_j² + λ). The factor rises with the
  singular value d_j, and is 1 without a penalty.
identity: shrinklab.bench.books.shrinkage.identities.ridge.ridge_svd_shrinkage
figure: shrinklab.bench.books.shrinkage.exhibits.penalties.singular_values
