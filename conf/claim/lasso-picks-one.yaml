number: 25
title: The lasso picks one of a group
statement: >-
  From a group of almost identical features the lasso usually keeps just one, and each member is as likely to lead as
  any other.
status: conditional
holds: When the members are almost copies of each other, or their effects are faint.
fails: At correlations that are merely high, such as 0.9, where the lasso keeps most of a group with clear effects.
study:
  reps: 400
  design: grouped
  design.n: 100
  design.p: 20
  together:
    - {design.strength: 0.6, design.rho: [0.5, 0.9, 0.99, 0.999]}
    - {design.strength: 0.6, design.rho: 0.9999, reps: 1500}
    - {design.strength: 0.1, design.rho: 0.99}
  estimator: lasso
  criterion: fixed
  criterion.lam: 40
  measure: [group]
rule:
  - &one
    says: At ρ = 0.9999, exactly one of the five members is kept in most samples.
    test: bound
    measure: group_one_kept
    of: {design.rho: 0.9999}
    above: 0.5
  - &arbitrary
    says: At ρ = 0.9999, the first member has the largest coefficient in about a fifth of the samples.
    test: close
    measure: group_first_leads
    of: {design.rho: 0.9999}
    to: 0.2
    within: 0.12
control:
  - <<: *one
    says: At ρ = 0.9, exactly one of the five members is kept in most samples.
    of: {design.rho: 0.9}
  - <<: *arbitrary
    says: At ρ = 0.9, the first member has the largest coefficient in about a fifth of the samples.
    of: {design.rho: 0.9}
counter:
  - says: At ρ = 0.9, more than four of the five members are kept on average.
    test: bound
    measure: group_kept
    of: {design.rho: 0.9}
    above: 4
show:
  measures: [group_kept, group_one_kept, group_first_leads]
  rows: [design.strength, design.rho]
  columns: [measure]
