number: 27
title: Lasso recovery depends on the correlations
original: >-
  Whether the lasso finds the true features as n grows is not assured. It depends on how the features are correlated.
statement: >-
  The lasso finds the true features and their signs as n grows only if no other feature imitates them too well: the
  irrepresentable index ‖Σ₂₁Σ₁₁⁻¹sign(β₁)‖∞ must be below 1. The index depends on the signs of β as well as on Σ.
study:
  reps: 400
  design: irrepresentable
  design.n: [100, 1000, 10000]
  design.p: 3
  design.beta: [[2, 3]]
  together:
    - {label: Index 0 (opposite signs), design.rho: 0.6666666666666666, design.beta: [[-2, 3]]}
    - {label: Index 2/3, design.rho: 0.3333333333333333, reps: 600}
    - {label: Index 1, design.rho: 0.5}
    - {label: Index 4/3, design.rho: 0.6666666666666666}
  methods:
    - {label: "Lasso, λ = 2n^¾", estimator: lasso, criterion: fixed, criterion.lam: 2, criterion.power: 0.75}
    - {label: "Best subset, BIC", estimator: best_subset, criterion: bic}
rule:
  - &recovers
    says: With an index of 2/3 and n = 10,000, the lasso recovers the signs in over 90% of samples.
    test: bound
    measure: sign_recovery
    at: {estimator: lasso, design.n: 10000}
    of: {case: Index 2/3}
    above: 0.9
control:
  - <<: *recovers
    says: With an index of 4/3 and n = 10,000, the lasso recovers the signs in over 90% of samples.
    of: {case: Index 4/3}
show:
  measures: [sign_recovery]
  rows: [method, case]
  columns: [design.n]
  plots:
    - {measure: sign_recovery, along: design.n}
