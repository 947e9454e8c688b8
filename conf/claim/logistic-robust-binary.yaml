number: 61
title: Logistic regression and binary features
original: >-
  When the data are clearly not normal, as with binary features, logistic regression is usually more robust than LDA.
statement: >-
  Going from normal features to binary ones, with the same distance between the classes, costs LDA more than it costs
  logistic regression in most of these settings. Where it helps both methods, the smaller gain counts as the greater
  cost.
stops: >-
  The chapter's “usually” is needed. With features that are mostly zero in both classes, logistic regression is the one
  that loses more.
study:
  reps: 250
  design.p: 8
  estimator: [lda, logistic_mle]
  design.n: [200, 2000]
  # A normal counterpart has the same Mahalanobis distance: Δ² = Σ(q₁ − q₀)²/v, with v the mean of q(1 − q) over the classes.
  together:
    - {label: One dominant feature, design: binary_features, design.rates0: [[0.05, 0.3]], design.rates1: [[0.95, 0.7]]}
    - {label: One dominant feature, design: gaussian_classes, design.delta: 4.731}
    - {label: Rates 0.3 against 0.7, design: binary_features, design.rates0: 0.3, design.rates1: 0.7}
    - {label: Rates 0.3 against 0.7, design: gaussian_classes, design.delta: 2.469}
    - {label: Rates 0.2 against 0.5, design: binary_features, design.rates0: 0.2, design.rates1: 0.5}
    - {label: Rates 0.2 against 0.5, design: gaussian_classes, design.delta: 1.874}
    - {label: Rates 0.05 against 0.3, design: binary_features, design.rates0: 0.05, design.rates1: 0.3}
    - {label: Rates 0.05 against 0.3, design: gaussian_classes, design.delta: 1.971}
    - {label: Unequal priors, design: gaussian_classes, design.delta: 2.469, design.prior: 0.15, design.n: 200}
rule:
  - &robust
    says: In most of these settings, logistic regression loses less to the binary features than LDA does.
    test: difference
    measure: excess_error
    of: {estimator: logistic_mle}
    against: {estimator: lda}
    baseline: {design: gaussian_classes}
    below: 0
    most: true
control:
  - <<: *robust
    says: Making one normal class rare, which keeps LDA's assumptions, costs logistic regression less than LDA.
    at: {case: Unequal priors}
    baseline: {case: Rates 0.3 against 0.7, design: gaussian_classes}
limit:
  - <<: *robust
    says: With rates of 0.05 against 0.3 and n = 2000, logistic regression loses more than LDA.
    at: {case: Rates 0.05 against 0.3, design.n: 2000}
    below: null
    above: 0
    most: false
vary: {estimator.shrinkage: 0.1}
show:
  measures: [excess_error]
  rows: [case, design, design.n]
  columns: [estimator]
