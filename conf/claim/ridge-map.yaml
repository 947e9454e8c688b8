number: 19
title: Ridge is a posterior mode
statement: >-
  With noise of variance σ² and independent N(0, τ²) priors on the slopes, the posterior mode is ridge at λ = σ²/τ².
identity: shrinklab.bench.books.shrinkage.identities.ridge.ridge_map
