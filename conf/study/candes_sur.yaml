title: "Candès and Sur (2020): where the logistic MLE exists"
description: >-
  Gaussian features, no intercept, and log-odds of variance γ² = ‖β‖². As n grows, the chance that there is no MLE steps
  from 0 to 1 where p/n crosses a threshold that depends only on γ. Here n = 200, so the step is smoothed.
reps: 100
design: logistic_model
design.n: 200
design.norm2: [0, 1, 4, 9, 16, 25, 49, 100]
design.p: [10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 120]
estimator: logistic_mle
estimator.fit_intercept: false
measure: theory
table.measures: [no_mle, no_mle_theory]
