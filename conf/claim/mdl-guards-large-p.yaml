number: 42
title: MDL keeps noise out as p grows
original: Since naming a feature costs about log p bits, the more features there are, the higher the bar for adding one.
statement: >-
  The bar rises fast enough that, with the noise variance known, few false features get in as p goes from 10 to 1000.
  That it keeps noise out is more than the chapter claims.
stops: >-
  The chapter does not say how to estimate σ. If p exceeds n and each model estimates it from its own residuals, with no
  cap on the size, the n·ln RSS term outweighs any fixed cost for a feature.
study:
  reps: 400
  design: independent
  design.n: 100
  design.p: [10, 90, 1000]
  design.beta: [1, 1, 1]
  design.strength: 1
  estimator: forward
  methods:
    - {label: "MDL, σ known", criterion: mdl, criterion.sigma: known}
    - {label: "BIC, σ known", criterion: bic, criterion.sigma: known}
    - {label: "MDL, σ estimated", criterion: mdl, criterion.sigma: profile, criterion.max_df: 99}
    - {label: "MDL, σ estimated, size capped", criterion: mdl, criterion.sigma: profile}
rule:
  - &few
    says: With σ known, MDL averages fewer than 0.2 false positives at every p.
    test: bound
    measure: false_positives
    of: {method: "MDL, σ known"}
    below: 0.2
control:
  - <<: *few
    says: With σ known, BIC averages fewer than 0.2 false positives at every p.
    of: {method: "BIC, σ known"}
limit:
  - says: At p = 1000, with σ estimated and no cap on the size, MDL averages more than 50 false positives.
    test: bound
    measure: false_positives
    of: {method: "MDL, σ estimated", design.p: 1000}
    above: 50
vary: {design.strength: 0.4}
show:
  measures: [false_positives, exact_recovery]
  rows: [measure, method]
  columns: [design.p]
  plots:
    - {measure: exact_recovery, along: design.p}
