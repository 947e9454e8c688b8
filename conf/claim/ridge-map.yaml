number: 19
title: Ridge is a posterior mode
original: Ridge is the maximum a posteriori estimate under a normal prior on the coefficients.
statement: >-
  With noise of variance σ² and independent N(0, τ²) priors on the slopes, the posterior mode is ridge at λ = σ²/τ².
identity: shrinklab.bench.books.shrinkage.identities.ridge.ridge_map
figure: shrinklab.bench.books.shrinkage.exhibits.ridge.ridge_map
