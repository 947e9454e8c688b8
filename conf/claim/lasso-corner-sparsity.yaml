number: 21
title: A tight L1 budget lands on a corner
original: >-
  The growing ellipse of the RSS easily meets the L1 region first at a corner, where some coefficients are zero. It
  generally meets the round L2 region off the axes.
statement: >-
  Under a tight budget on the L1 norm the solution usually lies on a corner, where a coefficient is exactly zero. A
  budget on the L2 norm has no corners, and gives no zeros.
study:
  reps: 2000
  design: independent
  design.n: 50
  design.p: 2
  design.beta: [1, 0.3]
  design.strength: 1
  estimator: [lasso, ridge]
  estimator.n_lams: 20
  criterion: budget
  criterion.fraction: [0.2, 0.5, 0.95]
  measure: [has_zero]
rule:
  - &corner
    says: With a fifth of the least-squares norm to spend, the lasso has an exact zero in most samples.
    test: bound
    measure: has_zero
    of: {estimator: lasso, criterion.fraction: 0.2}
    above: 0.5
control:
  - <<: *corner
    says: With 95% of the norm to spend, the lasso has an exact zero in most samples.
    of: {estimator: lasso, criterion.fraction: 0.95}
    group: loose
  - <<: *corner
    says: With a fifth of the norm to spend, ridge has an exact zero in most samples.
    of: {estimator: ridge, criterion.fraction: 0.2}
    group: round
show:
  measures: [has_zero]
  rows: [estimator]
  columns: [criterion.fraction]
figure: shrinklab.bench.books.shrinkage.exhibits.penalties.constraint_geometry
