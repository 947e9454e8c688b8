number: 26
title: The elastic net keeps a group together
original: >-
  To keep a group of highly correlated features together, one can use the elastic net, which has both an L1 and an L2
  penalty.
statement: Adding an L2 term to the lasso keeps the members of a tightly correlated group that the lasso alone drops.
study:
  reps: 400
  design: grouped
  design.n: 100
  design.p: 20
  design.strength: 0.6
  design.rho: [0.5, 0.9, 0.99, 0.999, 0.9999]
  estimator: [lasso, elastic_net]
  estimator.l2: 20
  criterion: fixed
  criterion.lam: 40
  measure: [group]
rule:
  - &more
    says: At ρ = 0.9999, the elastic net keeps more of the five members than the lasso does.
    test: difference
    measure: group_kept
    at: {design.rho: 0.9999}
    of: {estimator: elastic_net}
    against: {estimator: lasso}
    above: 0
control:
  - <<: *more
    says: At ρ = 0.5, the elastic net keeps more of the five members than the lasso does.
    at: {design.rho: 0.5}
show:
  measures: [group_kept]
  rows: [estimator]
  columns: [design.rho]
  plots:
    - {measure: group_kept, along: design.rho}
