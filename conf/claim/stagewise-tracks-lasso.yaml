number: 39
title: Small stagewise steps follow the lasso
original: If each stagewise step is very small, the path of the coefficients is very close to the lasso's.
statement: >-
  As its steps shrink, stagewise regression traces the lasso's path, provided that no lasso coefficient turns back
  towards zero on the way.
status: conditional
holds: In samples where every lasso coefficient grows steadily along the path.
fails: >-
  With many correlated features, where lasso coefficients often turn back. The paths then part by over a tenth of the
  largest coefficient, and smaller steps do not close the gap.
study:
  design: collinear
  design.n: 60
  design.strength: 1
  together:
    - {label: "10 features, ρ = 0.5", design.p: 10, design.rho: 0.5, reps: 200,
       design.beta: [[1, -0.9, 0.8, -0.7, 0.6, -0.5, 0.4, -0.3, 0.2, -0.1]]}
    - {label: "40 features, ρ = 0.9", design.p: 40, design.rho: 0.9, design.beta: spaced, reps: 50}
  estimator: stagewise
  estimator.n_points: 1000
  # Each row's steps add up to 3.5 SDs of y, which for the ten features is about ‖w_OLS‖₁.
  methods:
    - {label: "1,000 steps", estimator.epsilon: 3.5e-3, estimator.max_steps: 1000}
    - {label: "10,000 steps", estimator.epsilon: 3.5e-4, estimator.max_steps: 10000}
    - {label: "100,000 steps", estimator.epsilon: 3.5e-5, estimator.max_steps: 100000}
  criterion: fixed
  criterion.lam: 0
  measure: [lasso_gap]
premises:
  - {says: "Each step is very small: under a thousandth of the SD of y", key: estimator.epsilon, at_most: 0.001}
rule:
  - &tracks
    says: With 100,000 steps and a monotone lasso path, the gap is below 0.001 of the largest coefficient.
    test: bound
    measure: gap_if_monotone
    at: {design.p: 10}
    of: {estimator.max_steps: 100000}
    below: 0.001
control:
  - <<: *tracks
    says: With steps a hundred times as long, on the same samples, the gap is below 0.001 of the largest coefficient.
    of: {estimator.max_steps: 1000}
counter:
  - &apart
    says: With 40 correlated features and 10,000 steps, the gap is over 0.1 of the largest coefficient.
    test: bound
    measure: lasso_gap
    at: {design.p: 40}
    of: {estimator.max_steps: 10000}
    above: 0.1
  - <<: *apart
    says: With steps ten times smaller still, the gap is over 0.1 of the largest coefficient.
    of: {estimator.max_steps: 100000}
flip:
  title: The correlation above which the gap passes a tenth of the largest coefficient
  solve: >-
    design=collinear design.n=60 design.p=20,30,40 'design.rho=interval(0.2,0.9)' estimator=stagewise
    estimator.n_points=100 estimator.epsilon=0.001 estimator.max_steps=4000 criterion=fixed criterion.lam=0
    measure=lasso_gap reps=30 solve.measure=lasso_gap solve.value=0.1 solve.tolerance=0.1
show:
  measures: [lasso_gap, gap_if_monotone, gap_otherwise, monotone]
  rows: [case, method]
  columns: [measure]
  plots:
    - {measure: gap_if_monotone, along: estimator.epsilon}
    - {measure: lasso_gap, along: estimator.epsilon}
