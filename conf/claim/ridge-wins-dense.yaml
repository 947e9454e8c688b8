number: 16
title: Ridge wins when many effects are small
original: When many features each contribute a little to the truth, ridge usually does better than the lasso.
statement: Ridge predicts better than the lasso when all 50 features have the same small effect.
stops: >-
  It is not enough that every feature has some effect. If a few dominate, as with β_j ∝ 1/j, they do not each contribute
  a little, and the lasso wins.
study:
  reps: 200
  design: independent
  design.n: 100
  design.p: 50
  design.norm2: 2
  together:
    - {label: Equal effects, design.s: [3, 10, 20, 30, 50]}
    - {label: Effects falling as 1/j, design.beta: harmonic, design.s: 50}
  estimator: [ridge, lasso]
  estimator.n_lams: 50
  criterion: cv
  criterion.folds: 5
rule:
  - &ridge
    says: With 50 equal effects, ridge has a lower risk than the lasso.
    test: difference
    measure: risk
    at: {case: Equal effects, design.s: 50}
    of: {estimator: lasso}
    against: {estimator: ridge}
    above: 0
control:
  - <<: *ridge
    says: With 3 equal effects, ridge has a lower risk than the lasso.
    at: {design.s: 3}
    group: sparse
  - <<: *ridge
    says: With 50 effects that fall as 1/j, ridge has a lower risk than the lasso.
    at: {design.beta: harmonic}
    group: unequal
limit:
  - says: With 50 effects that fall as 1/j, none of them zero, the lasso has a lower risk than ridge.
    test: difference
    measure: risk
    at: {design.beta: harmonic}
    of: {estimator: lasso}
    against: {estimator: ridge}
    below: 0
flip:
  title: The number of equal effects, of 50, above which ridge beats the lasso
  solve: >-
    design=independent design.n=100 design.p=50 'design.s=interval(1,50)' design.snr=0.5,2,8 estimator=ridge,lasso
    estimator.n_lams=50 criterion=cv criterion.folds=5 reps=30 solve.measure=risk solve.tolerance=0.15
show:
  measures: [risk]
  rows: [case, design.s]
  columns: [estimator]
  plots:
    - {measure: risk, along: design.s}
