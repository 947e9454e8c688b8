number: 56
title: LDA is more efficient for Gaussian classes
original: If the classes are roughly normal, LDA is more efficient than logistic regression, and needs fewer rows.
statement: >-
  For Gaussian classes, LDA comes closer to the Bayes error than logistic regression does on the same data. The gain
  grows with the distance between the classes.
stops: The gain is slight when the classes overlap heavily.
study:
  reps: 1000
  design.n: 1000
  design.p: 5
  together:
    - {design: gaussian_classes, design.delta: [1, 2, 3, 4]}
    - {design: heavy_tailed_classes, design.nu: 3, design.delta: 3, reps: 300}
  estimator: [lda, logistic_mle]
rule:
  - &efficient
    says: At Δ = 3, LDA's excess error is under 90% of that of logistic regression.
    test: ratio
    measure: excess_error
    at: {design: gaussian_classes, design.delta: 3}
    of: {estimator: lda}
    against: {estimator: logistic_mle}
    below: 0.9
control:
  - <<: *efficient
    says: At Δ = 3 but with t classes (ν = 3), LDA's excess error is under 90% of that of logistic regression.
    at: {design: heavy_tailed_classes}
limit:
  - says: At Δ = 1, LDA's excess error is over 95% of that of logistic regression.
    test: ratio
    measure: excess_error
    at: {design.delta: 1}
    of: {estimator: lda}
    against: {estimator: logistic_mle}
    above: 0.95
show:
  measures: [excess_error]
  rows: [design, estimator]
  columns: [design.delta]
  plots:
    - {measure: excess_error, along: design.delta}
