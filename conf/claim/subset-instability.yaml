number: 1
title: Subset selection is unsteady
original: >-
  When features are numerous, correlated, or even outnumber the rows, deciding which to keep either costs too much to
  compute or gives very unstable results.
statement: >-
  When a dozen correlated features each carry a small effect, the predictions of best subset selection vary more from
  sample to sample than those of ridge.
stops: >-
  The warning is about features that are hard to choose among. Where one small subset clearly stands out, subset
  selection can be the steadier method.
study:
  reps: 500
  design.n: 50
  design.p: 12
  together:
    - {label: "Correlated, all effects small", design: collinear, design.rho: 0.8, design.beta: dense, design.strength: 0.2}
    - {label: "Correlated, two large effects", design: collinear, design.rho: 0.8, design.beta: [[2, 2]], design.strength: 1}
    - {label: "Independent, two large effects", design: independent, design.beta: [[2, 2]], design.strength: 1, reps: 300}
  estimator: [best_subset, ridge, ols]
  estimator.n_lams: 50
  criterion: cv
  criterion.folds: 5
rule:
  - &unsteady
    says: With correlated features, best subset has a higher prediction variance than ridge.
    test: difference
    measure: variance
    at: {case: "Correlated, all effects small"}
    of: {estimator: best_subset}
    against: {estimator: ridge}
    above: 0
control:
  - <<: *unsteady
    says: With the same twelve features but one clear subset, best subset has a higher prediction variance than ridge.
    at: {case: "Correlated, two large effects"}
limit:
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
