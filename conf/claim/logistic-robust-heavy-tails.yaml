number: 59
title: Logistic regression and heavy tails
original: >-
  When the data are clearly not normal, as with heavy tails, logistic regression is usually more robust than LDA.
statement: >-
  Going from normal classes to t classes of the same scale costs LDA more than it costs logistic regression in most of
  these settings.
stops: >-
  To lose less is not to err less. LDA starts ahead on normal classes, and stays ahead if they lie well apart and the
  tails are moderate.
study:
  reps: 1000
  design.n: 200
  design.p: 5
  estimator: [lda, logistic_mle]
  together:
    - {design: gaussian_classes, design.delta: [2, 4]}
    - {design: heavy_tailed_classes, design.delta: [2, 4], design.nu: [2, 3, 5]}
    - {design: gaussian_classes, design.delta: 3, estimator: [lda, qda], reps: 200}
    - {design: heavy_tailed_classes, design.delta: 3, design.nu: 3, estimator: [lda, qda], reps: 200}
rule:
  - &robust
    says: In most of these settings, logistic regression loses less to the heavy tails than LDA does.
    test: difference
    measure: excess_error
    of: {estimator: logistic_mle}
    against: {estimator: lda}
    baseline: {design: gaussian_classes}
    below: 0
    most: true
control:
  - <<: *robust
    says: QDA, which assumes normal classes too, loses less to the heavy tails than LDA does.
    of: {estimator: qda}
limit:
  - says: At ν = 5 and Δ = 4, LDA errs less than logistic regression.
    test: difference
    measure: excess_error
    at: {design.nu: 5, design.delta: 4}
    of: {estimator: lda}
    against: {estimator: logistic_mle}
    below: 0
flip:
  title: The degrees of freedom above which LDA errs less than logistic regression
  solve: >-
    design=heavy_tailed_classes design.n=200 design.p=5 design.delta=2,3,4 'design.nu=interval(1.5,30)'
    estimator=lda,logistic_mle reps=100 solve.measure=excess_error solve.tolerance=0.25
show:
  measures: [excess_error]
  rows: [design, design.delta, design.nu]
  columns: [estimator]
