number: 36
title: More candidates, more overfitting
original: >-
  Products and powers among the candidates make a model more flexible, but the candidates multiply, and with them the
  cost of the search and the danger of overfitting.
statement: >-
  Offering products and squares to a forward search lets in more false terms, and so raises the risk when the truth
  is linear.
study:
  reps: 500
  design: independent
  design.n: 100
  design.p: 10
  design.beta: [1, 1, 1]
  design.strength: 1
  together:
    - {label: Linear truth, design.interaction: 0}
    - {label: Truth includes x₁x₂, design.interaction: 1}
  estimator: forward
  methods:
    - {label: 10 features, estimator.degree: 1}
    - {label: 65 terms up to second order, estimator.degree: 2}
  criterion: bic
  criterion.sigma: known
  criterion.greedy: true
rule:
  - &worse
    says: When the truth is linear, the search over 65 terms has a higher risk than that over 10.
    test: difference
    measure: risk
    at: {design.interaction: 0}
    of: {estimator.degree: 2}
    against: {estimator.degree: 1}
    above: 0
  - <<: *worse
    says: When the truth is linear, the search over 65 terms has more false positives than that over 10.
    measure: false_positives
control:
  - <<: *worse
    says: When the truth includes x₁x₂, the search over 65 terms has a higher risk than that over 10.
    at: {design.interaction: 1}
show:
  measures: [risk, false_positives]
  rows: [case, method]
  columns: [measure]
