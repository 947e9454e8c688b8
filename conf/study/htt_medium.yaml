defaults: [htt_low, _self_]
title: "Hastie, Tibshirani and Tibshirani (2020): the medium setting"
description: >-
  Best subset, forward stepwise, the lasso and the relaxed lasso at n = 500, p = 100 and s = 5, tuned on a validation
  set of n rows, with no intercept. The authors found that the lasso wins at low signal-to-noise ratios and best subset
  at high ones, that stepwise is close to best subset, and that the relaxed lasso is best overall. No published numbers
  are shown, since those findings are qualitative. Add design.rho=0,0.35,0.7 for all three of their correlations.
  An exact search is out of reach at this size, so swap subset, which is approximate, stands in for best subset.
reps: 10
design.n: 500
design.p: 100
design.s: 5
estimator: [swap_subset, forward, lasso, relaxed_lasso]
