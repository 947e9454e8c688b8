number: 17
title: The lasso wins when few effects are large
statement: The lasso predicts better than ridge when a few features have strong effects and the rest have none.
implied: true
study:
  reps: 200
  design: independent
  design.n: 100
  design.p: 50
  together:
    - {label: 3 strong effects, design.s: 3, design.norm2: 2}
    - {label: 3 faint effects, design.s: 3, design.norm2: 0.1}
    - {label: 50 small effects, design.s: 50, design.norm2: 2}
  estimator: [ridge, lasso]
  estimator.n_lams: 50
  criterion: cv
  criterion.folds: 5
rule:
  - &lasso
    says: With 3 strong effects among 50 features, the lasso has a lower risk than ridge.
    test: difference
    measure: risk
    at: {case: 3 strong effects}
    of: {estimator: ridge}
    against: {estimator: lasso}
    above: 0
control:
  - <<: *lasso
    says: With the same signal spread over all 50 features, the lasso has a lower risk than ridge.
    at: {case: 50 small effects}
show:
  measures: [risk]
  rows: [case]
  columns: [estimator]
