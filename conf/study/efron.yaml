title: "Efron (1975): the efficiency of logistic regression against LDA"
description: >-
  Two Gaussian classes of equal prior, with n = 2000 and p = 5. In theory LDA's error exceeds the Bayes error by
  p(1 + Δ²/4)·φ(Δ/2)/(nΔ), and that of logistic regression by this amount over its efficiency, which is 0.995, 0.968,
  0.899, 0.786, 0.641, 0.486 and 0.343 at Δ = 1, 1.5, …, 4. The reference values are computed from these large-n
  formulas. LDA's excess error over that of logistic regression estimates the efficiency.
reps: 1000
design: gaussian_classes
design.n: 2000
design.p: 5
design.delta: [1, 1.5, 2, 2.5, 3, 3.5, 4]
estimator: [lda, logistic_mle]
table.measures: [excess_error]
table.rows: [design.delta]
table.columns: [estimator]
published:
  - &theory
    where: {design.delta: 1, estimator: lda}
    value: 1.100e-3
    measure: excess_error
    source: Efron (1975), large-n formula
  - {<<: *theory, where: {design.delta: 1, estimator: logistic_mle}, value: 1.106e-3}
  - {<<: *theory, where: {design.delta: 1.5, estimator: lda}, value: 7.842e-4}
  - {<<: *theory, where: {design.delta: 1.5, estimator: logistic_mle}, value: 8.105e-4}
  - {<<: *theory, where: {design.delta: 2, estimator: lda}, value: 6.049e-4}
  - {<<: *theory, where: {design.delta: 2, estimator: logistic_mle}, value: 6.727e-4}
  - {<<: *theory, where: {design.delta: 2.5, estimator: lda}, value: 4.680e-4}
  - {<<: *theory, where: {design.delta: 2.5, estimator: logistic_mle}, value: 5.955e-4}
  - {<<: *theory, where: {design.delta: 3, estimator: lda}, value: 3.508e-4}
  - {<<: *theory, where: {design.delta: 3, estimator: logistic_mle}, value: 5.472e-4}
  - {<<: *theory, where: {design.delta: 3.5, estimator: lda}, value: 2.504e-4}
  - {<<: *theory, where: {design.delta: 3.5, estimator: logistic_mle}, value: 5.148e-4}
  - {<<: *theory, where: {design.delta: 4, estimator: lda}, value: 1.687e-4}
  - {<<: *theory, where: {design.delta: 4, estimator: logistic_mle}, value: 4.919e-4}
