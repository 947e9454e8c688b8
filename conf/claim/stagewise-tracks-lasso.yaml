number: 39
title: Small stagewise steps follow the lasso
statement: >-
  As its steps shrink, stagewise regression traces the lasso's path, provided that no lasso coefficient turns back
  towards zero on the way.
status: conditional
holds: In samples where every lasso coefficient grows steadily along the path.
fails: In samples where one turns back. No step is small enough to close that gap.
study:
  reps: 500
  design: collinear
  design.n: 60
  design.p: 10
  design.rho: 0.5
  design.beta: [1, -0.9, 0.8, -0.7, 0.6, -0.5, 0.4, -0.3, 0.2, -0.1]
  design.strength: 1
  estimator: stagewise
  estimator.n_points: 1000
  # Here ‖w_OLS‖₁ is about 3.5 SDs of y, so each row's steps add up to that norm.
  methods:
    - {label: "1,000 steps", estimator.epsilon: 3.5e-3, estimator.max_steps: 1000}
    - {label: "10,000 steps", estimator.epsilon: 3.5e-4, estimator.max_steps: 10000}
    - {label: "100,000 steps", estimator.epsilon: 3.5e-5, estimator.max_steps: 100000}
  criterion: fixed
  criterion.lam: 0
  measure: [lasso_gap]
rule:
  - &tracks
    says: With 100,000 steps and a monotone lasso path, the gap is below 0.001 of the largest coefficient.
    test: bound
    measure: gap_if_monotone
    of: {estimator.max_steps: 100000}
    below: 0.001
control:
  - <<: *tracks
    says: With 100,000 steps and a lasso path that is not monotone, the gap is below 0.001 of the largest coefficient.
    measure: gap_otherwise
counter:
  - says: With 100,000 steps and a lasso path that is not monotone, the gap stays above 0.001 of the largest coefficient.
    test: bound
    measure: gap_otherwise
    of: {estimator.max_steps: 100000}
    above: 0.001
show:
  measures: [gap_if_monotone, gap_otherwise, monotone]
  rows: [method]
  columns: [measure]
