number: 30
title: The cross-validated lasso keeps too much
statement: Tuned by cross-validation, the lasso keeps several false features, and more data does not remove them.
implied: true
study:
  reps: 300
  design: independent
  design.n: [100, 1000, 10000]
  design.p: 20
  design.beta: [1, 1, 1]
  design.strength: 1
  estimator: lasso
  criterion.folds: 5
  methods:
    - {label: CV, criterion: cv}
    - {label: CV (1 SE), criterion: cv_1se}
    - {label: "λ = 2n^¾", criterion: fixed, criterion.lam: 2, criterion.power: 0.75}
rule:
  - &many
    says: With cross-validation there are more than two false positives at every n.
    test: bound
    measure: false_positives
    of: {criterion: cv}
    above: 2
control:
  - <<: *many
    says: With λ = 2n^¾ there are more than two false positives at every n.
    of: {criterion: fixed}
    group: growing
  - <<: *many
    says: With the one-SE rule there are more than two false positives at every n.
    of: {criterion: cv_1se}
    group: cautious
show:
  measures: [false_positives, exact_recovery]
  rows: [measure, method]
  columns: [design.n]
  plots:
    - {measure: false_positives, along: design.n}
    - {measure: exact_recovery, along: design.n}
