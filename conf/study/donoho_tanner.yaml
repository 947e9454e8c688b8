title: "Donoho and Tanner: where the noiseless lasso recovers β"
description: >-
  Independent Gaussian features, no noise, and the lasso at λ = 0, which is the exact fit of least ‖w‖₁. As n grows, the
  chance that it is β steps from 1 to 0 where s/n crosses a boundary that depends only on n/p. Here p = 200, so the step
  is smoothed.
reps: 100
curves: false
design: independent
design.p: 200
design.sigma: 0
design.n: [20, 40, 60, 80, 100, 120, 140, 160, 180]
design.s: [5, 15, 25, 35, 45, 55, 65, 75, 85, 95, 105, 115, 125, 135]
estimator: lasso
estimator.fit_intercept: false
estimator.standardize: false
criterion: fixed
criterion.lam: 0
measure: theory
table.measures: [exact_recovery, exact_recovery_theory]
