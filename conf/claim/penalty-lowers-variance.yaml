number: 6
title: A penalty trades variance for bias
statement: For ridge and the lasso, each rise in λ lowers the variance of the predictions, and the price is bias.
status: misstated
holds: For the two convex penalties, L2 and L1.
fails: For the L0 penalty. Keeping or dropping a borderline variable is a jump, so a moderate λ adds variance.
study:
  reps: 2000
  design: collinear
  design.n: 50
  design.p: 12
  design.rho: 0.5
  design.beta: alternating
  design.strength: 0.5
  design.fixed_x: true
  estimator: [ridge, lasso, best_subset]
  criterion: fixed
  criterion.lam: [0, 1, 3, 10, 30]
rule:
  - &falls
    says: The variance of ridge falls at each step of λ.
    test: trend
    measure: variance
    of: {estimator: ridge}
    along: criterion.lam
    direction: falls
  - <<: *falls
    says: The variance of the lasso falls at each step of λ.
    of: {estimator: lasso}
  - &biased
    says: At λ = 10, ridge is biased.
    test: bound
    measure: bias2
    of: {estimator: ridge, criterion.lam: 10}
    above: 0
  - <<: *biased
    says: At λ = 10, the lasso is biased.
    of: {estimator: lasso, criterion.lam: 10}
control:
  - <<: *falls
    says: The variance under the L0 penalty falls at each step of λ.
    of: {estimator: best_subset}
counter:
  - says: Under the L0 penalty, the variance is higher at λ = 3 than with no penalty.
    test: difference
    measure: variance
    at: {estimator: best_subset}
    of: {criterion.lam: 3}
    against: {criterion.lam: 0}
    above: 0
show:
  measures: [variance, bias2]
  rows: [measure, estimator]
  columns: [criterion.lam]
  plots:
    - {measure: variance, along: criterion.lam}
    - {measure: bias2, along: criterion.lam}
