number: 58
title: LDA handles several classes
original: LDA handles more than two classes naturally.
statement: >-
  With three Gaussian classes in a row LDA comes close to the Bayes error, while least squares on class indicators
  loses the middle class.
study:
  reps: 200
  design: gaussian_classes
  design.classes: 3
  design.n: 300
  design.p: 2
  design.delta: 4
  design.balanced: true
  estimator: [lda, indicator_regression]
rule:
  - &near
    says: LDA's error rate is within 0.003 of the Bayes error.
    test: close
    measure: excess_error
    of: {estimator: lda}
    to: 0
    within: 0.003
control:
  - <<: *near
    says: The error rate of least squares on indicators is within 0.003 of the Bayes error.
    of: {estimator: indicator_regression}
show:
  measures: [accuracy, bayes_error, excess_error]
  rows: [estimator]
  columns: [measure]
