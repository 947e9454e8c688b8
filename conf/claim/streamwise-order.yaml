number: 37
title: Streamwise selection depends on the order
original: In streamwise selection, the order of the features affects the result.
statement: >-
  What streamwise selection keeps depends on the order in which the features arrive. If the true ones come last, others
  that are correlated with them get in first and are never removed.
study:
  reps: 300
  design.n: 100
  design.p: 20
  design.beta: [0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1]
  design.strength: 1
  together:
    - {label: "Correlated, ρ = 0.8", design: collinear, design.rho: 0.8}
    - {label: Independent, design: independent}
    - {label: Exactly orthogonal, design: orthogonal}
  estimator: streamwise
  methods:
    - {label: True features first, estimator.first: [[2, 9, 16]]}
    - {label: True features last, estimator.last: [[2, 9, 16]]}
  criterion: fixed
  criterion.lam: 4.605170185988092  # σ²·ln n
rule:
  - &order
    says: With correlated features, there are more false positives when the true ones come last than when they come first.
    test: difference
    measure: false_positives
    at: {design: collinear}
    of: {method: True features last}
    against: {method: True features first}
    above: 0
control:
  - <<: *order
    says: With exactly orthogonal columns, there are more false positives when the true features come last.
    at: {design: orthogonal}
show:
  measures: [false_positives]
  rows: [case]
  columns: [method]
