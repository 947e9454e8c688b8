number: 25
title: The lasso picks one of a group
original: From a group of highly correlated features, the lasso tends to keep an arbitrary one and to zero the rest.
statement: >-
  From a group of almost identical features the lasso usually keeps just one, and each member is as likely to lead as
  any other.
status: conditional
holds: When the members are almost copies of each other, or their effects are faint.
fails: At correlations such as 0.9 or 0.99, if the effects are clear. The lasso then hardly ever keeps just one.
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
premises:
  - {says: The group is highly correlated, key: design.rho, at_least: 0.9}
  - {says: The method is the lasso, key: estimator, one_of: [lasso]}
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
  - <<: *one
    says: At ρ = 0.99 and effects of 0.1, exactly one member is kept in most samples.
    of: {design.strength: 0.1}
control:
  - <<: *one
    says: At ρ = 0.5, exactly one of the five members is kept in most samples.
    of: {design.rho: 0.5}
counter:
  - &hardly
    says: At ρ = 0.99 and effects of 0.6, exactly one member is kept in under a tenth of the samples.
    test: bound
    measure: group_one_kept
    of: {design.rho: 0.99, design.strength: 0.6}
    below: 0.1
  - <<: *hardly
    says: At ρ = 0.9, exactly one member is kept in under a tenth of the samples.
    of: {design.rho: 0.9}
flip:
  title: The effect size above which the lasso keeps more than two of the five members on average
  solve: >-
    design=grouped design.n=100 design.p=20 design.rho=0.9,0.95,0.99,0.999 'design.strength=interval(0.04,4)'
    estimator=lasso criterion=fixed criterion.lam=40 measure=group reps=50 solve.measure=group_kept solve.value=2
    solve.tolerance=0.15
vary: {criterion.lam: 50}
show:
  measures: [group_kept, group_one_kept, group_first_leads]
  rows: [design.strength, design.rho]
  columns: [measure]
