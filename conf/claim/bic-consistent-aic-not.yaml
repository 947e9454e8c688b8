number: 33
title: BIC is consistent and AIC is not
statement: >-
  As n grows, BIC settles on the true subset, while AIC keeps a steady chance of adding false features. With little
  data and faint effects, BIC has no such advantage.
implied: true
study:
  reps: 1000
  design: independent
  design.p: 10
  together:
    - {label: 3 clear effects, design.beta: first, design.s: 3, design.strength: 1, design.n: [50, 500, 5000]}
    - {label: 10 faint effects, design.beta: dense, design.strength: 0.25, design.n: 100}
  estimator: best_subset
  criterion: [aic, bic]
  criterion.sigma: full
rule:
  - &bic
    says: At n = 5000, BIC finds exactly the true subset in over 90% of samples.
    test: bound
    measure: exact_recovery
    at: {design.n: 5000}
    of: {criterion: bic}
    above: 0.9
  - &aic
    says: At n = 5000, AIC finds exactly the true subset in under half of the samples.
    test: bound
    measure: exact_recovery
    at: {design.n: 5000}
    of: {criterion: aic}
    below: 0.5
control:
  - <<: *bic
    says: With ten faint effects and n = 100, BIC finds exactly the true subset in over 90% of samples.
    at: {case: 10 faint effects}
  - <<: *aic
    says: With ten faint effects and n = 100, AIC finds exactly the true subset in under half of the samples.
    at: {case: 10 faint effects}
vary: {design.p: 8}
show:
  measures: [exact_recovery, risk]
  rows: [case, design.n]
  columns: [measure, criterion]
  plots:
    - {measure: exact_recovery, along: design.n}
