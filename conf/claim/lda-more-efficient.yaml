number: 56
title: LDA is more efficient for Gaussian classes
statement: >-
  For Gaussian classes that lie well apart, LDA comes closer to the Bayes error than logistic regression does on the
  same data.
status: conditional
holds: When the classes are well separated. The gain grows with the distance Δ between them.
fails: When the classes overlap heavily, where the two methods are all but the same.
study:
  reps: 1000
  design: gaussian_classes
  design.n: 1000
  design.p: 5
  design.delta: [1, 2, 3, 4]
  estimator: [lda, logistic_mle]
rule:
  - &efficient
    says: At Δ = 3, LDA's excess error is under 90% of that of logistic regression.
    test: ratio
    measure: excess_error
    at: {design.delta: 3}
    of: {estimator: lda}
    against: {estimator: logistic_mle}
    below: 0.9
control:
  - <<: *efficient
    says: At Δ = 1, LDA's excess error is under 90% of that of logistic regression.
    at: {design.delta: 1}
counter:
  - says: At Δ = 1, LDA's excess error is over 95% of that of logistic regression.
    test: ratio
    measure: excess_error
    at: {design.delta: 1}
    of: {estimator: lda}
    against: {estimator: logistic_mle}
    above: 0.95
show:
  measures: [excess_error]
  rows: [estimator]
  columns: [design.delta]
  plots:
    - {measure: excess_error, along: design.delta}
