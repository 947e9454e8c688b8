number: 44
title: Convex, and Newton is IRLS
statement: >-
  The logistic loss is convex. Newton's method and iteratively reweighted least squares take the same steps, and
  gradient descent ends at the same optimum.
identity: shrinklab.bench.books.shrinkage.identities.logistic.logistic_convex_irls
