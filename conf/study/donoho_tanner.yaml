title: "Donoho and Tanner: where the noiseless lasso recovers β"
description: >-
  Independent Gaussian features, no noise, and the lasso at λ = 0, which is the exact fit of least ‖w‖₁. As n grows, the
  chance that it is β steps from 1 to 0 where s/n crosses a boundary that depends only on n/p. Here p = 200, so the step
  is smoothed. At each n/p, s/n runs from 0.05 to 0.9.
reps: 100
curves: false
design: independent
design.p: 200
design.sigma: 0
together:
  - {label: "n/p = 0.1", design.n: 20, design.s: [1, 2, 4, 6, 8, 10, 12, 14, 16, 18]}
  - {label: "n/p = 0.2", design.n: 40, design.s: [2, 4, 8, 12, 16, 20, 24, 28, 32, 36]}
  - {label: "n/p = 0.3", design.n: 60, design.s: [3, 6, 12, 18, 24, 30, 36, 42, 48, 54]}
  - {label: "n/p = 0.4", design.n: 80, design.s: [4, 8, 16, 24, 32, 40, 48, 56, 64, 72]}
  - {label: "n/p = 0.5", design.n: 100, design.s: [5, 10, 20, 30, 40, 50, 60, 70, 80, 90]}
  - {label: "n/p = 0.6", design.n: 120, design.s: [6, 12, 24, 36, 48, 60, 72, 84, 96, 108]}
  - {label: "n/p = 0.7", design.n: 140, design.s: [7, 14, 28, 42, 56, 70, 84, 98, 112, 126]}
  - {label: "n/p = 0.8", design.n: 160, design.s: [8, 16, 32, 48, 64, 80, 96, 112, 128, 144]}
  - {label: "n/p = 0.9", design.n: 180, design.s: [9, 18, 36, 54, 72, 90, 108, 126, 144, 162]}
estimator: lasso
estimator.fit_intercept: false
estimator.standardize: false
criterion: fixed
criterion.lam: 0
measure: theory
table.measures: [exact_recovery, exact_recovery_theory]
