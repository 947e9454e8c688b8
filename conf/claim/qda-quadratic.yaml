number: 54
title: A covariance for each class, a quadratic rule
original: >-
  With a covariance for each class the boundary is a quadric, and the covariance parameters grow from p(p + 1)/2 to K
  times as many.
statement: >-
  With a covariance for each class, the log-odds of class k against l are quadratic with Hessian Σ_l⁻¹ − Σ_k⁻¹. The
  covariance parameters grow from p(p + 1)/2 to K times that.
identity: shrinklab.bench.books.shrinkage.identities.discriminant.qda_quadratic
figure: shrinklab.bench.books.shrinkage.exhibits.classifiers.decision_boundaries
table: shrinklab.bench.books.shrinkage.exhibits.comparisons.classifiers
