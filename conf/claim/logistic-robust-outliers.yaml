number: 60
title: Logistic regression and outliers
statement: >-
  Logistic regression errs less than LDA when the training data hold distant points on the correct side of the
  boundary.
status: conditional
holds: For distant clusters of outliers, above all on the correct side, which the logistic loss all but ignores.
fails: For flipped labels and for outliers that lie along the boundary, where LDA does better.
study:
  reps: 400
  design: outliers
  design.n: 200
  design.p: 5
  design.delta: [2, 4]
  together:
    - {label: No outliers, design.share: 0}
    - {label: "5% far on the correct side", design.kind: far, reps: 1000}
    - {label: "2% far on the wrong side", design.kind: wrong_side, design.share: 0.02}
    - {label: "5% far on the wrong side", design.kind: wrong_side}
    - {label: "5% near on the wrong side", design.kind: wrong_side, design.distance: 3}
    - {label: "5% with ten times the noise", design.kind: noisy}
    - {label: "5% moved along the boundary", design.kind: sideways}
    - {label: "5% of labels flipped", design.kind: flipped, reps: 1000}
  estimator: [lda, logistic_mle]
rule:
  - &robust
    says: With 5% of the points far on the correct side and Δ = 2, LDA errs more than logistic regression.
    test: difference
    measure: excess_error
    at: {case: "5% far on the correct side", design.delta: 2}
    of: {estimator: lda}
    against: {estimator: logistic_mle}
    above: 0
control:
  - <<: *robust
    says: With 5% of the labels flipped and Δ = 2, LDA errs more than logistic regression.
    at: {design.kind: flipped, design.delta: 2}
counter:
  - says: With 5% of the labels flipped, LDA errs less than logistic regression at both distances.
    test: difference
    measure: excess_error
    at: {design.kind: flipped}
    of: {estimator: lda}
    against: {estimator: logistic_mle}
    below: 0
show:
  measures: [excess_error]
  rows: [case]
  columns: [design.delta, estimator]
  plots:
    - {measure: excess_error, along: design.delta}
