number: 6
title: A penalty trades variance for bias
original: Pulling the coefficients towards zero with a penalty buys a more stable estimate.
statement: >-
  With X held fixed, a ridge or lasso penalty lowers the variance of the predictions at its rows, here at each rise in
  λ, and the price is bias.
status: conditional
holds: When X is fixed, so that only the noise varies. With X drawn anew, for effects below the size at which it flips.
fails: >-
  When X is drawn anew and the effects are large. How much a penalty shrinks then depends on the sample, and that can
  add more variance than it removes.
stops: >-
  The L0 penalty does not pull coefficients towards zero, and the sentence is not about it. Keeping or dropping a
  borderline feature is a jump, so a moderate λ adds variance.
study:
  reps: 2000
  design: collinear
  design.n: 50
  design.p: 12
  design.rho: 0.5
  design.beta: alternating
  together:
    - {label: X fixed, design.fixed_x: true, design.strength: 0.5, estimator: [ridge, lasso, best_subset]}
    - {label: "X drawn anew, large effects", design.fixed_x: false, design.strength: 2, estimator: ridge, reps: 500}
  criterion: fixed
  criterion.lam: [0, 1, 3, 10, 30]
premises:
  - {says: The penalty pulls the coefficients towards zero, key: estimator, one_of: [ridge, lasso]}
rule:
  - &falls
    says: With X fixed, the variance of ridge falls at each step of λ.
    test: trend
    measure: variance
    at: {design.fixed_x: true}
    of: {estimator: ridge}
    along: criterion.lam
    direction: falls
  - <<: *falls
    says: With X fixed, the variance of the lasso falls at each step of λ.
    of: {estimator: lasso}
  - &biased
    says: At λ = 10, ridge is biased.
    test: bound
    measure: bias2
    at: {design.fixed_x: true}
    of: {estimator: ridge, criterion.lam: 10}
    above: 0
  - <<: *biased
    says: At λ = 10, the lasso is biased.
    of: {estimator: lasso, criterion.lam: 10}
control:
  - <<: *falls
    says: The variance under the L0 penalty falls at each step of λ.
    of: {estimator: best_subset}
limit:
  - says: Under the L0 penalty, the variance is higher at λ = 3 than with no penalty.
    test: difference
    measure: variance
    at: {estimator: best_subset}
    of: {criterion.lam: 3}
    against: {criterion.lam: 0}
    above: 0
counter:
  - says: With X drawn anew and effects of ±2, ridge has a higher variance at λ = 10 than with no penalty.
    test: difference
    measure: variance
    at: {design.fixed_x: false, estimator: ridge}
    of: {criterion.lam: 10}
    against: {criterion.lam: 0}
    above: 0
flip:
  title: With X drawn anew, the effect size above which ridge at λ = 10 has more variance than least squares
  solve: >-
    design=collinear design.n=30,50,100,200 design.p=12 design.rho=0.5 design.beta=alternating
    'design.strength=interval(0.4,4)' estimator=ols,ridge criterion=fixed criterion.lam=10 solve.measure=variance
    solve.tolerance=0.1
show:
  measures: [variance, bias2]
  rows: [measure, case, estimator]
  columns: [criterion.lam]
  plots:
    - {measure: variance, along: criterion.lam}
    - {measure: bias2, along: criterion.lam}
