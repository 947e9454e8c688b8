number: 14
title: Collinearity unsettles the weak directions
original: The instability that collinearity causes lies in just those directions of little variation.
statement: >-
  With collinear features, least squares is unstable along the direction in which the data vary least, and that is
  where ridge removes variance.
study:
  reps: 2000
  design.n: 50
  design.p: 2
  design.beta: [1, 1]
  design.strength: 1
  design.fixed_x: true
  together:
    - {label: Orthogonal, design: orthogonal}
    - {label: "ρ = 0.9", design: collinear, design.rho: 0.9, reps: 500}
    - {label: "ρ = 0.99", design: collinear, design.rho: 0.99}
  methods:
    - {label: OLS, estimator: ols}
    - {label: "Ridge, λ = 5", estimator: ridge, criterion: fixed, criterion.lam: 5}
  estimator.standardize: false
  measure: [directions]
rule:
  - &directions
    says: At ρ = 0.99, OLS has over ten times as much variance along the weak direction as along the strong one.
    test: ratio
    measure: weak_variance
    at: {case: "ρ = 0.99"}
    of: {estimator: ols}
    against: {estimator: ols, measure: strong_variance}
    above: 10
  - &methods
    <<: *directions
    says: At ρ = 0.99, OLS has over ten times as much variance along the weak direction as ridge has.
    against: {estimator: ridge}
control:
  - <<: *directions
    says: With orthogonal columns, OLS has over ten times as much variance along one direction as along the other.
    at: {case: Orthogonal}
  - <<: *methods
    says: With orthogonal columns, OLS has over ten times as much variance as ridge has.
    at: {case: Orthogonal}
show:
  measures: [strong_variance, weak_variance]
  rows: [case, method]
  columns: [measure]
