title: "Candès and Sur (2020): where the logistic MLE exists"
description: >-
  Gaussian features, no intercept, and log-odds of variance γ². As n grows, the chance that there is no MLE steps from
  0 to 1 where p/n crosses a threshold that depends only on γ. Here n = 200, so p/n is p/200 and the step is smoothed.
  Each reference point marks the p nearest the threshold, computed from the paper's formula, at a height of one half.
reps: 200
design: logistic_model
design.n: 200
together:
  - {label: "γ = 0, threshold p/n = 0.500", design.norm2: 0, design.p: [85, 90, 95, 100, 105, 110, 115]}
  - {label: "γ = 1, threshold p/n = 0.439", design.norm2: 1, design.p: [73, 78, 83, 88, 93, 98, 103]}
  - {label: "γ = 2, threshold p/n = 0.345", design.norm2: 4, design.p: [54, 59, 64, 69, 74, 79, 84]}
  - {label: "γ = √5, threshold p/n = 0.326", design.norm2: 5, design.p: [50, 55, 60, 65, 70, 75, 80]}
  - {label: "γ = 5, threshold p/n = 0.185", design.norm2: 25, design.p: [22, 27, 32, 37, 42, 47, 52]}
  - {label: "γ = 10, threshold p/n = 0.099", design.norm2: 100, design.p: [5, 10, 15, 20, 25, 30, 35]}
estimator: logistic_mle
estimator.fit_intercept: false
measure: theory
table.measures: [no_mle, no_mle_theory]
published:
  - &threshold
    where: {design.norm2: 0, design.p: 100}
    measure: no_mle
    value: 0.5
    source: Theory
  - {<<: *threshold, where: {design.norm2: 1, design.p: 88}}
  - {<<: *threshold, where: {design.norm2: 4, design.p: 69}}
  - {<<: *threshold, where: {design.norm2: 5, design.p: 65}}
  - {<<: *threshold, where: {design.norm2: 25, design.p: 37}}
  - {<<: *threshold, where: {design.norm2: 100, design.p: 20}}
