number: 18
title: Ridge is biased but consistent
original: Ridge is biased in a finite sample. If p is fixed and λ does not grow with n, it is still consistent.
statement: Ridge is biased at any finite sample size, but its error vanishes as n grows if p and λ stay fixed.
study:
  reps: 500
  design: collinear
  design.n: [50, 500, 5000]
  design.p: 5
  design.rho: 0.5
  design.beta: dense
  design.strength: 1
  estimator: ridge
  criterion: fixed
  methods:
    - {label: "λ = 0", criterion.lam: 0}
    - {label: "λ = 10", criterion.lam: 10}
    - {label: "λ = 0.2n", criterion.lam: 0.2, criterion.power: 1}
rule:
  - &biased
    says: At n = 50, the coefficients at λ = 10 are biased.
    test: bound
    measure: coef_bias2
    of: {method: "λ = 10", design.n: 50}
    above: 0
  - &falls
    says: At λ = 10, the coefficients' MSE falls at each step of n.
    test: trend
    measure: coef_mse
    of: {method: "λ = 10"}
    along: design.n
    direction: falls
  - &vanishes
    says: At λ = 10 and n = 5000, the coefficients' MSE is below 0.01.
    test: bound
    measure: coef_mse
    of: {method: "λ = 10", design.n: 5000}
    below: 0.01
control:
  - <<: *biased
    says: At n = 50, the coefficients at λ = 0 are biased.
    of: {method: "λ = 0", design.n: 50}
    group: unpenalised
  - <<: *falls
    says: With λ = 0.2n, the coefficients' MSE falls at each step of n.
    of: {method: "λ = 0.2n"}
    group: growing
  - <<: *vanishes
    says: With λ = 0.2n and n = 5000, the coefficients' MSE is below 0.01.
    of: {method: "λ = 0.2n", design.n: 5000}
    group: growing
show:
  measures: [coef_mse, coef_bias2]
  rows: [measure, method]
  columns: [design.n]
  plots:
    - {measure: coef_mse, along: design.n}
