number: 61
title: Logistic regression and binary features
statement: >-
  With binary features of which one dominates, and plenty of data, logistic regression errs less than LDA, which gives
  that feature too much weight.
status: conditional
holds: When the features differ greatly in strength and the sample is large.
fails: >-
  Often when they are equally informative, although the logistic model is exactly right: in small samples of common
  features, and in larger samples of rare ones.
study:
  reps: 400
  design: binary_features
  design.n: [50, 200, 2000]
  design.p: 8
  together:
    # At n = 50 the dominant feature is often constant within the classes, and LDA is then undefined.
    - {label: One dominant feature, design.rates0: [[0.05, 0.3]], design.rates1: [[0.95, 0.7]], design.n: [200, 2000]}
    - {label: All rates 0.3 against 0.7, design.rates0: 0.3, design.rates1: 0.7, design.n: 50, reps: 1000}
    - {label: All rates 0.3 against 0.7, design.rates0: 0.3, design.rates1: 0.7, design.n: [200, 2000]}
    - {label: All rates 0.2 against 0.5, design.rates0: 0.2, design.rates1: 0.5}
    - {label: All rates 0.05 against 0.3, design.rates0: 0.05, design.rates1: 0.3}
  estimator: [lda, logistic_mle]
rule:
  - &robust
    says: With one dominant feature and n = 2000, LDA errs more than logistic regression.
    test: difference
    measure: excess_error
    at: {case: One dominant feature, design.n: 2000}
    of: {estimator: lda}
    against: {estimator: logistic_mle}
    above: 0
control:
  - <<: *robust
    says: With equally informative features and n = 50, LDA errs more than logistic regression.
    at: {case: All rates 0.3 against 0.7, design.n: 50}
counter:
  - says: With equally informative features and n = 50, LDA errs less than logistic regression.
    test: difference
    measure: excess_error
    at: {case: All rates 0.3 against 0.7, design.n: 50}
    of: {estimator: lda}
    against: {estimator: logistic_mle}
    below: 0
show:
  measures: [excess_error]
  rows: [case, estimator]
  columns: [design.n]
  plots:
    - {measure: excess_error, along: design.n}
