number: 44
title: Convex, and Newton is IRLS
original: >-
  Fitting a logistic regression is a convex problem with no closed form. It is usually solved by Newton's method, which
  is IRLS, or by gradient descent.
statement: >-
  The logistic loss is convex. Newton's method and iteratively reweighted least squares take the same steps, and
  gradient descent ends at the same optimum.
identity: shrinklab.bench.books.shrinkage.identities.logistic.logistic_convex_irls
figure: shrinklab.bench.books.shrinkage.exhibits.logistic.logistic_convex_irls
