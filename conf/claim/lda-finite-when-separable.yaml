number: 57
title: LDA stays finite under separation
original: >-
  LDA, whose discriminants use the inverse of the pooled covariance, has no trouble with diverging coefficients on
  separable data.
statement: >-
  Separable classes do not make LDA diverge, provided that the pooled covariance has full rank. Its slopes then settle
  on Σ̂⁻¹(μ̂₊ − μ̂₋) as a ridge term on the covariance goes to zero.
stops: >-
  If p > n − K, or a feature is constant within each class, the pooled covariance has no inverse and the chapter's LDA
  is not defined, as least squares is not for p > n. The slopes of a ridged version then diverge.
identity: shrinklab.bench.books.shrinkage.identities.discriminant.lda_finite_when_separable
figure: shrinklab.bench.books.shrinkage.exhibits.discriminant.lda_finite_when_separable
