number: 53
title: The divisor n − K is unbiased
statement: Dividing the scatter within the classes by n − K, and not by n, gives an unbiased estimate of the covariance.
implied: true
study:
  design: gaussian_classes
  design.classes: 3
  design.p: 2
  design.balanced: true
  together:
    - {design.n: 15, reps: 4000}
    - {design.n: 60, reps: 500}
  estimator: lda
  measure: [pooled_variance]
rule:
  - &unbiased
    says: With three classes of five points, the divisor n − K gives a mean variance within 0.04 of the true 1.
    test: close
    measure: pooled_variance
    of: {design.n: 15}
    to: 1
    within: 0.04
control:
  - <<: *unbiased
    says: With three classes of five points, the divisor n gives a mean variance within 0.04 of the true 1.
    measure: pooled_variance_n
show:
  measures: [pooled_variance, pooled_variance_n]
  rows: [design.n]
  columns: [measure]
