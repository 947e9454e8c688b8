number: 55
title: QDA pays off only with enough data
original: >-
  QDA is more flexible than LDA, but needs more data to be estimated stably. It is another trade of bias against
  variance.
statement: >-
  With one class's covariance twice the other's, LDA still beats QDA in small samples, and QDA overtakes it in large
  ones.
study:
  reps: 200
  design: unequal_covariance
  design.n: [30, 60, 120, 480, 2000]
  design.p: 10
  design.delta: 2
  design.balanced: true
  together:
    - {label: One covariance twice the other, design.ratio: 2}
    - {label: Equal covariances, design.ratio: 1}
  estimator: [lda, qda]
rule:
  - &small
    says: With one covariance twice the other and n = 30, QDA errs more than LDA.
    test: difference
    measure: excess_error
    at: {design.ratio: 2, design.n: 30}
    of: {estimator: qda}
    against: {estimator: lda}
    above: 0
  - &large
    says: With one covariance twice the other and n = 480, QDA errs less than LDA.
    test: difference
    measure: excess_error
    at: {design.ratio: 2, design.n: 480}
    of: {estimator: qda}
    against: {estimator: lda}
    below: 0
control:
  - <<: *small
    says: With equal covariances and n = 30, QDA errs more than LDA.
    at: {design.ratio: 1, design.n: 30}
  - <<: *large
    says: With equal covariances and n = 480, QDA errs less than LDA.
    at: {design.ratio: 1, design.n: 480}
flip:
  title: The sample size above which QDA beats LDA
  solve: >-
    design=unequal_covariance 'design.n=interval(30,1000)' design.p=10 design.delta=2 design.balanced=true
    design.ratio=1.5,2,3 estimator=lda,qda reps=100 solve.measure=excess_error solve.tolerance=0.15
vary: {design.delta: 1}
show:
  measures: [excess_error]
  rows: [case, estimator]
  columns: [design.n]
  plots:
    - {measure: excess_error, along: design.n}
