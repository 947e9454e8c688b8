number: 38
title: Stagewise takes more steps
original: Stagewise regression often needs more steps than stepwise selection to converge.
statement: >-
  Stepwise search reaches least squares in at most p steps. Stagewise regression refits nothing, so it needs more unless
  the columns are orthogonal.
study:
  reps: 100
  design.n: 60
  design.p: 10
  design.beta: [1, -0.9, 0.8, -0.7, 0.6, -0.5, 0.4, -0.3, 0.2, -0.1]
  design.strength: 1
  together:
    - {label: Exactly orthogonal, design: orthogonal}
    - {label: "ρ = 0", design: collinear, design.rho: 0}
    - {label: "ρ = 0.5", design: collinear, design.rho: 0.5}
    - {label: "ρ = 0.9", design: collinear, design.rho: 0.9}
  estimator: [stagewise, forward]
  estimator.max_steps: 20000
  criterion: fixed
  criterion.lam: 0
  measure: [steps]
rule:
  - &more
    says: At each correlation, stagewise takes more than p = 10 steps to close all but a millionth of the gap in RSS.
    test: bound
    measure: steps
    of: {estimator: stagewise, design: collinear}
    above: 10
control:
  - <<: *more
    says: With exactly orthogonal columns, stagewise takes more than 10 steps.
    of: {estimator: stagewise, design: orthogonal}
show:
  measures: [steps]
  rows: [case]
  columns: [estimator]
  plots:
    - {measure: steps, along: design.rho}
