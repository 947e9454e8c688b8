number: 50
title: Wald intervals need n far above p
original: The MLE's approximate normality, and its standard errors, need far more rows than parameters.
statement: >-
  The standard errors of the logistic MLE can be trusted when n is far larger than p. As p/n grows the slopes are
  inflated, the intervals miss more often, and at last the MLE ceases to exist.
study:
  design: logistic_model
  design.n: 400
  design.s: ${round:${mul:0.5,${design.p}}}
  design.norm2: 5
  together:
    - {design.p: 4, reps: 3000}
    - {design.p: 40, reps: 600}
    - {design.p: 80, reps: 400}
    - {design.p: 120, reps: 300}
    - {design.p: 160, reps: 150}
  estimator: logistic_mle
  measure: [inflation]
rule:
  - &covers
    says: At p = 4, the 95% intervals cover within 0.02 of 95%.
    test: close
    measure: coverage
    of: {design.p: 4}
    to: 0.95
    within: 0.02
control:
  - <<: *covers
    says: At p = 80, the 95% intervals cover within 0.02 of 95%.
    of: {design.p: 80}
show:
  measures: [coverage, inflation, no_mle]
  rows: [design.p]
  columns: [measure]
  plots:
    - {measure: coverage, along: design.p}
