title: "Hastie, Tibshirani and Tibshirani (2020): the low setting"
description: >-
  Best subset, forward stepwise, the lasso and the relaxed lasso at n = 100, p = 10 and s = 5, tuned on a validation
  set of n rows, with no intercept. The authors found that the lasso wins at low signal-to-noise ratios and best subset
  at high ones, that stepwise is close to best subset, and that the relaxed lasso is best overall. No published numbers
  are shown, since those findings are qualitative. Add design.rho=0,0.35,0.7 for all three of their correlations.
  Best subset is exact here.
reps: 50
curves: false
design: collinear
design.n: 100
design.p: 10
design.s: 5
design.strength: 1
design.rho: 0.35
design.beta: [spaced, first, falling, tapered]  # their patterns 1, 2, 3 and 5
design.snr: [0.05, 0.0851, 0.145, 0.247, 0.42, 0.715, 1.22, 2.07, 3.52, 6]
estimator: [best_subset, forward, lasso, relaxed_lasso]
estimator.fit_intercept: false
estimator.max_size: 50
estimator.n_gammas: 10
criterion: validation
table.measures: [relative_risk, size]
table.rows: [design.beta, design.snr]
table.columns: [measure, estimator]
