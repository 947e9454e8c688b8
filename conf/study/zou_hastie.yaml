title: "Zou and Hastie (2005): examples 1 and 2"
description: >-
  The lasso and ridge at n = 20, p = 8, AR(0.5) correlation and σ = 3, tuned on a validation set of 20. The published
  values are medians of 50 replications, and come from a replication script, not from the paper itself.
reps: 1000
design: collinear
design.n: 20
design.p: 8
design.rho: 0.5
design.sigma: 3
estimator: [lasso, ridge]
criterion: validation
together:
  - {label: "Example 1, sparse", design.beta: [[3, 1.5, 0, 0, 2]], design.strength: 1}
  - {label: "Example 2, dense", design.beta: dense, design.strength: 0.85}
table.measures: [risk_median, risk]
published:
  - &median
    where: {case: "Example 1, sparse", estimator: lasso}
    value: 3.06
    se: 0.31
    measure: risk_median
    source: Median of 50, from a replication script
  - {<<: *median, where: {case: "Example 1, sparse", estimator: ridge}, value: 4.49, se: 0.46}
  - {<<: *median, where: {case: "Example 2, dense", estimator: lasso}, value: 3.87, se: 0.38}
  - {<<: *median, where: {case: "Example 2, dense", estimator: ridge}, value: 2.84, se: 0.27}
