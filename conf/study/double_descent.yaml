title: Double descent
description: >-
  With 200 independent features, the risk of least squares falls as rows are added, rises to a peak at n = p, and falls
  again. Below n = p the fit is the one of least norm. At the peak the mean risk is infinite, so the grid steps over it.
  Ridge at λ = pσ²/‖β‖² = 20 has no peak. Theory is exact for least squares with n > p, and otherwise a large-n limit.
reps: 200
curves: false
design: independent
design.p: 200
design.n: [20, 50, 80, 110, 140, 160, 175, 185, 190, 212, 217, 227, 240, 270, 300, 350, 400]
design.beta: dense
design.norm2: 10
estimator: [ols, ridge]
criterion: fixed
criterion.lam: 20
measure: theory
table.measures: [risk, risk_theory]
