number: 1
title: Subset selection is unsteady
statement: >-
  When many correlated features each carry a small effect, the predictions of best subset selection vary more from
  sample to sample than those of ridge.
status: conditional
holds: With strongly correlated features and many small effects, where no subset stands out.
fails: With independent features and a few large effects, where subset selection is the steadier method.
study:
  reps: 500
  design.n: 50
  design.p: 12
  together:
    - {label: "Correlated, all effects small", design: collinear, design.rho: 0.8, design.beta: dense, design.strength: 0.2}
    - {label: "Independent, two large effects", design: independent, design.beta: [[2, 2]], design.strength: 1}
  estimator: [best_subset, ridge, ols]
  estimator.n_lams: 50
  criterion: cv
  criterion.folds: 5
rule:
  - &unsteady
    says: With correlated features, best subset has a higher prediction variance than ridge.
    test: difference
    measure: variance
    at: {design: collinear}
    of: {estimator: best_subset}
    against: {estimator: ridge}
    above: 0
control:
  - <<: *unsteady
    says: With independent features and two large effects, best subset has a higher prediction variance than ridge.
    at: {design: independent}
counter:
  - says: With independent features and two large effects, best subset has a lower prediction variance than ridge.
    test: difference
    measure: variance
    at: {design: independent}
    of: {estimator: best_subset}
    against: {estimator: ridge}
    below: 0
show:
  measures: [variance, bias2, risk]
  rows: [case, estimator]
  columns: [measure]
