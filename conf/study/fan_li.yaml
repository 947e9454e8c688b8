title: "Fan and Li (2001), example 4.1"
description: >-
  Penalties and best subset at β = (3, 1.5, 0, 0, 2, 0, 0, 0) with AR(0.5) correlation, beside least squares on all the
  features and on the true ones. Their model error is our risk, and the first column is their median relative model
  error, as a ratio. There are 5 true zeros. Their model has no intercept, so these fits have none.
reps: 1000
design: collinear
design.p: 8
design.rho: 0.5
design.beta: [3, 1.5, 0, 0, 2]
estimator.fit_intercept: false
together:
  - {label: "n = 40, σ = 3", design.n: 40, design.sigma: 3}
  - {label: "n = 40, σ = 1", design.n: 40, design.sigma: 1}
  - {label: "n = 60, σ = 1", design.n: 60, design.sigma: 1}
methods:
  - {estimator: scad, criterion: [cv, gcv, bic], criterion.folds: 5}
  - {estimator: [mcp, lasso, ridge], criterion: cv, criterion.folds: 5}
  - {estimator: best_subset, criterion: bic}
  - {estimator: [ols, true_support]}
measure: [risk_over_ols, zeros]
table.measures: [risk_over_ols_median, correct_zeros, incorrect_zeros]
