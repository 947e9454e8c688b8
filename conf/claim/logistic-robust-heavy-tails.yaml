number: 59
title: Logistic regression and heavy tails
statement: Logistic regression errs less than LDA when the tails are very heavy and the classes overlap.
status: conditional
holds: For t classes with three degrees of freedom or fewer that overlap a good deal.
fails: For milder tails and for classes that lie well apart, where the order is often the reverse.
study:
  reps: 1000
  design: heavy_tailed_classes
  design.n: 200
  design.p: 5
  together:
    - {design.delta: 2, design.nu: 3, reps: 1500}
    - {design.delta: 2, design.nu: [2, 5, 10]}
    - {design.delta: 4, design.nu: [2, 3, 5, 10]}
  estimator: [lda, logistic_mle]
rule:
  - &robust
    says: At ν = 3 and Δ = 2, LDA errs more than logistic regression.
    test: difference
    measure: excess_error
    at: {design.nu: 3, design.delta: 2}
    of: {estimator: lda}
    against: {estimator: logistic_mle}
    above: 0
control:
  - <<: *robust
    says: At ν = 5 and Δ = 4, LDA errs more than logistic regression.
    at: {design.nu: 5, design.delta: 4}
counter:
  - says: At ν = 5 and Δ = 4, LDA errs less than logistic regression.
    test: difference
    measure: excess_error
    at: {design.nu: 5, design.delta: 4}
    of: {estimator: lda}
    against: {estimator: logistic_mle}
    below: 0
show:
  measures: [excess_error]
  rows: [design.delta, estimator]
  columns: [design.nu]
  plots:
    - {measure: excess_error, along: design.nu}
