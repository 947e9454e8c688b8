number: 60
title: Logistic regression and outliers
original: When the data are clearly not normal, as with outliers, logistic regression is usually more robust than LDA.
statement: >-
  In most of these settings, outliers in the training data cost LDA more than they cost logistic regression. Where they
  help both methods, the smaller gain counts as the greater cost.
stops: >-
  The chapter's “usually” is needed. Logistic regression loses more to points just on the wrong side of well-separated
  classes.
study:
  reps: 400
  design: outliers
  design.n: 200
  design.p: 5
  design.delta: [2, 4]
  together:
    - {label: No outliers, design.share: 0}
    - {label: No outliers, design.share: 0, design.delta: 2, estimator: qda}
    - {label: "5% far on the correct side", design.kind: far}
    - {label: "2% far on the wrong side", design.kind: wrong_side, design.share: 0.02}
    - {label: "5% far on the wrong side", design.kind: wrong_side}
    - {label: "5% near on the wrong side", design.kind: wrong_side, design.distance: 3}
    - {label: "5% with ten times the noise", design.kind: noisy}
    - {label: "5% with ten times the noise", design.kind: noisy, design.delta: 2, estimator: qda}
    - {label: "5% moved along the boundary", design.kind: sideways}
    - {label: "5% of labels flipped", design.kind: flipped}
  estimator: [lda, logistic_mle]
rule:
  - &robust
    says: In most of these settings, logistic regression loses less to the outliers than LDA does.
    test: difference
    measure: excess_error
    of: {estimator: logistic_mle}
    against: {estimator: lda}
    baseline: {case: No outliers}
    below: 0
    most: true
control:
  - <<: *robust
    says: QDA, which assumes normal classes too, loses less to the noisy points than LDA does.
    of: {estimator: qda}
limit:
  - <<: *robust
    says: With 5% of the points near on the wrong side and Δ = 4, logistic regression loses more than LDA.
    at: {case: 5% near on the wrong side, design.delta: 4}
    below: null
    above: 0
    most: false
flip:
  title: How far on the wrong side 5% of the points must lie for logistic regression to err less than LDA
  solve: >-
    design=outliers design.n=200 design.p=5 design.delta=3,4,5 design.kind=wrong_side 'design.distance=interval(1,12)'
    estimator=lda,logistic_mle reps=50 solve.measure=excess_error solve.tolerance=0.1
show:
  measures: [excess_error]
  rows: [case]
  columns: [design.delta, estimator]
