number: 51
title: With many features the MLE needs a penalty
original: When p is near n the estimate is very unstable even without perfect separation, and should be regularised.
statement: >-
  When p is a sizeable share of n, the logistic MLE is far from the truth even in samples where it exists, and an L2
  penalty removes much of its error. Its λ here is an oracle's: it is matched to the true ‖β‖².
study:
  reps: 400
  design: logistic_model
  design.n: 400
  design.p: [4, 20, 40, 80]
  design.s: ${round:${mul:0.5,${design.p}}}
  design.norm2: 5
  methods:
    - {label: MLE, estimator: logistic_mle}
    - {label: "L2, oracle λ = p/10", estimator: logistic, criterion: fixed, criterion.lam: "${mul:0.1,${design.p}}"}
  measure: [inflation]
rule:
  - &twice
    says: At p = 80, the MLE's squared error is over twice that of the penalised fit, in geometric mean.
    test: difference
    measure: coef_mse
    log: true
    at: {design.p: 80}
    of: {estimator: logistic_mle}
    against: {estimator: logistic}
    above: 0.6931471805599453  # ln 2
control:
  - <<: *twice
    says: At p = 4, the MLE's squared error is over twice that of the penalised fit, in geometric mean.
    at: {design.p: 4}
vary: {design.n: 500}
show:
  measures: [coef_mse, inflation]
  rows: [design.p]
  columns: [measure, method]
  plots:
    - {measure: coef_mse, along: design.p}
