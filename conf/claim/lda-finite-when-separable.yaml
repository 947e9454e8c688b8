number: 57
title: LDA stays finite under separation
statement: >-
  Separable classes do not make LDA diverge, provided that the pooled covariance has full rank. Its slopes then settle
  on Σ̂⁻¹(μ̂₊ − μ̂₋) as a ridge term on the covariance goes to zero.
status: conditional
holds: Where the pooled covariance is invertible, LDA's slopes are finite however cleanly the classes are separated.
fails: >-
  If p > n − K, or a feature is constant within each class, the classes are separable and the pooled covariance is
  singular. The slopes then diverge as the ridge term goes to zero.
identity: shrinklab.bench.books.shrinkage.identities.discriminant.lda_finite_when_separable
