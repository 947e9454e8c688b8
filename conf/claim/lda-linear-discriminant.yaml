number: 52
title: One covariance, a linear rule
original: >-
  With normal classes that share a covariance the quadratic terms cancel, so each discriminant is linear and each
  boundary a hyperplane.
statement: >-
  For Gaussian classes with a shared covariance, the softmax of the linear discriminants is the Bayes posterior, so the
  log-odds between any two classes are affine in x.
identity: shrinklab.bench.books.shrinkage.identities.discriminant.lda_linear_discriminant
figure: shrinklab.bench.books.shrinkage.exhibits.discriminant.lda_linear_discriminant
