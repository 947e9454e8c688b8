title: Selection as n and p grow together
description: >-
  Three true features among p, with p tied to n so that the number of candidates grows with the data. A criterion is
  consistent here if its rate of exact recovery tends to 1. A finite grid can show the trend, but not the limit.
reps: 200
curves: false
design: independent
design.s: 3
design.strength: 0.5
together:
  design.n: [50, 100, 200, 400, 800]
  design.p: [10, 20, 40, 80, 160]
methods:
  - {estimator: forward, criterion: [aic, bic, mdl]}
  - {estimator: lasso, criterion: cv}
table.measures: [exact_recovery, false_positives, false_negatives]
