number: 28
title: The lasso is a posterior mode
original: The lasso is the maximum a posteriori estimate under a Laplace prior on the coefficients.
statement: >-
  With noise of variance σ² and independent Laplace priors of scale b, the posterior mode is the lasso at λ = 2σ²/b. The
  posterior mean is not sparse.
identity: shrinklab.bench.books.shrinkage.identities.lasso.lasso_map
figure: shrinklab.bench.books.shrinkage.exhibits.lasso.lasso_map
