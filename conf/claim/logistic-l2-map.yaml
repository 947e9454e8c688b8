number: 49
title: A Gaussian prior restores a finite fit
original: >-
  The remedy for separable data is regularisation. An L2 penalty gives the posterior mode under a normal prior, and a
  single finite maximum.
statement: >-
  With a N(0, τ²I) prior on all of w, intercept included, the posterior has one finite mode even on separable data. It
  is the L2-penalised fit at λ = 1/(2τ²).
identity: shrinklab.bench.books.shrinkage.identities.logistic.logistic_l2_map
figure: shrinklab.bench.books.shrinkage.exhibits.logistic.logistic_l2_map
